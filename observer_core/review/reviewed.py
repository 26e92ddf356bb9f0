"""A session as it stands: the log applied to the model's analysis. Neither of the two is changed."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Literal

from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.dialogue import Analysis, Unheard, Utterance
from mi_observer.observer_core.review.coders import Coders
from mi_observer.observer_core.review.entries import (
    CODE_KINDS,
    ON_A_LINE,
    ONE_EACH,
    Entry,
    EntryKind,
    Person,
    Span,
    in_force,
    unreplaced,
)
from mi_observer.observer_core.review.erasing import sound_of, stretches_without
from mi_observer.observer_core.review.lines import (
    Line,
    choice_name,
    code_in,
    judged,
    only,
    role_for,
    uncoded,
    with_code_of,
)
from mi_observer.observer_core.review.recut import Cut, is_typed, role_named
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.schemes.misc import NEUTRAL

__all__ = ["TRANSCRIPT_KINDS", "Line", "Misfit", "Reviewed", "choice_name", "code_in", "with_code_of"]

TRANSCRIPT_KINDS: tuple[EntryKind, ...] = ("role", "text", "shape", "not_mi")  # shared by all who code the session


@dataclass(frozen=True)
class Misfit:
    """A person's judgement that the current analysis has no place for. It counts for nothing until someone decides."""

    entry: Entry
    reason: Literal["role", "no line"]
    row: int  # its line, or else the nearest

    @property
    def explanation(self) -> str:
        entry = self.entry
        others = {"role": f"the {entry.choice}'s role", "off_target": "another topic"}
        what = others.get(entry.kind) or choice_name(entry)
        why = "now has another role" if self.reason == "role" else "is not in this analysis"
        return f"{entry.author.name} chose {what} for a line that {why}."


