"""The dialogs that act on one line: its words, where it is cut, and a comment on it."""

import re
from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from mi_observer.app.form import Form
from mi_observer.app.review.transcript import rival_words
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.errors import ObserverError


class Paragraphs(QPlainTextEdit):
    """Enter begins a new paragraph, so it is Ctrl+Enter that ends the text."""

    ended = Signal()

    def __init__(self, name: str, hint: str = "") -> None:
        super().__init__(tabChangesFocus=True, placeholderText=hint)
        self.setAccessibleName(name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        with_ctrl = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if with_ctrl and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.ended.emit()
        else:
            super().keyPressEvent(event)


class LineForms:
    def __init__(self, parent: QWidget, review: Review, edited: Callable[[], object]) -> None:
        self._parent, self._review, self._editor, self._edited = parent, review, review.editor, edited

    def edit_text(self, row: int) -> None:
        line = self._review.reviewed.lines[row]
        field = QLineEdit(line.said.text)
        form = self._form("Edit text", "Save", row, field, lambda at: self._editor.set_text(at, field.text()))
        for rival in line.rivals:
            if rival.kind == "text":
                form.explain(rival_words(rival), "muted")
        form.open()

    def split(self, row: int) -> None:
        def split(at: int) -> None:
            self._editor.split(at, len(text[: field.cursorPosition()].split()))

        field = QLineEdit(text := self._review.reviewed.lines[row].said.text)
        field.textEdited.connect(field.undo)
        form = self._form("Split", "Split here", row, field, split)
        form.explain("Put the cursor where the second line begins, and press Enter.", "muted")
        form.open()
        breaks = [found.end() for found in re.finditer(r"[.?!,;] ", text)]
        field.setCursorPosition(breaks[0] if breaks else text.find(" ", len(text) // 2) + 1)

    def comment(self, row: int) -> None:
        def save(at: int) -> None:
            if not field.toPlainText().strip():
                raise ObserverError("Write a comment, or press Cancel.")
            self._editor.comment(at, field.toPlainText())

        field = Paragraphs("Comment")
        form = self._form("Comment", "Save", row, field, save)
        field.ended.connect(form.confirm.click)
        form.explain("Enter begins a new paragraph. Ctrl+Enter saves.", "muted")
        form.open()

    def row_of(self, said: Utterance) -> int:
        """A new analysis may have landed while a dialog stood open."""
        for place, line in enumerate(self._review.reviewed.lines):
            if (line.said.start, line.said.end, line.said.speaker) == (said.start, said.end, said.speaker):
                return place
        raise ObserverError("The session has just been analysed again. Press Cancel, and choose the line afresh.")

    def _form(self, title: str, verb: str, row: int, field: QWidget, work: Callable[[int], None]) -> Form:
        def act() -> None:
            work(self.row_of(said))
            self._edited()

        said, form = self._review.reviewed.lines[row].said, Form(self._parent, title, verb, act)
        form.setMinimumWidth(820)
        field.setAccessibleName(title)
        form.fields.addRow(field)
        return form
