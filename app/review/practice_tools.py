"""Ways to learn from a line that change nothing: why its code, another try at it, and what tends to follow it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from mi_observer.app.form import Form
from mi_observer.app.live.forecast_line import ForecastLine
from mi_observer.app.review.say_again import SayAgain
from mi_observer.app.review.transcript import TranscriptList
from mi_observer.app.review.transport import Transport
from mi_observer.app.review.why import Why
from mi_observer.app.widgets import Notice, button, column
from mi_observer.observer_core.application.retake import Retake
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.coding.opinions import lines_in_context
from mi_observer.observer_core.errors import ObserverError


class PracticeTools(QWidget):
    """As a widget it is the forecast. The view places its buttons, and lists its actions in a menu."""

    def __init__(self, review: Review, transcript: TranscriptList, transport: Transport, notice: Notice) -> None:
        super().__init__()
        self._review, self._notice = review, notice
        self._transcript, self._transport = transcript, transport
        self.forecast, self.buttons = ForecastLine(review.workspace, lambda: review.session.analysis.target), []
        for text, key, work in [("Why this code?", "W", self.why), ("Try it again", "R", self.say_again)]:
            action = QAction(text, self, shortcut=QKeySequence(key), shortcutVisibleInContextMenu=True)
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(lambda _=False, work=work: work(transcript.row))
            transcript.addAction(action)
            self.addAction(action)
            self.buttons.append(button(text, action.trigger, "key"))
            self.buttons[-1].setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.buttons[-1].setToolTip(f"For the highlighted line. Key: {key}")
        self.addAction(forecasting := QAction(self.forecast.wanted.text(), self, checkable=True))
        forecasting.toggled.connect(self.forecast.wanted.setChecked)
        self.forecast.wanted.hide()
        self.setLayout(column(self.forecast))
        transcript.selectionModel().currentChanged.connect(self._follow)
        transport.moved.connect(self._follow, Qt.ConnectionType.QueuedConnection)  # after the transcript has moved

    def refresh(self) -> None:
        """All three would give the model's view away to someone who is coding blind."""
        parts: list[QWidget | QAction] = [self, *self.buttons, *self.actions()]
        for part in parts:
            part.setVisible(self._offered)
        self._follow()

    def why(self, row: int) -> None:
        self._open(self._why, row)

    def say_again(self, row: int) -> None:
        """The therapist's turn that holds the row, or else the next."""
        self._open(self._say_again, row)

    def shut_down(self) -> None:
        for dialog in self.findChildren(Form):
            dialog.reject()

    def _follow(self) -> None:
        row = self._transcript.playing if isinstance(self._transcript.playing, int) else self._transcript.row
        self.forecast.follow(self._transcript.lines.utterances, row)

    @property
    def _offered(self) -> bool:
        return not (self._review.editor.blind or self._review.session.facts.words_expired)

    def _open(self, dialog_for: Callable[[int], Form], row: int) -> None:
        if self._offered and 0 <= row < len(self._transcript.lines.utterances):
            self._transcript.go_to(row)
            with self._notice.catching():
                dialog_for(row).open()

    def _why(self, chosen: int) -> Form:
        lines = self._transcript.lines.utterances
        if lines[chosen].role == "other":
            raise ObserverError("Only the therapist's and the client's lines are coded. Choose one of theirs.")
        return Why(self, self._review, lines_in_context(lines, chosen))

    def _say_again(self, chosen: int) -> Form:
        lines = self._transcript.lines.utterances
        return SayAgain(self, self._review.workspace, Retake(self._review, lines, chosen))
