"""Choose a microphone and see its level."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from mi_observer.app import theme
from mi_observer.app.widgets import Meter, label, row
from mi_observer.observer_core.application.microphones import MicrophoneChoice
from mi_observer.observer_core.errors import ObserverError

if TYPE_CHECKING:
    from mi_observer.observer_core.audio.microphone import Microphone

_LOOK_AGAIN = "Look for microphones again"


class MicrophonePicker(QWidget):
    failed = Signal(str)
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.choice = MicrophoneChoice()
        self.choices, self.meter = QComboBox(), Meter("Microphone's sound level")
        self.choices.setAccessibleName("Microphone")
        self.choices.setPlaceholderText("Not in use")
        self.choices.setFixedWidth(theme.scaled(190))
        self.choices.textActivated.connect(lambda name: self.open(None if name == _LOOK_AGAIN else name))
        self.setLayout(row(label("Microphone"), self.choices, self.meter))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    @property
    def microphone(self) -> "Microphone | None":
        return self.choice.microphone

    def open(self, name: str | None = None) -> "Microphone | None":
        try:
            self.choice.open(name)
        except ObserverError as error:
            self.failed.emit(str(error))
        self.choices.clear()
        self.choices.setPlaceholderText("Choose one" if self.choice.names else "None found")
        self.choices.addItems([*self.choice.names, _LOOK_AGAIN])
        self.choices.setCurrentIndex(self.choices.findText(self.microphone.name or "") if self.microphone else -1)
        self.changed.emit()
        return self.microphone

    def release(self) -> None:
        if self.microphone:
            self.choice.release()
            self.changed.emit()
