"""A session as it stands: the log applied to the model's analysis. Neither of the two is changed."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Literal

from mi_observer.observer_core.codes import ROLE_CODES, Code, Role
from mi_observer.observer_core.dialogue import Analysis, Unheard, Utterance
from mi_observer.observer_core.review.entries import Entry, EntryKind, Person, Span, in_force, plain_name, unreplaced
from mi_observer.observer_core.review.erasing import sound_of, stretches_without
from mi_observer.observer_core.review.recut import Cut, is_typed, role_named
from mi_observer.observer_core.schemes import MISC, MITI
from mi_observer.observer_core.schemes.misc import ABOUT_THE_TARGET, ADHERENT, NEUTRAL


@dataclass(slots=True)
class Line:
    said: Utterance  # with the code that counts: a person's, or else the model's
    modelled: Utterance  # the same words and role with the model's code, or with none until it has seen them
    edits: Sequence[Entry] = ()
    not_mi: bool = False

    def last(self, kind: EntryKind) -> Entry | None:
        return next((edit for edit in reversed(self.edits) if edit.kind == kind), None)

    def code_by(self, person_id: str) -> Entry | None:
        return next((edit for edit in reversed(self.codings) if edit.author.id == person_id), None)

    @property
    def codings(self) -> list[Entry]:
        return [edit for edit in self.edits if edit.kind == "code" and edit.choice in ROLE_CODES[self.modelled.role]]

    @property
    def coder(self) -> str:
        """The name of the person whose code counts, if it is a person's."""
        return codings[-1].author.name if (codings := self.codings) else ""

    @property
    def off_target(self) -> bool:
        mark = self.last("off_target")
        return bool(mark and mark.number) and self.said.code in ABOUT_THE_TARGET

    @property
    def rivals(self) -> list[Entry]:
        """Changes that lost to another person's, made without seeing them. They stay on show until someone decides."""
        found: list[Entry] = []
        for kind in ("code", "role", "text") if len(self.edits) > 1 else ():
            if standing := unreplaced([edit for edit in self.edits if edit.kind == kind]):
                last = standing[-1]
                found += [e for e in standing if e.author.id != last.author.id and _value(e) != _value(last)]
        if len(self.edits) > 1 and (role := self.last("role")):  # a code for the role that someone else took away
            codes = (edit for edit in unreplaced(list(self.edits)) if edit.kind == "code" and edit not in found)
            found += [code for code in codes if code.author.id != role.author.id and code not in self.codings]
        return found


