"""What therapists tend to do next. Until it is switched on, it asks nothing of the engine."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from mi_observer.app.asker import Asker
from mi_observer.app.widgets import column, label
from mi_observer.app.wording import forecast_words
from mi_observer.observer_core.coding.opinions import lines_in_context
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.engine.jobs import OneRequest
from mi_observer.observer_core.engine.messages import ForecastAfter, Update

_NOT_ADVICE = "This is what happened in recorded sessions, good and poor. It is not advice."
_CANNOT = "This coder was trained without a forecast, so it cannot say."


class ForecastLine(QWidget):
    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self.wanted, self.text = QCheckBox("Show what therapists tend to do next"), label(wrap=True)
        self._caution = label(_NOT_ADVICE, "muted", wrap=True)
        self._asker = Asker(self, engine)
        self._utterances: Sequence[Utterance] = ()
        self._row = -1
        self._asked: int | None = None  # a hash, so that no words outlast a lock
        lines = column(self.wanted, self.text, self._caution)
        lines.setSpacing(2)
        self.setLayout(lines)
        self.wanted.toggled.connect(self._switched)
        self._asker.answered.connect(self._show)
        self._asker.failed.connect(self.text.setText)
        self._switched(False)

    def follow(self, utterances: Sequence[Utterance], row: int) -> None:
        """The forecast is for what comes after that row."""
        self._utterances, self._row = utterances, min(row, len(utterances) - 1)
        self._ask()

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def _switched(self, on: bool) -> None:
        self._asker.withdraw()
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
            self._asker.ask(partial(OneRequest, ForecastAfter(tuple(lines))))
        else:
            self._asker.withdraw()
            self.text.setText("There are no words to go on yet.")

    def _show(self, update: Update) -> None:
        forecast = update.forecast
        self.text.setEnabled(True)
        self.text.setText(f"Therapists tend to go on with: {forecast_words(forecast)}" if forecast else _CANNOT)
