"""A session as it stands: the log applied to the model's analysis. Neither of the two is changed."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

from mi_observer.observer_core.codes import ROLE_CODES, Code, Role
from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.review.entries import Entry, EntryKind, Span, in_force, unreplaced
from mi_observer.observer_core.review.recut import Cut, role_named

GLOBALS = {
    "cultivating": "Cultivating change talk",
    "softening": "Softening sustain talk",
    "partnership": "Partnership",
    "empathy": "Empathy",
}
GLOBAL_MEANS = {
    "Technical": (("cultivating", "softening"), (3.0, 4.0)),
    "Relational": (("partnership", "empathy"), (3.5, 4.0)),
}  # the two ratings, and the fair and good levels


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
    def off_target(self) -> bool:
        mark = self.last("off_target")
        return bool(mark and mark.number) and self.said.code in ("CHANGE", "SUSTAIN")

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


class Reviewed:
    def __init__(
        self, analysis: Analysis, log: Sequence[Entry], recodes: Sequence[Utterance] = (), *, settled: bool = False
    ) -> None:
        """`recodes` are the model's codes for lines that people changed. `settled` lines keep their shape and role."""
        self.analysis, self.timed = analysis, analysis.timed
        self._entries: dict[EntryKind, list[Entry]] = defaultdict(list)
        entries = [entry for entry in in_force(log) if entry.text or entry.kind != "text"]
        for entry in entries:
            self._entries[entry.kind].append(entry)
        self._cut = cut = Cut(analysis.utterances)
        if not settled:
            for entry in self.of("code") + self.of("role"):
                cut.claim(entry)
            for entry in entries:  # last, so that a person's split or merge outranks the line someone else coded
                if entry.kind == "shape":
                    cut.claim(entry)
                elif entry.kind == "text":
                    cut.rewrite(entry)
                    for shape in self.of("shape"):  # a split that this text's author had not seen
                        if shape.order <= entry.order and entry.start <= shape.start and shape.end <= entry.end:
                            cut.claim(shape)
        edits: dict[int | None, list[Entry]] = defaultdict(list)
        for entry in entries:
            if entry.kind in ("code", "off_target") or (entry.kind in ("role", "text") and not settled):
                edits[cut.place_of(entry)].append(entry)
        known = {(line.start, line.role, line.text): line for line in recodes}
        self.lines = [_line(line, edits.get(index, ()), known) for index, line in enumerate(cut.lines)]
        for mark in self.of("not_mi"):
            for line in self.lines:
                if _inside(line.said, (mark.start, mark.end)):
                    line.not_mi = bool(mark.number)

    def with_codes(self, newest: Sequence[Entry]) -> "Reviewed | None":
        """What a new `Reviewed` would be, without going over every line. None if the entries could recut any."""
        if any(entry.kind != "code" for entry in newest):
            return None
        entries, uncut = in_force(newest), set(map(id, self.analysis.utterances))
        after = copy(self)
        after.lines, after._entries = list(self.lines), copy(self._entries)
        after._entries["code"] = self.of("code") + entries
        vars(after).pop("counted", None)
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

    @cached_property
    def sample(self) -> Span | None:
        chosen = self.latest("sample")
        return (chosen.start, chosen.end) if chosen and chosen.end else None

    @cached_property
    def counted(self) -> dict[int, Utterance]:
        """What the scores are taken on, by row. Change talk about something else counts as neutral."""
        return {
            row: replace(line.said, code="FN", probabilities={}) if line.edits and line.off_target else line.said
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

    @property
    def ratings(self) -> dict[str, int]:
        chosen = {name: self.latest("global", name) for name in GLOBALS}
        return {name: int(entry.number) for name, entry in chosen.items() if entry and entry.number}

    @property
    def global_means(self) -> dict[str, float]:
        ratings = self.ratings
        return {
            name: (ratings[first] + ratings[second]) / 2
            for name, ((first, second), _) in GLOBAL_MEANS.items()
            if first in ratings and second in ratings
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
    substantive = bool(stated) if entry.choice == "MIA" else None
    return replace(line, code=code_in(entry), substantive=substantive, unsure=False, reviewed=True)


def _line(heard: Utterance, edits: Sequence[Entry], recodes: dict[tuple[int, Role, str], Utterance]) -> Line:
    line = Line(heard, heard, edits)
    if edits and (chosen := line.last("role")) and chosen.choice != heard.role:
        role = role_named(chosen.choice)
        heard = replace(heard, role=role, code=None, probabilities={}, substantive=None, unsure=False)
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