class Reviewed:
    def __init__(
        self,
        analysis: Analysis,
        log: Sequence[Entry],
        recodes: Sequence[Utterance] = (),
        *,
        settled: bool = False,
        clinician: Person | None = None,
        as_seen: Mapping[str, tuple[Utterance, ...]] | None = None,
    ) -> None:
        """`recodes` are the model's codes for lines that people changed. `settled` lines keep their shape and role.

        `clinician` has the name under which the session is filed, and the id of its owner.
        `as_seen` is what `lines_as_seen` gave when the lines were settled.
        """
        self.analysis, self.timed = analysis, analysis.timed
        self._made_of = log, recodes, settled, clinician
        self._as_seen = as_seen if settled and as_seen else {}
        self._entries: dict[EntryKind, list[Entry]] = defaultdict(list)
        entries = in_force(log)
        self.coders = Coders(entries, clinician or Person("", ""))
        entries = [self.coders.signed(entry) for entry in entries if entry.text or entry.kind != "text"]
        for entry in entries:
            self._entries[entry.kind].append(entry)
        self._cut = cut = Cut(analysis.utterances)
        if not settled:
            self._recut(entries)
        edits: dict[int | None, list[Entry]] = defaultdict(list)
        for entry in entries:
            on_a_line = entry.kind in ON_A_LINE or (entry.kind in ("role", "text") and not settled)
            if on_a_line and not self._went_with_its_line(entry):
                edits[cut.place_of(entry)].append(entry)
        self._without_a_line = [entry for entry in edits[None] if entry.kind not in ("text", "floor")]
        known = {(line.start, line.role, line.text): line for line in recodes}
        self.lines = [self._line(line, edits.get(index, ()), known) for index, line in enumerate(cut.lines)]
        self._leave_out(self.lines)

    def _line(self, heard: Utterance, edits: Sequence[Entry], recodes: dict[tuple[int, Role, str], Utterance]) -> Line:
        if (roles := [edit.choice for edit in edits if edit.kind == "role"]) and roles[-1] != heard.role:
            heard = uncoded(heard, role_named(roles[-1]))
        if heard.code is None and (recoded := recodes.get((heard.start, heard.role, heard.text))):
            heard = replace(recoded, speaker=heard.speaker, end=heard.end, words=heard.words)
        return judged(heard, self._in_rank(edits))

    def _in_rank(self, edits: Sequence[Entry]) -> Sequence[Entry]:
        if len(edits) < 2:
            return edits
        shared = [edit for edit in edits if edit.kind not in ON_A_LINE]
        return shared + self.coders.ranked(edit for edit in edits if edit.kind in ON_A_LINE)

    def _leave_out(self, lines: Sequence[Line], *, keep_coded: bool = False) -> None:
        """Nobody's mark takes out a line that someone above them has coded, or with `keep_coded` anyone else has."""
        for mark in self.of("not_mi"):
            for line in lines:
                if _inside(line.said, mark.span):
                    others = (code for code in line.codings if code.author.id != mark.author.id)
                    kept = any(keep_coded or self.coders.rank(code) < self.coders.rank(mark) for code in others)
                    line.not_mi = bool(mark.number) and (line.not_mi or not kept)

    def _recut(self, entries: Sequence[Entry]) -> None:
        for entry in self.of("text"):
            self._cut.make_room(entry)
        for entry in (entry for kind in (*CODE_KINDS, "role") for entry in self.of(kind)):
            if not self._went_with_its_line(entry):
                self._cut.claim(entry)
        for entry in entries:  # last, so that a person's split or merge outranks the line someone else coded
            if entry.kind == "shape":
                self._cut.claim(entry)
            elif entry.kind == "text":
                self._cut.rewrite(entry)
                for shape in self.of("shape"):  # a split that this text's author had not seen
                    if shape.order <= entry.order and entry.start <= shape.start and shape.end <= entry.end:
                        self._cut.claim(shape)

    def _went_with_its_line(self, entry: Entry) -> bool:
        for erasure in self.of("erase"):
            if erasure.start <= entry.start and entry.end <= erasure.end and erasure.id not in entry.after:
                return not is_typed(entry.speaker) or self._cut.exact(entry) is None
        return False

    def with_codes(self, newest: Sequence[Entry]) -> "Reviewed | None":
        """What a new `Reviewed` would be, without going over every line. None if the entries could recut any."""
        if any(e.kind not in CODE_KINDS or e.recorded_by or e.author not in self.coders for e in newest):
            return None
        uncut = set(map(id, self.analysis.utterances))
        after = self._copy()
        after._made_of = [*self._made_of[0], *newest], *self._made_of[1:]
        for entry in map(self.coders.signed, in_force(newest)):
            if (row := self._cut.exact(entry)) is None or id(self._cut.lines[row]) not in uncut:
                return None
            after._entries[entry.kind] = [*after.of(entry.kind), entry]
            after.lines[row] = judged(after.lines[row].modelled, self._in_rank([*after.lines[row].edits, entry]))
            after._leave_out([after.lines[row]])
        return after

    def coded_by(self, person: Person, *, alone: bool = False) -> "Reviewed":
        """The same rows, with that person's codes, ratings and sample over the model's, and nobody else's.

        `alone` is what they may see while coding blind: nothing of the model's, and no comment or pin of another's.
        """
        personal = (*ON_A_LINE, *ONE_EACH, *(("comment", "pin") if alone else ()))

        def wanted(entry: Entry) -> bool:
            return entry.kind not in personal or entry.author.id == person.id

        theirs = self._copy()
        theirs._entries = defaultdict(list, {kind: [*filter(wanted, held)] for kind, held in self._entries.items()})
        theirs._without_a_line = [*filter(wanted, self._without_a_line)]
        theirs.lines = [only(line, wanted, bare=alone) for line in self.lines]
        theirs._leave_out(theirs.lines, keep_coded=True)
        theirs.sampling = self.latest_by(person.id, "coding") or self.sampling
        return theirs

    def within(self, sample: Span | None) -> "Reviewed":
        """The same judgements, scored on another sample, or with None on the whole session."""
        moved = self._copy()
        moved.sample = sample
        return moved

    def as_seen_at(self, finishing: Entry) -> "Reviewed":
        """Without the changes that other people made to the transcript, and that coder had not seen."""
        changes = (entry for kind in TRANSCRIPT_KINDS for entry in self.of(kind))
        others = {entry.id for entry in changes if entry.author.id != finishing.author.id}
        unseen, lines = others - set(finishing.seen or ()), self._as_seen.get(finishing.id)
        if finishing.seen is None or (lines is None and not unseen):
            return self
        log, recodes, settled, clinician = self._made_of
        kept = [entry for entry in log if entry.id not in unseen]
        analysis = self.analysis if lines is None else replace(self.analysis, utterances=lines)
        return Reviewed(analysis, kept, recodes, settled=settled, clinician=clinician)

    def lines_as_seen(self) -> dict[str, list[Utterance]]:
        """The model's lines under each finished coding whose transcript has since changed, by the finishing's id."""
        ended = {entry.author.id: entry for entry in self.of("finished")}.values()
        views = {entry.id: self.as_seen_at(entry) for entry in ended if entry.number}
        return {key: [line.modelled for line in view.lines] for key, view in views.items() if view is not self}

    def _copy(self) -> "Reviewed":
        made = copy(self)
        made.lines, made._entries = list(self.lines), copy(self._entries)
        for derived in ("counted", "misfits", "sample"):
            vars(made).pop(derived, None)
        return made

    def of(self, kind: EntryKind) -> list[Entry]:
        return self._entries[kind]

    def latest(self, kind: EntryKind, choice: str | None = None) -> Entry | None:
        return next((entry for entry in reversed(self.of(kind)) if choice in (None, entry.choice)), None)

    def latest_by(self, person_id: str, kind: EntryKind) -> Entry | None:
        return next((entry for entry in reversed(self.of(kind)) if entry.author.id == person_id), None)

    def is_blind(self, person_id: str) -> bool:
        return bool((latest := self.latest_by(person_id, "blind")) and latest.number)

    def row_at(self, position: int) -> int:
        """The last line to have begun by then."""
        return max(bisect_right(self.lines, position, key=lambda line: line.said.start) - 1, 0)

    def around(self, start: int, end: int) -> list[Utterance]:
        """The words as they stand, of the lines that overlap or meet that range."""
        return self._cut.around(start, end)

    @cached_property
    def misfits(self) -> list[Misfit]:
        """In the session's order."""
        found = [Misfit(entry, "no line", self.row_at(entry.start)) for entry in self._without_a_line]
        for row, line in enumerate(self.lines):
            if line.edits and not line.last("role"):  # where a person chose the role, a code for another is a rival
                codes = (edit for edit in line.edits if edit.kind in CODE_KINDS)
                found += [Misfit(code, "role", row) for code in codes if role_for(code) != line.said.role]
        edits = [entry for kind in (*ON_A_LINE, "role") for entry in self.of(kind)] if found else []
        standing = {entry.id for entry in unreplaced(edits)}
        return sorted((misfit for misfit in found if misfit.entry.id in standing), key=lambda each: each.entry.start)

    @cached_property
    def not_understood(self) -> tuple[Unheard, ...]:
        """Less what was erased, and what a person has written in."""
        covered = [*map(sound_of, self.of("erase")), *(entry.span for entry in self.of("text"))]
        return stretches_without(self.analysis.not_understood, covered)

    @cached_property
    def sampling(self) -> Entry | None:
        """What sets the sample: the finished coding that counts, unless another part has been chosen since."""
        ended = {entry.author.id: entry for entry in self.of("finished")}
        done = self._foremost(entry for entry in ended.values() if entry.number)
        coding, chosen = done and self.latest_by(done.author.id, "coding"), self.latest("sample")
        return coding if done and coding and not (chosen and chosen.order > done.order) else chosen

    @cached_property
    def sample(self) -> Span | None:
        return self.sampling.span if self.sampling and self.sampling.end else None

    @cached_property
    def counted(self) -> dict[int, Utterance]:
        """What the scores are taken on, by row. Change talk about something else counts as neutral."""
        return {
            row: replace(line.said, code=NEUTRAL, probabilities={}) if line.edits and line.off_target else line.said
            for row, line in enumerate(self.lines)
            if not line.not_mi and self.in_sample(line.said)
        }

    def in_sample(self, said: Utterance | Unheard | Entry) -> bool:
        return self.sample is None or _inside(said, self.sample)

    def scored(self, until: int | None = None) -> list[Utterance]:
        return [line for line in self.counted.values() if until is None or line.end <= until]

    @property
    def reviewed_share(self) -> float:
        codable = [line.reviewed for line in self.counted.values() if line.role != "other"]
        return sum(codable) / len(codable) if codable else 0.0

    @property
    def unseen_by_model(self) -> list[int]:
        return [row for row, line in enumerate(self.lines) if not line.modelled.code and line.said.role != "other"]

    def ratings_by(self, person_id: str) -> dict[str, int]:
        latest = {e.choice: e.number for e in self.coders.ranked(self.of("global")) if e.author.id == person_id}
        return {name: int(rating) for name in MITI.ratings if (rating := latest.get(name))}

    @property
    def raters(self) -> dict[Person, dict[str, int]]:
        """Whoever's count comes first."""
        people = {entry.author.id: entry.author for entry in reversed(self.coders.ranked(self.of("global")))}
        return {person: ratings for person in people.values() if (ratings := self.ratings_by(person.id))}

    @property
    def rater(self) -> Person | None:
        """Whose ratings count: a reviewer's before the clinician's own, and never a mixture."""
        return next(iter(self.raters), None)

    @property
    def ratings(self) -> dict[str, int]:
        return self.ratings_by(rater.id) if (rater := self.rater) else {}

    @property
    def global_means(self) -> dict[str, float]:
        ratings = self.ratings
        return {
            name: fmean(ratings[part] for part in mean.ratings)
            for name, mean in MITI.rating_means.items()
            if ratings.keys() >= set(mean.ratings)
        }

    def feedback(self, part: str) -> list[Entry]:
        """Each person's own latest strengths or notes."""
        by_author = {entry.author.id: entry for entry in self.of("feedback") if entry.choice == part}
        return [entry for entry in by_author.values() if entry.text]

    @property
    def goal(self) -> Entry | None:
        return self._foremost(self.goals)

    @property
    def goals(self) -> list[Entry]:
        """Each person's own latest."""
        return [goal for goal in {e.author.id: e for e in self.of("goal")}.values() if goal.text or goal.choice]

    def _foremost(self, entries: Iterable[Entry]) -> Entry | None:
        return min(entries, key=self.coders.rank, default=None)

    @property
    def threads(self) -> list[list[Entry]]:
        """Each comment with its replies, in the session's order."""
        threads: dict[str, list[Entry]] = defaultdict(list)
        for comment in self.of("comment"):
            if comment.text:
                threads[comment.choice or comment.id].append(comment)
        return sorted(threads.values(), key=lambda thread: thread[0].start)


def _inside(line: Utterance | Unheard | Entry, span: Span) -> bool:
    return 2 * span[0] <= line.start + line.end <= 2 * span[1]
