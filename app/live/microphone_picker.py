"""Choose a microphone and see its level."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from mi_observer.app.widgets import Meter, label, row
from mi_observer.observer_core.audio.devices import input_devices
from mi_observer.observer_core.audio.microphone import Microphone
from mi_observer.observer_core.errors import ObserverError

_LOOK_AGAIN = "Look for microphones again"


class MicrophonePicker(QWidget):
    failed = Signal(str)
    changed = Signal(object)  # the microphone, or None

    def __init__(self) -> None:
        super().__init__()
        self.microphone: Microphone | None = None
        self.choices, self.meter = QComboBox(), Meter("Microphone's sound level")
        self.choices.setAccessibleName("Microphone")
        self.choices.setPlaceholderText("None found")
        self.choices.setFixedWidth(190)
        self.choices.textActivated.connect(lambda name: self.open(None if name == _LOOK_AGAIN else name))
        self.setLayout(row(label("Microphone"), self.choices, self.meter))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def open(self, name: str | None = None) -> Microphone | None:
        """With no name, the system's default."""
        self.release()
        self.choices.clear()
        try:
            self.choices.addItems([device.name for device in input_devices(rescan=True)])
            self.microphone = Microphone(name)
        except ObserverError as error:
            self.failed.emit(str(error))
        self.choices.addItem(_LOOK_AGAIN)
        self.choices.setCurrentIndex(self.choices.findText(self.microphone.name or "") if self.microphone else -1)
        self.changed.emit(self.microphone)
        return self.microphone

    def release(self) -> None:
        if self.microphone:
            self.microphone.close()
            self.microphone = None
            self.changed.emit(None)
