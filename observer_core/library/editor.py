"""One person's edits to one session. Each is on disk before its method returns."""

import random
from collections.abc import Sequence
from typing import Any

from msgspec import structs

from mi_observer.observer_core.codes import ROLE_CODES, Code, Role
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.review.entries import Entry, EntryKind, Person, Span, unreplaced
from mi_observer.observer_core.review.recut import words_of

SAMPLE_LENGTH = 20 * 60 * SAMPLE_RATE
_MARGIN = SAMPLE_RATE // 2  # the recogniser's times are rough, and half a name is still a name
_OPPOSITE: dict[Role, Role] = {"therapist": "client", "client": "therapist"}


class Editor:
    def __init__(self, session: Session, author: Person) -> None:
        self.session, self.author = session, author
        self.blind = False
        self._done: list[list[Entry]] = []
        self._undone: list[list[Entry]] = []

    def set_code(self, rows: Sequence[int], code: Code, substantive: bool | None = None) -> None:
        fitting = [row for row in rows if code in ROLE_CODES[self._said(row).role]]
        if not fitting:
            raise ObserverError("That code does not fit this speaker's role. Change the role first.")
        self._do([self._coding(row, code, substantive) for row in fitting])

    def confirm(self, rows: Sequence[int]) -> None:
        """Accept lines as they are shown, which also settles a disagreement about them."""
        entries = []
        for row in rows:
            said, disputed = self._said(row), {rival.kind for rival in self.session.reviewed.lines[row].rivals}
            if "role" in disputed:
                entries.append(self._about(row, "role", choice=said.role))
            if "text" in disputed:
                entries.append(self._about(row, "text", choice=said.role, text=said.text))
            if said.code:
                entries.append(self._coding(row, said.code, said.substantive))
        self._do(entries)

    def set_role(self, rows: Sequence[int], role: Role) -> None:
        self._need_words()
        self._do([self._about(row, "role", choice=role) for row in rows])

    def swap_roles(self) -> None:
        self._need_words()
        roles = enumerate(line.said.role for line in self.session.reviewed.lines)
        self._do([self._about(row, "role", choice=_OPPOSITE[role]) for row, role in roles if role in _OPPOSITE])

    def set_text(self, row: int, text: str) -> None:
        self._need_words()
        if not text.strip():
            raise ObserverError("A line needs some words. To remove it, use Erase.")
        self._do([self._about(row, "text", choice=self._said(row).role, text=" ".join(text.split()))])

    def split(self, row: int, words_before: int) -> None:
        self._need_words()
        said = self._said(row)
        words = words_of(said)
        if not 0 < words_before < len(words):
            raise ObserverError("Put the cursor between two words to split the line there.")
        halves = [(said.start, words[words_before - 1].end), (words[words_before].start, said.end)]
        self._do([self._entry("shape", start=start, end=end, speaker=said.speaker) for start, end in halves])

    def merge_with_next(self, row: int) -> None:
        self._need_words()
        if row + 1 >= len(self.session.reviewed.lines):
            raise ObserverError("This is the last line, so there is nothing to merge it with.")
        first, second = self._said(row), self._said(row + 1)
        where = {"start": first.start, "end": max(first.end, second.end), "speaker": first.speaker}
        voices = "" if first.speaker == second.speaker else "every voice"
        self._do([self._entry("shape", choice=voices, **where), self._entry("role", choice=first.role, **where)])

    def toggle_off_target(self, row: int) -> None:
        if self._said(row).code not in ("CHANGE", "SUSTAIN"):
            raise ObserverError("Only change talk and sustain talk can be marked as being about something else.")
        self._do([self._about(row, "off_target", number=float(not self.session.reviewed.lines[row].off_target))])

    def toggle_not_mi(self, rows: Sequence[int]) -> None:
        start, end = self.span_of(rows)
        marked = all(self.session.reviewed.lines[row].not_mi for row in rows)
        self._do([self._entry("not_mi", start=start, end=end, number=float(not marked))])

    def toggle_pin(self, row: int) -> None:
        said = self._said(row)
        pins = tuple(
            pin.id for pin in self.session.reviewed.of("pin") if self.session.reviewed.row_at(pin.start) == row
        )
        self._do([self._entry("undo", replaces=pins) if pins else self._entry("pin", start=said.start, end=said.end)])

    def pin_at(self, position: int) -> None:
        self._do([self._entry("pin", start=position, end=position)])

    def comment(self, row: int, text: str) -> None:
        self._need_words()
        said = self._said(row)
        self._do([self._entry("comment", start=said.start, end=said.end, text=text.strip())])

    def reply(self, first: Entry, text: str) -> None:
        thread = first.choice or first.id
        self._do([self._entry("comment", start=first.start, end=first.end, choice=thread, text=text.strip())])

    def rate(self, name: str, rating: int | None) -> None:
        self._do([self._entry("global", choice=name, number=rating)])

    def give_feedback(self, part: str, text: str) -> None:
        self._need_words()
        self._do([self._entry("feedback", choice=part, text=text.strip())])

    def set_goal(self, text: str, measure: str = "", target: float | None = None) -> None:
        self._do([self._entry("goal", choice=measure, text=text.strip(), number=target if measure else None)])

    def take_sample(self, start: int | None = None) -> None:
        """Score the 20 minutes from `start`, or from a random moment."""
        lines = self.session.reviewed.lines
        if not (self.session.reviewed.timed and lines and lines[-1].said.end - lines[0].said.start > SAMPLE_LENGTH):
            raise ObserverError("A sample needs a timed session of more than 20 minutes. The whole session is scored.")
        latest = lines[-1].said.end - SAMPLE_LENGTH
        first = random.randint(lines[0].said.start, latest) if start is None else min(start, latest)
        how = "random" if start is None else "chosen"
        self._do([self._entry("sample", start=first, end=first + SAMPLE_LENGTH, choice=how)])

    def score_everything(self) -> None:
        self._do([self._entry("sample")])

    def erase(self, rows: Sequence[int]) -> None:
        """Sound and words, for good. Earlier steps can no longer be undone."""
        start, end = self.span_of(rows)
        if self.session.reviewed.timed:
            others = [line.said for row, line in enumerate(self.session.reviewed.lines) if row not in rows]
            start = max([start - _MARGIN, 0, *(line.end for line in others if line.end <= start)])
            end = min([end + _MARGIN, *(line.start for line in others if line.start >= end)])
        self.session.add_entries([self._entry("erase", start=start, end=max(end, start + 1))])
        self._done, self._undone = [], []

    def undo(self) -> None:
        self._reverse(self._done, self._undone, "undo")

    def redo(self) -> None:
        self._reverse(self._undone, self._done, "redo")

    def span_of(self, rows: Sequence[int]) -> Span:
        return min(self._said(row).start for row in rows), max(self._said(row).end for row in rows)

    def _reverse(self, source: list[list[Entry]], destination: list[list[Entry]], verb: str) -> None:
        if not source:
            raise ObserverError(f"There is nothing to {verb}.")
        entry = self._entry("undo", replaces=tuple(entry.id for entry in source[-1]))
        self.session.add_entries([entry])
        source.pop()
        destination.append([entry])

    def _do(self, entries: list[Entry]) -> None:
        if entries:
            step = [structs.replace(entry, order=entry.order + place) for place, entry in enumerate(entries)]
            self.session.add_step(step)
            self._done.append(step)
            self._undone = []

    def _coding(self, row: int, code: Code, substantive: bool | None) -> Entry:
        number = None if substantive is None else float(substantive)
        return self._about(row, "code", choice=code, number=number, blind=self.blind)

    def _about(self, row: int, kind: EntryKind, **fields: Any) -> Entry:
        line = self.session.reviewed.lines[row]
        hidden = self.blind and kind == "code"  # a blind coder overrules only their own codes
        seen = [edit for edit in line.edits if edit.kind == kind and (not hidden or edit.author.id == self.author.id)]
        replaces = tuple(edit.id for edit in unreplaced(seen))
        if kind == "role" and fields["choice"] != line.said.role:
            replaces += tuple(edit.id for edit in line.codings)
        said = line.said
        return self._entry(kind, start=said.start, end=said.end, speaker=said.speaker, replaces=replaces, **fields)

    def _entry(self, kind: EntryKind, **fields: Any) -> Entry:
        return Entry(kind, self.author, self.session.next_order, **fields)

    def _said(self, row: int) -> Utterance:
        return self.session.reviewed.lines[row].said

    def _need_words(self) -> None:
        if self.session.facts.words_expired:
            raise ObserverError("This session's words have expired. Only its codes and ratings can still be changed.")
