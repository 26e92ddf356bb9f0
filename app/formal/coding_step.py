"""Code the sample by keyboard while listening."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QListView, QMenu

from mi_observer.app import theme
from mi_observer.app.formal.listening import Listening
from mi_observer.app.formal.sheet_list import SheetList
from mi_observer.app.formal.step import FormalStep
from mi_observer.app.manual.terms import explained
from mi_observer.app.review.line_forms import LineForms
from mi_observer.app.review.missed_line import MissedLine
from mi_observer.app.review.transport import Transport
from mi_observer.app.widgets import Notice, button, card, column, label, menu_button, row, scrolling
from mi_observer.observer_core.application.formal import Formal, key_name
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.dialogue import Unheard
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.schemes.miti_guide import MEANINGS

KEYS = dict(zip(MITI.keys, "1234567890-", strict=True))
_FIRST_OF_A_GROUP = ("Play or pause", "End the volley here, or let it go on", "Edit text", "Undo")
_ALL_CODED = "Every line has your code. Press Ctrl+Enter to go on to the ratings."


class CodingStep(FormalStep):
    def __init__(self, formal: Formal, notice: Notice, review: Review, transport: Transport) -> None:
        super().__init__(formal, notice)
        self._review, self._transport, self.lines = review, transport, SheetList()
        self.listening = Listening(self.lines, transport)
        self._forms, self._advancing = LineForms(self, review, self.edited.emit), False
        self.progress, self.menu = label(kind="title", wrap=True), QMenu(self)
        self.hint = label(kind="muted")
        self.counts = {code: label(kind="title") for code in MITI.names}
        keys = QGridLayout()
        keys.setVerticalSpacing(0)
        for place, (key, letter) in enumerate(KEYS.items()):
            work = partial(self._code, key)
            self._action(key_name(key), letter, work)
            code = button(f"{letter}   {key_name(key)}", partial(self._run, work), "link")
            code.setAccessibleName(f"{key_name(key)}, key {letter}")
            keys.addWidget(code, 2 * place, 0, Qt.AlignmentFlag.AlignLeft)
            keys.addWidget(meaning := label(MEANINGS[key], "muted", wrap=True), 2 * place + 1, 0, 1, 2)
            meaning.setContentsMargins(theme.scaled(20), 0, 0, 2)
            if key in self.counts:
                keys.addWidget(self.counts[key], 2 * place, 1, Qt.AlignmentFlag.AlignRight)
        for text, letters, command in self._commands():
            if text in _FIRST_OF_A_GROUP:
                self.menu.addSeparator()
            self.menu.addAction(self._action(text, letters, command))
        heading = row(self.progress, explained("Counted by volley", "muted"), grow=self.progress)
        side = scrolling(column(card(column(heading, keys, None))), "The codes and their keys")
        side.setMinimumWidth(theme.scaled(250))
        side.setMaximumWidth(theme.scaled(380))
        under = row(menu_button("All keys", self.menu, "key"), self.hint, None, self.listening.wait)
        body = row(self.lines, side)
        body.setStretch(0, 2)
        body.setStretch(1, 1)
        self.setLayout(column(body, under, grow=body))
        self.setFocusProxy(self.lines)
        self.lines.selectionModel().currentChanged.connect(self._line_chosen)
        self.lines.doubleClicked.connect(self.listening.hear_line)
        self.lines.play_wanted.connect(lambda stretch: transport.hear(stretch.start, stretch.end))
        self.lines.words_wanted.connect(lambda stretch: self._run(partial(self._add_line, stretch)))
        self.lines.customContextMenuRequested.connect(lambda at: self.menu.popup(self.lines.viewport().mapToGlobal(at)))

    def refresh(self) -> None:
        formal, coding = self.formal, self.formal.coding
        reviewed, me = coding.reviewed, coding.coder.id
        own = (thread[0] for thread in reviewed.threads for entry in thread if entry.author.id == me)
        self._advancing = True
        self.lines.show_sheet(
            reviewed,
            formal.sheet,
            [reviewed.row_at(comment.start) for comment in own],
            wordless=formal.session.facts.words_expired,
        )
        self._advancing = False
        self.lines.show_playing(self.lines.playing, "" if formal.session.sound.length else "No audio")
        self.listening.wait.setVisible(has_sound := formal.session.sound.length > 0)
        hints = ["Space plays", "H hears the line"] * has_sound + ["Enter accepts"] * (not formal.editor.blind)
        self.hint.setText(" · ".join([*hints, "V ends or joins a volley", "N comments"]))
        self.progress.setText(f"{coding.coded} of {coding.lines} lines coded")
        for code, count in formal.tally.items():
            self.counts[code].setText(str(count))

    def take_up(self) -> None:
        """At the first line that is left, with the sound cued to just after the last that was coded."""
        self.refresh()
        sheet = self.formal.sheet
        if left := next((line for line in sheet if line.to_code and not line.code), None):
            self._highlight(left.index)
            coded = [line.utterance.end for line in sheet if line.code and line.index < left.index]
            self._transport.rest_at(max(coded, default=sheet[0].utterance.start))

    def _commands(self) -> list[tuple[str, str, Callable[[], object]]]:
        editor, sound, forms, at = self.formal.editor, self.listening, self._forms, self._row
        return [
            ("Accept the model's code", "Return Enter", self._enter),
            ("Next line left to code", "U", lambda: self._move_on(only_left=True)),
            ("Play or pause", "Space", self._transport.toggle),
            ("Hear this line", "H", sound.hear_line),
            ("Back five seconds", "Left", partial(sound.skip, -5)),
            ("On five seconds", "Right", partial(sound.skip, 5)),
            ("Slower", ",", partial(sound.change_speed, -1)),
            ("Faster", ".", partial(sound.change_speed, 1)),
            ("End the volley here, or let it go on", "V", lambda: self.formal.toggle_volley(at())),
            ("Comment", "N", lambda: forms.comment(at())),
            ("Not MI: leave it out", "X", lambda: editor.set_not_mi([at()], not self.lines.sheet[at()].left_out)),
            ("Edit text", "E", lambda: forms.edit_text(at())),
            ("Split", "S", lambda: forms.split(at())),
            ("Merge with next", "M", lambda: editor.merge_with_next(at())),
            ("Therapist said this", "T", lambda: editor.set_role([at()], "therapist")),
            ("Client said this", "C", lambda: editor.set_role([at()], "client")),
            ("Someone else said this", "O", lambda: editor.set_role([at()], "other")),
            ("Add a missed line", "I", self._add_line),
            ("Undo", "Ctrl+Z", partial(self._reverse, editor.undo)),
            ("Redo", "Ctrl+Shift+Z Ctrl+Y", partial(self._reverse, editor.redo)),
        ]

    def _action(self, text: str, letters: str, work: Callable[[], object]) -> QAction:
        action = QAction(text, self, shortcutVisibleInContextMenu=True)
        action.setShortcuts([QKeySequence(each) for each in letters.split()])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.setAutoRepeat(False)  # a key held a moment too long would code the next lines too
        action.triggered.connect(lambda: self._run(work))
        self.lines.addAction(action)
        return action

    def _run(self, work: Callable[[], object]) -> None:
        self.lines.setFocus()
        self.attempt(work)

    def _row(self) -> int:
        if self.lines.stretch:
            raise ObserverError("This speech was not understood, so there is no line. Press Enter to add its words.")
        return self.formal.line_to_change(self.lines.row).index

    def _code(self, key: str) -> None:
        self.formal.code([self._row()], key)
        self._move_on()

    def _enter(self) -> None:
        if self.lines.stretch:
            self._add_line(self.lines.stretch)
        else:
            self.formal.confirm(self._row())
            self._move_on()

    def _move_on(self, *, only_left: bool = False) -> None:
        """To the clinician's next line. After the last, to any that was skipped."""
        self.refresh()
        here, lines = self.lines.current, [line for line in self.formal.sheet if line.to_code]
        left = [line for line in lines if not line.code]
        later = (line for line in (left if only_left else lines) if not here or line.utterance.start > here.start)
        if following := next(later, left[0] if left else None):
            self._highlight(following.index)
        if not left:
            self.notice.say(_ALL_CODED)
        self.listening.go_on()

    def _reverse(self, work: Callable[[], object]) -> None:
        """The highlight goes to the line that changed, so that a slip is put right with two keys."""
        self.formal.need_under_way()
        before = {line.utterance.start: line.code for line in self.formal.sheet}
        work()
        self.refresh()
        if changed := [line for line in self.formal.sheet if before.get(line.utterance.start) != line.code]:
            self._highlight(changed[0].index)

    def _highlight(self, row: int) -> None:
        self._advancing = True
        self.lines.go_to(row)
        self._advancing = False
        self.lines.scrollTo(self.lines.currentIndex(), QListView.ScrollHint.PositionAtCenter)

    def _line_chosen(self) -> None:
        if not self._advancing:
            self.listening.rest_at_highlight()

    def _add_line(self, chosen: Unheard | None = None) -> None:
        def added(row: int) -> None:
            self.edited.emit()
            if row in self.lines.sheet:
                self._highlight(row)

        self.formal.need_under_way()
        MissedLine(self, self._review, self._review.stretch_to_fill(chosen), self._transport.hear, added).open()
