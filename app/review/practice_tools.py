"""Ways to learn from a line that change nothing: why its code, another try at it, and what tends to follow it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from mi_observer.app.form import Form
from mi_observer.app.live.forecast_line import ForecastLine
from mi_observer.app.review.say_again import SayAgain
from mi_observer.app.review.transcript import TranscriptList
from mi_observer.app.review.transport import Transport
from mi_observer.app.review.why import Why
from mi_observer.app.widgets import Notice, button, column, row
from mi_observer.observer_core.application.retake import Retake
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.coding.opinions import lines_in_context
from mi_observer.observer_core.errors import ObserverError


class PracticeTools(QWidget):
    def __init__(self, review: Review, transcript: TranscriptList, transport: Transport, notice: Notice) -> None:
        super().__init__()
        self._review, self._notice = review, notice
        self._transcript, self._transport = transcript, transport
        self.forecast, keys = ForecastLine(review.workspace), []
        for text, key, dialog in [("Why this code?", "W", self._why), ("Say it again", "R", self._say_again)]:
            action = QAction(text, self, shortcut=QKeySequence(key), shortcutVisibleInContextMenu=True)
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(partial(self._open, dialog))
            transcript.addAction(action)
            keys.append(button(f"{key}  {text}", action.trigger, "key"))
            keys[-1].setFocusPolicy(Qt.FocusPolicy.TabFocus)
        line = row(*keys, self.forecast.wanted, None)
        line.setSpacing(4)
        line.insertSpacing(len(keys), 10)
        self.setLayout(column(line, self.forecast))
        transcript.selectionModel().currentChanged.connect(self._follow)
        transport.moved.connect(self._follow, Qt.ConnectionType.QueuedConnection)  # after the transcript has moved

    def refresh(self) -> None:
        """All three would give the model's view away to someone who is coding blind."""
        self.setVisible(not (self._review.editor.blind or self._review.session.facts.words_expired))
        self._follow()

    def shut_down(self) -> None:
        for dialog in self.findChildren(Form):
            dialog.reject()

    def _follow(self) -> None:
        row = self._transcript.playing if isinstance(self._transcript.playing, int) else self._transcript.row
        self.forecast.follow(self._transcript.lines.utterances, row)

    def _open(self, dialog_for: Callable[[int], Form], _checked: bool = False) -> None:
        if self.isVisible() and 0 <= self._transcript.row < len(self._transcript.lines.utterances):
            with self._notice.catching():
                dialog_for(self._transcript.row).open()

    def _why(self, chosen: int) -> Form:
        lines = self._transcript.lines.utterances
        if lines[chosen].role == "other":
            raise ObserverError("Only the therapist's and the client's lines are coded. Choose one of theirs.")
        return Why(self, self._review.workspace, lines_in_context(lines, chosen))

    def _say_again(self, chosen: int) -> Form:
        lines = self._transcript.lines.utterances
        return SayAgain(self, self._review.workspace, Retake(self._review, lines, chosen))
