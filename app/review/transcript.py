"""The transcript under review: the live view's list, with a selection and with what people have marked."""

from collections import Counter, defaultdict
from dataclasses import replace

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtWidgets import QListView

from mi_observer.app.live.dialogue_list import DialogueList
from mi_observer.app.wording import ROLE_NAMES
from mi_observer.observer_core.codes import CODE_NAMES
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.review.entries import Entry
from mi_observer.observer_core.review.recut import role_named
from mi_observer.observer_core.review.reviewed import Line, Reviewed, code_in, with_code_of


class TranscriptList(DialogueList):
    def __init__(self) -> None:
        super().__init__()
        self.live = False
        self.setAccessibleName("Transcript")
        self.setSelectionMode(QListView.SelectionMode.ContiguousSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    @property
    def row(self) -> int:
        return self.currentIndex().row()

    @property
    def rows(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes()) or [self.row]

    def go_to(self, row: int) -> None:
        index = self.lines.index(min(row, len(self.lines.utterances) - 1))
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.scrollTo(index)

    def follow(self, row: int | None) -> None:
        if row != self.playing_row:
            self.playing_row = row
            if row is not None:
                self.scrollTo(self.lines.index(row))
            self.viewport().update()

    def show_lines(self, reviewed: Reviewed, blind_for: str | None, *, wordless: bool) -> None:
        """Someone coding blind sees their own codes and nobody else's."""
        lines = [_own(line, blind_for) if blind_for else line.said for line in reviewed.lines]
        if wordless:
            lines = [replace(line, text="(words expired)") for line in lines]
        notes, before, row = _notes(reviewed, blind=bool(blind_for)), self.lines.utterances, self.row
        same_heights = notes.keys() == self.notes.keys() and [u.text for u in lines] == [u.text for u in before]
        self.notes, self.timed = notes, reviewed.timed
        if same_heights:  # measuring every row again is what would make a correction slow
            self.lines.utterances = lines
            self.viewport().update()
        else:
            self.lines.show(lines)
        if len(lines) != len(before):
            self.go_to(max(row, 0))


def rival_words(rival: Entry) -> str:
    if rival.kind == "text":
        return f"{rival.author.name} wrote: {rival.text}"
    chosen = CODE_NAMES[code_in(rival)] if rival.kind == "code" else ROLE_NAMES[role_named(rival.choice)]
    return f"{rival.author.name} chose {chosen}"


def _own(line: Line, person_id: str) -> Utterance:
    entry = line.code_by(person_id)
    bare = replace(line.said, code=None, probabilities={}, substantive=None, unsure=False, reviewed=False)
    return with_code_of(bare, entry) if entry else bare


def _notes(reviewed: Reviewed, *, blind: bool) -> dict[int, str]:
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
    if not blind and reviewed.lines:
        for row in {reviewed.row_at(pin.start) for pin in reviewed.of("pin")}:
            marks[row].append("◆ Pinned")
        comments = Counter(reviewed.row_at(entry.start) for thread in reviewed.threads for entry in thread)
        for row, number in comments.items():
            marks[row].append(f"{number} comment{'s' * (number > 1)}")
    return {row: " · ".join(words) for row, words in marks.items()}
