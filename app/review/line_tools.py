"""Everything that can be done to a line, each with one key. The bar under the transcript shows the keys."""

import re
from collections.abc import Callable
from functools import partial
from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QWidget

from mi_observer.app.form import Form, ask
from mi_observer.app.review.missed_line import MissedLine
from mi_observer.app.review.transcript import TranscriptList, rival_words
from mi_observer.app.review.transport import Transport
from mi_observer.app.widgets import Notice, button, column, row
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.codes import Code
from mi_observer.observer_core.dialogue import Unheard, Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.schemes.scheme import Behaviour

_IN_THE_TRANSCRIPT = Qt.ShortcutContext.WidgetShortcut
_ON_THE_BAR = ("Confirm", "Edit text", "Split", "Merge with next", "Comment", "Pin", "Add a missed line")
_NO_LINE = "This speech was not understood, so there is no line to change. Press Enter to add its words."


class LineTools(QWidget):
    edited = Signal()

    def __init__(self, review: Review, transcript: TranscriptList, transport: Transport, notice: Notice) -> None:
        super().__init__()
        self._review, self._editor, self._notice = review, review.editor, notice
        self._transcript, self._transport = transcript, transport
        self.code_buttons = [self._key_button("", self._on_a_line(partial(self._code, place))) for place in range(9)]
        # The keys work only in the transcript, so that they never take a letter from someone who is typing.
        for place in range(9):
            press = partial(self._run, self._on_a_line(partial(self._code, place)))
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
        self.setLayout(column(codes, None, others))
        self.setFixedHeight(self.sizeHint().height())
        transcript.words_wanted.connect(lambda stretch: self._run(partial(self._add_line, stretch)))
        transcript.selectionModel().currentChanged.connect(self.show_keys)

    def _commands(self) -> list[tuple[str, str, Callable[[], object]]]:
        editor, lines = self._editor, self._transcript
        on_a_line: list[tuple[str, str, Callable[[], object]]] = [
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
        ]
        return [
            ("Play or pause", "Space", self._transport.toggle),
            ("Hear this line", "H", self.hear),
            (
                "Confirm",
                "Enter Return",
                self._enter,
            ),
            *((text, key, self._on_a_line(work)) for text, key, work in on_a_line),
            ("Add a missed line", "I", self._add_line),
            ("Undo", "Ctrl+Z", editor.undo),
            ("Redo", "Ctrl+Shift+Z Ctrl+Y", editor.redo),
        ]

    def show_keys(self) -> None:
        keys = self._keys()
        for place, each in enumerate(self.code_buttons):
            each.setVisible(place < len(keys))
            if place < len(keys):
                each.setText(f"{place + 1}  {keys[place].button}")
                each.setToolTip("Greetings and housekeeping" if keys[place].substantive is False else keys[place].name)
                each.setAccessibleName(f"{each.toolTip()}, key {place + 1}")

    def hear(self) -> None:
        """A line plays on into the next. A stretch that was not understood is played alone."""
        if shown := self._transcript.current:
            self._transport.hear(shown.start, shown.end if self._transcript.stretch else None)

    def _keys(self) -> list[Behaviour]:
        lines, current = self._transcript.lines.utterances, self._transcript.row
        return MISC.offered(lines[current].role) if 0 <= current < len(lines) else []

    def _key_button(self, text: str, work: Callable[[], object]) -> QPushButton:
        made = button(text, partial(self._run, work), "key")
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return made

    def _triggered(self, work: Callable[[], object], _checked: bool = False) -> None:
        self._run(work)

    def _run(self, work: Callable[[], object]) -> None:
        with self._notice.catching():
            work()
            self.edited.emit()
        self._transcript.setFocus()

    def _on_a_line(self, work: Callable[[], object]) -> Callable[[], None]:
        def checked() -> None:
            if self._transcript.row >= 0:
                work()
            elif self._transcript.stretch:
                raise ObserverError(_NO_LINE)

        return checked

    def _enter(self) -> None:
        if self._transcript.stretch:
            self._add_line(self._transcript.stretch)
        elif self._transcript.row >= 0:
            self._confirm()

    def _add_line(self, chosen: Unheard | None = None) -> None:
        def added(row: int) -> None:
            self.edited.emit()
            self._transcript.go_to(row)

        stretch = self._review.stretch_to_fill(chosen)
        MissedLine(self, self._review, stretch, self._transport.hear, added).open()

    def _code(self, place: int) -> None:
        if place >= len(self._keys()):
            raise ObserverError("That key has no code for this speaker. The bar under the transcript shows the keys.")
        chosen = self._keys()[place]
        self._editor.set_code(self._transcript.rows, cast(Code, chosen.code), chosen.substantive)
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
        plan = self._editor.erasure(self._transcript.rows)
        if plan.sound != plan.reach and self._review.session.sound.length:
            text += (
                f"\n\nAll the sound from {clock(plan.sound[0])} to {clock(plan.sound[1])} goes, "
                "since just when these words were said is not known. The other lines keep their words."
            )
        ask(self, "Erase this passage?", text, "Erase", erase)
