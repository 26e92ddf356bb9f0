"""Everything that can be done to the highlighted line, each with one key. A menu lists them all."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from mi_observer.app.form import ask
from mi_observer.app.manual.terms import meaning
from mi_observer.app.review.line_forms import LineForms
from mi_observer.app.review.missed_line import MissedLine
from mi_observer.app.review.transcript import TranscriptList
from mi_observer.app.review.transport import Transport
from mi_observer.app.widgets import Notice, button, row
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.dialogue import Unheard
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.schemes.scheme import Behaviour

_IN_THE_TRANSCRIPT = Qt.ShortcutContext.WidgetShortcut
_FIRST_OF_A_GROUP = ("Play or pause", "Comment", "Therapist said this", "Edit text", "Undo")
_CODE_KEYS = "1234567890-"
_NO_LINE = "This speech was not understood, so there is no line to change. Press Enter to add its words."


class LineTools(QWidget):
    """As a widget it is the bar of codes, which shows only while someone is checking or coding."""

    edited = Signal()

    def __init__(self, review: Review, transcript: TranscriptList, transport: Transport, notice: Notice) -> None:
        super().__init__()
        self._review, self._editor, self._notice = review, review.editor, notice
        self._transcript, self._transport = transcript, transport
        self._forms = LineForms(self, review, self.edited.emit)
        self.line_after: Callable[[int], int | None] = lambda _: None  # if not the next in the transcript
        self.menu = QMenu(self)
        coding = [self._on_a_line(partial(self._code, place)) for place in range(len(_CODE_KEYS))]
        self.code_buttons = [self._key_button("", work) for work in coding]
        self._code_actions = [self._action("", _CODE_KEYS[place], work) for place, work in enumerate(coding)]
        self._codes_menu = QMenu("Change the code", self)
        self.menu.addMenu(self._codes_menu)
        for text, keys, work in self._commands():
            if text in _FIRST_OF_A_GROUP:
                self.menu.addSeparator()
            self.menu.addAction(self._action(text, keys, work))
        self.confirm_button = self._key_button("Enter  Confirm", self._enter)
        self.setLayout(bar := row(self.confirm_button, *self.code_buttons, None))
        bar.setSpacing(4)
        transcript.words_wanted.connect(lambda stretch: self._run(partial(self._add_line, stretch)))
        transcript.selectionModel().currentChanged.connect(self.show_keys)
        transcript.customContextMenuRequested.connect(lambda at: self.menu.popup(transcript.viewport().mapToGlobal(at)))

    def _action(self, text: str, keys: str, work: Callable[[], object]) -> QAction:
        """Its keys work only in the transcript, so that they never take a letter from someone who is typing."""
        action = QAction(text, self, shortcutVisibleInContextMenu=True)
        action.setShortcuts([QKeySequence(each) for each in keys.split()])
        action.setShortcutContext(_IN_THE_TRANSCRIPT)
        action.triggered.connect(partial(self._triggered, work))
        self._transcript.addAction(action)
        return action

    def _commands(self) -> list[tuple[str, str, Callable[[], object]]]:
        editor, lines = self._editor, self._transcript
        on_a_line: list[tuple[str, str, Callable[[], object]]] = [
            ("Comment", "N", lambda: self._forms.comment(lines.row)),
            ("Pin", "P", lambda: editor.toggle_pin(lines.row)),
            ("Therapist said this", "T", lambda: editor.set_role(lines.rows, "therapist")),
            ("Client said this", "C", lambda: editor.set_role(lines.rows, "client")),
            ("Someone else said this", "O", lambda: editor.set_role(lines.rows, "other")),
            ("Not MI: leave out of the scores", "X", lambda: editor.toggle_not_mi(lines.rows)),
            ("Change talk about something else", "A", self._off_target),
            ("Edit text", "E", lambda: self._forms.edit_text(lines.row)),
            ("Split", "S", lambda: self._forms.split(lines.row)),
            ("Merge with next", "M", lambda: editor.merge_with_next(lines.row)),
            ("Erase, sound and words…", "Del", self._erase),
        ]
        return [
            ("Confirm the code", "Return Enter", self._enter),
            ("Play or pause", "Space", self._transport.toggle),
            ("Hear this line", "H", self.hear),
            *((text, key, self._on_a_line(work)) for text, key, work in on_a_line),
            ("Add a missed line", "I", self._add_line),
            ("Undo", "Ctrl+Z", editor.undo),
            ("Redo", "Ctrl+Shift+Z Ctrl+Y", editor.redo),
        ]

    def show_keys(self) -> None:
        keys = list(self._keys().values())
        self.confirm_button.setVisible(not self._editor.blind)
        for place, (each, action) in enumerate(zip(self.code_buttons, self._code_actions, strict=True)):
            each.setVisible(place < len(keys))
            if place < len(keys):
                each.setText(f"{_CODE_KEYS[place]}  {keys[place].button}")
                each.setToolTip(meaning(keys[place].name))
                each.setAccessibleName(f"{keys[place].name}, key {_CODE_KEYS[place]}")
                action.setText(keys[place].name)
        self._codes_menu.clear()
        self._codes_menu.addActions(self._code_actions[: len(keys)])

    def hear(self) -> None:
        """A line plays on into the next. A stretch that was not understood is played alone."""
        if shown := self._transcript.current:
            self._transport.hear(shown.start, shown.end if self._transcript.stretch else None)

    def _keys(self) -> dict[str, Behaviour]:
        lines, current = self._transcript.lines.utterances, self._transcript.row
        return self._transcript.scheme.keys_offered(lines[current].role) if 0 <= current < len(lines) else {}

    def _key_button(self, text: str, work: Callable[[], object]) -> QPushButton:
        made = button(text, partial(self._run, work), "key")
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return made

    def _triggered(self, work: Callable[[], object], _checked: bool = False) -> None:
        self._run(work)

    def _run(self, work: Callable[[], object]) -> None:
        self._transcript.scrollTo(self._transcript.currentIndex())  # nothing is changed out of sight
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
            raise ObserverError("That key has no code for this speaker. The menu under the transcript lists the keys.")
        scheme = self._transcript.scheme.for_role(self._transcript.lines.utterances[self._transcript.row].role)
        self._editor.set_key(self._transcript.rows, scheme, list(self._keys())[place])
        if overruled := self._editor.overruled(self._transcript.rows):
            self._notice.say(overruled)
        self._move_on()

    def _confirm(self) -> None:
        self._need_sight()
        self._editor.confirm(self._transcript.rows, self._transcript.scheme)
        self._move_on()

    def _move_on(self) -> None:
        last = self._transcript.rows[-1]
        following = self.line_after(last)
        self._transcript.go_to(last + 1 if following is None else following)
        if following is not None and self._transport.player.playing:
            self.hear()

    def _off_target(self) -> None:
        self._need_sight()
        self._editor.toggle_off_target(self._transcript.row)

    def _need_sight(self) -> None:
        if self._editor.blind:
            raise ObserverError("You are coding blind, so there is no code to go by. Choose one with the number keys.")

    def _erase(self) -> None:
        def erase() -> None:
            self._review.erase([self._forms.row_of(said) for said in chosen])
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
