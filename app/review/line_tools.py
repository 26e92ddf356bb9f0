"""Everything that can be done to a line, each with one key. The bar under the transcript shows the keys."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QWidget

from mi_observer.app.form import Form, ask
from mi_observer.app.review.transcript import TranscriptList, rival_words
from mi_observer.app.review.transport import Transport
from mi_observer.app.widgets import Notice, button, column, row
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.codes import CODE_NAMES, Code, Role
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.errors import ObserverError

_KEYS: dict[Role, list[tuple[str, Code, bool | None]]] = {
    "therapist": [
        ("Simple", "RES", None),
        ("Complex", "REC", None),
        ("Closed", "QUC", None),
        ("Open", "QUO", None),
        ("Info", "GI", None),
        ("Facilitate", "FA", None),
        ("Adherent", "MIA", True),
        ("Non-adherent", "MIN", None),
        ("Procedural", "MIA", False),
    ],
    "client": [("Change talk", "CHANGE", None), ("Sustain talk", "SUSTAIN", None), ("Neutral", "FN", None)],
    "other": [],
}
_IN_THE_TRANSCRIPT = Qt.ShortcutContext.WidgetShortcut
_ON_THE_BAR = ("Confirm", "Edit text", "Split", "Merge with next", "Comment", "Pin")


class LineTools(QWidget):
    edited = Signal()

    def __init__(self, review: Review, transcript: TranscriptList, transport: Transport, notice: Notice) -> None:
        super().__init__()
        self._review, self._editor, self._notice = review, review.editor, notice
        self._transcript, self._transport = transcript, transport
        self.code_buttons = [self._key_button("", partial(self._code, place)) for place in range(9)]
        # The keys work only in the transcript, so that they never take a letter from someone who is typing.
        for place in range(9):
            press = partial(self._run, partial(self._code, place))
            shortcut = QShortcut(QKeySequence(str(place + 1)), transcript, context=_IN_THE_TRANSCRIPT)
            shortcut.activated.connect(press)
        menu, bar = QMenu(self), []
        for text, key, work in self._commands():
            action = menu.addAction(text)
            action.setShortcuts([QKeySequence(each) for each in key.split()])
            action.triggered.connect(partial(self._triggered, work))
            action.setShortcutContext(_IN_THE_TRANSCRIPT)
            action.setShortcutVisibleInContextMenu(True)
            transcript.addAction(action)
            if text in _ON_THE_BAR:
                bar.append(self._key_button(f"{key.split()[0]}  {text}", work))
        more = QPushButton("More ▾")
        more.setProperty("kind", "key")
        more.setMenu(menu)
        codes, others = row(*self.code_buttons, None), row(*bar, more, None)
        for line in (codes, others):
            line.setSpacing(4)
        self.setLayout(column(codes, others))
        self.setFixedHeight(self.sizeHint().height())
        transcript.selectionModel().currentChanged.connect(self.show_keys)

    def _commands(self) -> list[tuple[str, str, Callable[[], object]]]:
        editor, lines = self._editor, self._transcript
        return [
            ("Play or pause", "Space", self._transport.toggle),
            ("Hear this line", "H", lambda: self._transport.hear(lines.lines.utterances[lines.row].start)),
            ("Confirm", "Enter Return", self._confirm),
            ("Therapist said this", "T", lambda: editor.set_role(lines.rows, "therapist")),
            ("Client said this", "C", lambda: editor.set_role(lines.rows, "client")),
            ("Someone else said this", "O", lambda: editor.set_role(lines.rows, "other")),
            ("Edit text", "E", self._edit_text),
            ("Split", "S", self._split),
            ("Merge with next", "M", lambda: editor.merge_with_next(lines.row)),
            ("Comment", "N", self._comment),
            ("Pin", "P", lambda: editor.toggle_pin(lines.row)),
            ("Not MI: leave out of the scores", "X", lambda: editor.toggle_not_mi(lines.rows)),
            ("Change talk about something else", "A", self._off_target),
            ("Erase, sound and words…", "Del", self._erase),
            ("Undo", "Ctrl+Z", editor.undo),
            ("Redo", "Ctrl+Shift+Z Ctrl+Y", editor.redo),
        ]

    def show_keys(self) -> None:
        keys = self._keys()
        for place, each in enumerate(self.code_buttons):
            each.setVisible(place < len(keys))
            if place < len(keys):
                name, code, substantive = keys[place]
                each.setText(f"{place + 1}  {name}")
                each.setToolTip("Greetings and housekeeping" if substantive is False else CODE_NAMES[code])
                each.setAccessibleName(f"{each.toolTip()}, key {place + 1}")

    def _keys(self) -> list[tuple[str, Code, bool | None]]:
        lines, current = self._transcript.lines.utterances, self._transcript.row
        return _KEYS[lines[current].role] if 0 <= current < len(lines) else []

    def _key_button(self, text: str, work: Callable[[], object]) -> QPushButton:
        made = button(text, partial(self._run, work), "key")
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return made

    def _triggered(self, work: Callable[[], object], _checked: bool = False) -> None:
        self._run(work)

    def _run(self, work: Callable[[], object]) -> None:
        if self._transcript.row >= 0:
            with self._notice.catching():
                work()
                self.edited.emit()
            self._transcript.setFocus()

    def _code(self, place: int) -> None:
        if place >= len(self._keys()):
            raise ObserverError("That key has no code for this speaker. The bar under the transcript shows the keys.")
        _, code, substantive = self._keys()[place]
        self._editor.set_code(self._transcript.rows, code, substantive)
        self._transcript.go_to(self._transcript.rows[-1] + 1)

    def _confirm(self) -> None:
        self._need_sight()
        self._editor.confirm(self._transcript.rows)
        self._transcript.go_to(self._transcript.rows[-1] + 1)

    def _off_target(self) -> None:
        self._need_sight()
        self._editor.toggle_off_target(self._transcript.row)

    def _need_sight(self) -> None:
        if self._editor.blind:
            raise ObserverError("You are coding blind, so there is no code to go by. Choose one with the number keys.")

    def _edit_text(self) -> None:
        form, field = self._form("Edit text", "Save", lambda at, field: self._editor.set_text(at, field.text()))
        field.setText(self._transcript.lines.utterances[self._transcript.row].text)
        for rival in self._review.reviewed.lines[self._transcript.row].rivals:
            if rival.kind == "text":
                form.explain(rival_words(rival), "muted")
        form.open()

    def _split(self) -> None:
        text = self._transcript.lines.utterances[self._transcript.row].text
        form, field = self._form(
            "Split", "Split here", lambda at, field: self._editor.split(at, len(text[: field.cursorPosition()].split()))
        )
        field.setText(text)
        field.textEdited.connect(field.undo)
        form.explain("Put the cursor where the second line begins, and press Enter.", "muted")
        form.open()
        breaks = [found.end() for found in re.finditer(r"[.?!,;] ", text)]
        field.setCursorPosition(breaks[0] if breaks else text.find(" ", len(text) // 2) + 1)

    def _comment(self) -> None:
        def save(at: int, field: QLineEdit) -> None:
            if not field.text().strip():
                raise ObserverError("Write a comment, or press Cancel.")
            self._editor.comment(at, field.text())

        self._form("Comment", "Save", save)[0].open()

    def _form(self, title: str, verb: str, work: Callable[[int, QLineEdit], None]) -> tuple[Form, QLineEdit]:
        said, field = self._review.reviewed.lines[self._transcript.row].said, QLineEdit()

        def act() -> None:
            work(self._row_of(said), field)
            self.edited.emit()

        form = Form(self, title, verb, act)
        form.setMinimumWidth(820)
        field.setAccessibleName(title)
        form.fields.addRow(field)
        return form, field

    def _row_of(self, said: Utterance) -> int:
        """A new analysis may have landed while a dialog stood open."""
        for place, line in enumerate(self._review.reviewed.lines):
            if (line.said.start, line.said.end, line.said.speaker) == (said.start, said.end, said.speaker):
                return place
        raise ObserverError("The session has just been analysed again. Press Cancel, and choose the line afresh.")

    def _erase(self) -> None:
        def erase() -> None:
            self._review.erase([self._row_of(said) for said in chosen])
            self.edited.emit()

        chosen = [self._review.reviewed.lines[place].said for place in self._transcript.rows]
        text = (
            f"Lines selected: {len(chosen)}. Their sound, their words and the comments on them go for good. "
            "Backups, exports and hand-over files made earlier still hold them."
        )
        ask(self, "Erase this passage?", text, "Erase", erase)
