"""Show how a transcript was read, and let the user put its columns and speakers right."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QGridLayout,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QTabWidget,
    QWidget,
)

from mi_observer.app.widgets import button, choice, column, label, row
from mi_observer.app.wording import ROLE_NAMES
from mi_observer.observer_core.application.importing import Dialogue, Preview
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.formats.transcript import Account, Field

_FIELDS: dict[Field, str] = {"speaker": "Speaker", "text": "Words", "start": "Start", "end": "End", "code": "Code"}
_REASONS = {
    "label": "names and labels",
    "time": "times",
    "header": "titles and headers",
    "note": "notes",
    "repeat": "repeated captions",
}
_MOST_LINES, _MOST_SPEAKERS, _ACROSS = 300, 8, 4


def confirm_transcript(path: Path, parent: QWidget | None = None) -> Dialogue | None:
    """The dialogue as the user confirmed it, or None if they skipped this file."""
    dialog = PreviewDialog(Preview(path), parent)
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return dialog.preview.dialogue if accepted else None


class PreviewDialog(QDialog):
    def __init__(self, preview: Preview, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Check the transcript")
        self.resize(900, 620)
        self.preview = preview
        self.column_boxes: dict[Field, QComboBox] = {}
        self.role_boxes: dict[str, QComboBox] = {}
        self.first_speaker = choice("Who speaks first", {"Choose…": None, "Therapist": "therapist", "Client": "client"})
        self.first_speaker.currentIndexChanged.connect(self._first_speaker_chosen)
        self.message = label(kind="notice", wrap=True)
        self.message.setMargin(8)
        self.summary, self.account = label(kind="muted"), label(kind="muted", wrap=True)
        self.lines, self.aside = _Lines("The transcript as it will be imported"), _Lines("What was set aside")
        self.account.setMargin(6)
        self.tabs, aside = QTabWidget(), QWidget()
        aside.setLayout(column(self.account, self.aside, grow=self.aside))
        self.tabs.addTab(self.lines, "Dialogue")
        self.tabs.addTab(aside, "Set aside")
        self.swap = button("Swap roles", self._swap)
        self.confirm = button("Import", self.accept, "primary")
        self.confirm.setDefault(True)
        self._speakers, self._turns = QGridLayout(), QWidget()
        self._turns.setLayout(row(label("If the lines take turns, who speaks first?"), self.first_speaker, None))
        title = label(preview.transcript.name, "title", wrap=True)
        foot = row(self.summary, self.swap, button("Skip this file", self.reject), self.confirm, grow=self.summary)
        page = column(
            title, self._columns(), self._speakers, self._turns, self.message, self.tabs, foot, grow=self.tabs
        )
        page.setContentsMargins(14, 12, 14, 12)
        self.setLayout(page)
        self._show_speakers()

    def _columns(self) -> QGridLayout:
        grid = QGridLayout()
        if table := self.preview.transcript.table:
            options = {"None": None} | {f"{place + 1}. {name[:24]}": place for place, name in enumerate(table.names)}
            for place, (field, title) in enumerate(_FIELDS.items()):
                box = self.column_boxes[field] = choice(f"{title} column", options, table.columns.get(field))
                box.currentIndexChanged.connect(self._columns_chosen)
                grid.addWidget(label(f"{title} column", "muted"), 0, place)
                grid.addWidget(box, 1, place)
        return grid

    def _columns_chosen(self) -> None:
        boxes = self.column_boxes.items()
        self.preview.choose_columns({field: box.currentData() for field, box in boxes if box.currentIndex()})
        self._show_speakers()

    def _first_speaker_chosen(self) -> None:
        self.preview.choose_first_speaker(self.first_speaker.currentData())
        self._refresh()

    def _role_chosen(self, speaker: str, _index: int) -> None:
        self.preview.choose_role(speaker, self.role_boxes[speaker].currentData())
        self._refresh()

    def _swap(self) -> None:
        self.preview.swap_roles()
        self._show_speakers()

    def _show_speakers(self) -> None:
        while (item := self._speakers.takeAt(0)) and (widget := item.widget()):
            widget.hide()
            widget.deleteLater()
        roles, self.role_boxes = self.preview.roles, {}
        for place, speaker in enumerate(sorted(roles, key=lambda each: roles[each] == "other")[:_MOST_SPEAKERS]):
            options: dict[str, str | None] = {} if roles[speaker] else {"Choose…": None}
            options |= {name: role for role, name in ROLE_NAMES.items()}
            box = self.role_boxes[speaker] = choice(f"Role of {speaker}", options, roles[speaker])
            box.currentIndexChanged.connect(partial(self._role_chosen, speaker))
            self._speakers.addWidget(label(f"“{speaker[:30]}” is", "muted"), place // _ACROSS * 2, place % _ACROSS)
            self._speakers.addWidget(box, place // _ACROSS * 2 + 1, place % _ACROSS)
        for place in range(_ACROSS):
            self._speakers.setColumnStretch(place, 1)
        self._turns.setVisible(self.preview.needs_first_speaker)
        self._refresh()

    def _refresh(self) -> None:
        preview, transcript = self.preview, self.preview.transcript
        self.message.setText("\n".join(preview.notes))
        self.message.setVisible(bool(preview.notes))
        self.confirm.setEnabled(preview.dialogue is not None)
        self.swap.setVisible(len(preview.roles) > 1 and all(preview.roles.values()))
        self.summary.clear()
        if preview.dialogue:
            self._show_dialogue(preview.dialogue)
        elif transcript.table and not transcript.turns:
            self.lines.fill(transcript.table.names, transcript.table.cells[:_MOST_LINES])
        else:
            self.lines.fill(
                ["Speaker", "Words"], [(turn.speaker, turn.text) for turn in transcript.turns[:_MOST_LINES]]
            )
        self._show_aside(transcript.set_aside, transcript.unit)

    def _show_dialogue(self, dialogue: Dialogue) -> None:
        codings = dialogue.codings
        rows = [
            (
                clock(line.start) if dialogue.duration is not None else "",
                "" if line.speaker.casefold() == line.role else line.speaker,
                ROLE_NAMES[line.role],
                *(coding[line.id][0] if line.id in coding else "" for coding in codings.values()),
                "" if line.scored else "Left out",
                line.text,
            )
            for line in dialogue.utterances[:_MOST_LINES]
        ]
        self.lines.fill(
            ["Time", "Speaker", "Role", *(coder or "Their code" for coder in codings), "Scores", "Words"], rows
        )
        total, coded = len(dialogue.utterances), len({number for coding in codings.values() for number in coding})
        shown = f" The first {_MOST_LINES} are shown." * (total > _MOST_LINES)
        self.summary.setText(f"Lines: {total}." + f" With a person's code: {coded}." * bool(coded) + shown)

    def _show_aside(self, account: Account, unit: str) -> None:
        passages = account.passages
        counts = ", ".join(
            f"{account.words[reason]:,} in {name}" for reason, name in _REASONS.items() if reason in account.words
        )
        shown = f" The first {_MOST_LINES} titles and notes are shown." * (len(passages) > _MOST_LINES)
        self.account.setText(f"Words that are not coded: {counts or 'none'}.{shown}")
        rows = [(str(each.number or "–"), each.reason.title(), each.text) for each in passages[:_MOST_LINES]]
        self.aside.fill([unit.title(), "Taken for", "Words"], rows)
        self.tabs.setTabText(1, f"Set aside ({len(passages)})")


class _Lines(QTableWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)

    def fill(self, headings: list[str], rows: Sequence[Sequence[str]]) -> None:
        """Columns with nothing in them are hidden."""
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)  # or each cell has all measured again
        self.setRowCount(0)
        self.setColumnCount(len(headings))
        self.setHorizontalHeaderLabels(headings)
        self.setRowCount(len(rows))
        for number, texts in enumerate(rows):
            for place, text in enumerate(texts):
                self.setItem(number, place, QTableWidgetItem(" ".join(text[:1000].split())))
        for place, heading in enumerate(headings):
            longest = max((len(texts[place]) for texts in rows if place < len(texts)), default=0)
            self.setColumnHidden(place, not longest)
            self.setColumnWidth(
                place, (min(max(longest, len(heading)), 30) + 5) * self.fontMetrics().averageCharWidth()
            )
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
