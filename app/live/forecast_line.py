"""What therapists tend to do next. Until it is switched on, it asks nothing of the engine."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from mi_observer.app.widgets import column, label
from mi_observer.app.wording import forecast_words
from mi_observer.observer_core.application.live_workspace import LiveWorkspace
from mi_observer.observer_core.coding.opinions import Forecast, lines_in_context
from mi_observer.observer_core.dialogue import Utterance

_NOT_ADVICE = "This is what happened in recorded sessions, good and poor. It is not advice."


class ForecastLine(QWidget):
    def __init__(self, workspace: LiveWorkspace, target: Callable[[], str]) -> None:
        super().__init__()
        self.wanted, self.text = QCheckBox("Show what therapists tend to do next"), label(wrap=True)
        self._caution = label(_NOT_ADVICE, "muted", wrap=True)
        self._questions = workspace.questions(self.text.setText, target)
        self._utterances: Sequence[Utterance] = ()
        self._row = -1
        self._asked: int | None = None  # a hash, so that no words outlast a lock
        lines = column(self.wanted, self.text, self._caution)
        lines.setSpacing(2)
        self.setLayout(lines)
        self.wanted.toggled.connect(self._switched)
        self._switched(False)

    def follow(self, utterances: Sequence[Utterance], row: int) -> None:
        """The forecast is for what comes after that row."""
        self._utterances, self._row = utterances, min(row, len(utterances) - 1)
        self._ask()

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def hideEvent(self, event: QHideEvent) -> None:
        self._questions.withdraw()
        self._asked = None

    def _switched(self, on: bool) -> None:
        self._questions.withdraw()
        self._asked = None
        self.text.setText("Waiting for the model…")
        self.text.setVisible(on)
        self._caution.setVisible(on)
        self._ask()

    def _ask(self) -> None:
        if not self.wanted.isChecked():
            return
        lines = lines_in_context(self._utterances, self._row)
        said = hash(tuple((line.role, line.text) for line in lines))
        if said == self._asked or not self.isVisible():
            return
        self._asked = said
        if lines:
            self.text.setEnabled(False)  # the last forecast stays, greyed, so that nothing jumps
            self._questions.forecast(lines, self._show)
        else:
            self._questions.withdraw()
            self.text.setText("There are no words to go on yet.")

    def _show(self, forecast: Forecast) -> None:
        self.text.setEnabled(True)
        self.text.setText(f"Therapists tend to go on with: {forecast_words(forecast)}")
