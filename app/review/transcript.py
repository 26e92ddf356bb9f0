"""The transcript under review: the live view's list, with a selection and with what people have marked."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QEvent, QItemSelectionModel, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QListView

from mi_observer.app.live.dialogue_list import DialogueList
from mi_observer.app.marks import PIN, PositionMark, marks_by_row
from mi_observer.app.widgets import AnyIndex
from mi_observer.app.wording import ROLE_NAMES
from mi_observer.observer_core.dialogue import Unheard, Utterance
from mi_observer.observer_core.review.entries import Entry
from mi_observer.observer_core.review.lines import only
from mi_observer.observer_core.review.recut import role_named
from mi_observer.observer_core.review.reviewed import Line, Reviewed, choice_name
from mi_observer.observer_core.scores.following import DOES_NOT_FOLLOW, does_not_follow


class TranscriptList(DialogueList):
    def __init__(self) -> None:
        super().__init__()
        self.live = False
        self.carried = False  # the highlight moves with the sound
        self.setAccessibleName("Transcript")
        self.setSelectionMode(QListView.SelectionMode.ContiguousSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    @property
    def row(self) -> int:
        """-1 if no line is current."""
        return shown if isinstance(shown := self.lines.at(self.currentIndex()), int) else -1

    @property
    def rows(self) -> list[int]:
        return sorted(row for row in map(self.lines.at, self.selectedIndexes()) if isinstance(row, int)) or [self.row]

    @property
    def current(self) -> Utterance | Unheard | None:
        return self.lines.utterances[self.row] if self.row >= 0 else self.stretch

    def go_to(self, shown: int | Unheard) -> None:
        index = self.lines.index_of(min(shown, len(self.lines.utterances) - 1) if isinstance(shown, int) else shown)
        index = index if index.isValid() else self.lines.index(0)
        if not self.viewport().rect().intersects(self.visualRect(index)):  # a line is read with those around it
            self.scrollTo(index, QListView.ScrollHint.PositionAtCenter)
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.scrollTo(index)

    def follow(self, shown: int | Unheard | None) -> None:
        """The highlight stays where a person put it, until the sound would leave it out of sight."""
        if shown is not None and shown != self.playing:
            self.scrollTo(self.lines.index_of(shown))
            in_sight = self.viewport().rect().intersects(self.visualRect(self.currentIndex()))
            if len(self.rows) == 1 and (self.carried or not in_sight):
                self.go_to(shown)
                self.carried = True
        self.show_playing(shown, self.why_not_play)

    def press(self, event: QKeyEvent) -> bool:
        """Do what that key does here. Returns whether it does anything."""
        key = QKeySequence(event.key() | (event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier).value)
        action = next((action for action in self.actions() if key in action.shortcuts()), None)
        if action:
            action.trigger()
        return action is not None

    def currentChanged(self, current: AnyIndex, previous: AnyIndex) -> None:
        self.carried = False
        super().currentChanged(current, previous)

    def selectionCommand(self, index: AnyIndex, event: QEvent | None = None) -> QItemSelectionModel.SelectionFlag:
        """Qt would let the cursor leave the highlight, or a click leave no highlight at all."""
        command, flag = super().selectionCommand(index, event), QItemSelectionModel.SelectionFlag
        if not index.isValid():
            return flag.NoUpdate
        return (
            flag.ClearAndSelect if command == flag.NoUpdate and not self.selectionModel().isSelected(index) else command
        )

    def show_lines(
        self, reviewed: Reviewed, breaks: Sequence[PositionMark], blind_for: str | None, *, wordless: bool
    ) -> None:
        """Someone coding blind sees their own codes and nobody else's."""
        lines = [_own(line, blind_for) if blind_for else line.said for line in reviewed.lines]
        if wordless:
            lines = [replace(line, text="(words expired)") for line in lines]
        notes, unheard, before = _notes(reviewed, breaks, blind=bool(blind_for)), reviewed.not_understood, self.lines
        same_places = len(lines) == len(before.utterances) and unheard == before.not_understood
        same_words = [line.text for line in lines] == [line.text for line in before.utterances]
        same_heights, current = same_places and same_words and notes.keys() == self.notes.keys(), self.currentIndex()
        shown, row = before.at(current), sum(isinstance(each, int) for each in before.places[: max(current.row(), 0)])
        self.notes, self.timed, self.takes_words = notes, reviewed.timed, not wordless
        if same_heights:  # measuring every row again is what would make a correction slow
            self.lines.utterances = lines
            self.viewport().update()
        else:
            self.lines.show(lines, unheard)
        if not same_places:
            self.go_to(shown if isinstance(shown, Unheard) and shown in unheard else row)


def rival_words(rival: Entry) -> str:
    if rival.kind == "text":
        return f"{rival.author.name} wrote: {rival.text}"
    chosen = ROLE_NAMES[role_named(rival.choice)] if rival.kind == "role" else choice_name(rival)
    return f"{rival.author.name} chose {chosen}"


def _own(line: Line, person_id: str) -> Utterance:
    return only(line, lambda entry: entry.author.id == person_id, bare=True).said


def _notes(reviewed: Reviewed, breaks: Sequence[PositionMark], *, blind: bool) -> dict[int, str]:
    marks: dict[int, list[str]] = defaultdict(list)
    for row, line in enumerate(reviewed.lines):
        if row not in reviewed.counted:
            marks[row].append("Not MI, so not scored" if line.not_mi else "Outside the sample")
        if (
            line.edits
            and not blind
            and (said := ["About something else"] * line.off_target + [*map(rival_words, line.rivals)])
        ):
            marks[row] += said
        if not blind and does_not_follow(line.said):
            marks[row].append(DOES_NOT_FOLLOW)
    if not blind and reviewed.lines:
        for row in {reviewed.row_at(pin.start) for pin in reviewed.of("pin")}:
            marks[row].append(f"{PIN} Pinned")
        comments = Counter(reviewed.row_at(entry.start) for thread in reviewed.threads for entry in thread)
        for row, number in comments.items():
            marks[row].append(f"{number} comment{'s' * (number > 1)}")
    for row, words in marks_by_row(breaks, [line.said for line in reviewed.lines]).items():
        marks[row] += words
    return {row: " · ".join(words) for row, words in marks.items()}
