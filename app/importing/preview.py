"""Show how a transcript was read, and let the user put its columns and speakers right."""

import threading
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox, QDialog, QGridLayout, QProgressDialog, QTabWidget, QWidget

from mi_observer.app.importing.lines_table import MOST_LINES, LinesTable
from mi_observer.app.importing.set_aside import SetAsideView
from mi_observer.app.widgets import button, choice, column, label, row
from mi_observer.app.wording import ROLE_NAMES
from mi_observer.observer_core.application.importing import Dialogue, Preview
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.formats.transcript import Field

_FIELDS: dict[Field, str] = {"speaker": "Speaker", "text": "Words", "start": "Start", "end": "End", "code": "Code"}
_MOST_SPEAKERS, _ACROSS = 8, 4
_UNNOTICED = 0.3  # seconds


def confirm_transcript(path: Path, parent: QWidget | None = None) -> Dialogue | None:
    """The dialogue as the user confirmed it, or None if they skipped this file."""
    if not (preview := _read(path, parent)):
        return None
    dialog = PreviewDialog(preview, parent)
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return dialog.preview.dialogue if accepted else None


def _read(path: Path, parent: QWidget | None) -> Preview | None:
    """On another thread, so that a slow file does not freeze a live session. None if the user would not wait."""
    reading: Future[Preview] = Future()

    def read() -> None:
        try:
            reading.set_result(Preview(path))
        except Exception as error:
            reading.set_exception(error)

    threading.Thread(target=read, name="preview", daemon=True).start()
    if not wait([reading], _UNNOTICED).done:
        waiting = QProgressDialog("", "Skip this file", 0, 0, parent)
        waiting.setWindowTitle("Check the transcript")
        waiting.setLabel(label(f"Reading {path.name}…"))
        watch = QTimer(waiting, interval=50)
        watch.timeout.connect(lambda: waiting.accept() if reading.done() else None)
        watch.start()
        waited = waiting.exec() == QDialog.DialogCode.Accepted
        with suppress(RuntimeError):  # the library locked meanwhile, which took the page and this dialog away
            watch.stop()
            waiting.deleteLater()
        if not waited:
            return None
    return reading.result()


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
        self.summary, self.tabs = label(kind="muted"), QTabWidget()
        self.lines, self.aside = LinesTable("The transcript as it will be imported"), SetAsideView()
        self.tabs.addTab(self.lines, "Dialogue")
        self.tabs.addTab(self.aside, "Set aside")
        self.swap = button("Swap roles", self._swap)
        self.confirm = button("Import", self.accept, "primary")
        self.confirm.setDefault(True)
        self._speakers, self._turns = QGridLayout(), QWidget()
        self._turns.setLayout(row(label("If the lines take turns, who speaks first?"), self.first_speaker, None))
        title = label(preview.transcript.name, "title", wrap=True)
        self.skip = button("Skip this file", self.reject)
        foot = row(self.summary, self.swap, self.skip, self.confirm, grow=self.summary)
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
            self.lines.fill(transcript.table.names, transcript.table.cells[:MOST_LINES])
        else:
            self.lines.fill(["Speaker", "Words"], [(turn.speaker, turn.text) for turn in transcript.turns[:MOST_LINES]])
        self.aside.show_account(transcript.set_aside, transcript.unit)
        self.tabs.setTabText(1, f"Set aside ({len(transcript.set_aside.passages)})")

    def _show_dialogue(self, dialogue: Dialogue) -> None:
        codings = dialogue.code_columns
        rows = [
            (
                clock(line.start) if dialogue.duration is not None else "",
                "" if line.speaker.casefold() == line.role else line.speaker,
                ROLE_NAMES[line.role],
                *(coding.get(line.id, "") for coding in codings.values()),
                "" if line.scored else "Left out",
                line.text,
            )
            for line in dialogue.utterances[:MOST_LINES]
        ]
        self.lines.fill(["Time", "Speaker", "Role", *codings, "Scores", "Words"], rows)
        total, coded = len(dialogue.utterances), len({number for coding in codings.values() for number in coding})
        shown = f" The first {MOST_LINES} are shown." * (total > MOST_LINES)
        self.summary.setText(f"Lines: {total}." + f" With a person's code: {coded}." * bool(coded) + shown)