@dataclass(frozen=True)
class Misfit:
    """A person's judgement that the current analysis has no place for. It counts for nothing until someone decides."""

    entry: Entry
    reason: Literal["role", "no line"]
    row: int  # its line, or else the nearest

    @property
    def explanation(self) -> str:
        entry = self.entry
        what = f"the {entry.choice}'s role" if entry.kind == "role" else MISC.names.get(entry.choice, "another topic")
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
    ) -> None:
        """`recodes` are the model's codes for lines that people changed. `settled` lines keep their shape and role.

        `clinician` has the name under which the session is filed, and the id of its owner.
        """
        self.analysis, self.timed = analysis, analysis.timed
        self._clinician = clinician or Person("", "")
        self._entries: dict[EntryKind, list[Entry]] = defaultdict(list)
        entries = [entry for entry in in_force(log) if entry.text or entry.kind != "text"]
        for entry in entries:
            self._entries[entry.kind].append(entry)
        self._cut = cut = Cut(analysis.utterances)
        if not settled:
            self._recut(entries)
        edits: dict[int | None, list[Entry]] = defaultdict(list)
        for entry in entries:
            on_a_line = entry.kind in ("code", "off_target") or (entry.kind in ("role", "text") and not settled)
            if on_a_line and not self._went_with_its_line(entry):
                edits[cut.place_of(entry)].append(entry)
        self._without_a_line = [entry for entry in edits[None] if entry.kind != "text"]
        known = {(line.start, line.role, line.text): line for line in recodes}
        self.lines = [_line(line, edits.get(index, ()), known) for index, line in enumerate(cut.lines)]
        for mark in self.of("not_mi"):
            for line in self.lines:
                if _inside(line.said, (mark.start, mark.end)):
                    line.not_mi = bool(mark.number)

    def _recut(self, entries: Sequence[Entry]) -> None:
        for entry in self.of("text"):
            self._cut.make_room(entry)
        for entry in self.of("code") + self.of("role"):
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
        if any(entry.kind != "code" for entry in newest):
            return None
        entries, uncut = in_force(newest), set(map(id, self.analysis.utterances))
        after = copy(self)
        after.lines, after._entries = list(self.lines), copy(self._entries)
        after._entries["code"] = self.of("code") + entries
        for derived in ("counted", "misfits"):
            vars(after).pop(derived, None)
        for entry in entries:
            if (row := self._cut.exact(entry)) is None or id(self._cut.lines[row]) not in uncut:
                return None
            old = after.lines[row]
            after.lines[row] = line = replace(old, edits=[*old.edits, entry])
            if codings := line.codings:
                line.said = with_code_of(line.modelled, codings[-1])
        return after

    def of(self, kind: EntryKind) -> list[Entry]:
        return self._entries[kind]

    def latest(self, kind: EntryKind, choice: str | None = None) -> Entry | None:
        return next((entry for entry in reversed(self.of(kind)) if choice in (None, entry.choice)), None)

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
                codes = (edit for edit in line.edits if edit.kind == "code")
                found += [Misfit(code, "role", row) for code in codes if code.choice not in ROLE_CODES[line.said.role]]
        edits = self.of("code") + self.of("role") + self.of("off_target") if found else []
        standing = {entry.id for entry in unreplaced(edits)}
        return sorted((misfit for misfit in found if misfit.entry.id in standing), key=lambda each: each.entry.start)

    @cached_property
    def not_understood(self) -> tuple[Unheard, ...]:
        """Less what was erased, and what a person has written in."""
        covered = [*map(sound_of, self.of("erase")), *(entry.span for entry in self.of("text"))]
        return stretches_without(self.analysis.not_understood, covered)

    @cached_property
    def sample(self) -> Span | None:
        chosen = self.latest("sample")
        return (chosen.start, chosen.end) if chosen and chosen.end else None

    @cached_property
    def counted(self) -> dict[int, Utterance]:
        """What the scores are taken on, by row. Change talk about something else counts as neutral."""
        return {
            row: replace(line.said, code=NEUTRAL, probabilities={}) if line.edits and line.off_target else line.said
            for row, line in enumerate(self.lines)
            if not line.not_mi and (self.sample is None or _inside(line.said, self.sample))
        }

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
        latest = {entry.choice: entry.number for entry in self.of("global") if entry.author.id == person_id}
        return {name: int(rating) for name in MITI.ratings if (rating := latest.get(name))}

    @property
    def raters(self) -> dict[Person, dict[str, int]]:
        """Whoever began rating first comes first."""
        people = {entry.author.id: entry.author for entry in self.of("global")}
        return {person: ratings for person in people.values() if (ratings := self.ratings_by(person.id))}

    @property
    def rater(self) -> Person | None:
        """Whose ratings count: a reviewer's before the clinician's own, and never a mixture."""
        name, owner = plain_name(self._clinician.name), self._clinician.id
        return min(self.raters, key=lambda each: (plain_name(each.name) == name, each.id == owner), default=None)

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
        goal = self.latest("goal")
        return goal if goal and (goal.text or goal.choice) else None

    @property
    def threads(self) -> list[list[Entry]]:
        """Each comment with its replies, in the session's order."""
        threads: dict[str, list[Entry]] = defaultdict(list)
        for comment in self.of("comment"):
            if comment.text:
                threads[comment.choice or comment.id].append(comment)
        return sorted(threads.values(), key=lambda thread: thread[0].start)


def code_in(entry: Entry) -> Code:
    return next(code for codes in ROLE_CODES.values() for code in codes if code == entry.choice)


def with_code_of(line: Utterance, entry: Entry) -> Utterance:
    stated = line.substantive if entry.number is None else bool(entry.number)
    substantive = bool(stated) if entry.choice == ADHERENT else None
    return replace(line, code=code_in(entry), substantive=substantive, unsure=False, reviewed=True)


def _line(heard: Utterance, edits: Sequence[Entry], recodes: dict[tuple[int, Role, str], Utterance]) -> Line:
    line = Line(heard, heard, edits)
    if edits and (chosen := line.last("role")) and chosen.choice != heard.role:
        role = role_named(chosen.choice)
        heard = Utterance(heard.id, heard.speaker, role, heard.text, heard.start, heard.end, heard.words)
    if heard.code is None and (recoded := recodes.get((heard.start, heard.role, heard.text))):
        heard = replace(recoded, speaker=heard.speaker, end=heard.end, words=heard.words)
    line.said = line.modelled = heard
    if edits and (codings := line.codings):
        line.said = with_code_of(heard, codings[-1])
    return line


def _inside(line: Utterance, span: Span) -> bool:
    return 2 * span[0] <= line.start + line.end <= 2 * span[1]


def _value(entry: Entry) -> object:
    return entry.text if entry.kind == "text" else (entry.choice, entry.number)
