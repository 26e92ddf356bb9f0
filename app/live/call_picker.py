"""Hear a video or phone call as well as the microphone, and see its level."""

from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from mi_observer.app import theme
from mi_observer.app.widgets import Meter, choice, fill, row
from mi_observer.observer_core.application.microphones import MicrophoneChoice

_USUAL = {"The computer's usual output": MicrophoneChoice.USUAL_OUTPUT}


class CallPicker(QWidget):
    def __init__(self, microphones: MicrophoneChoice) -> None:
        super().__init__()
        self.wanted, self.meter = QCheckBox("Call"), Meter("Call's sound level")
        self.wanted.setToolTip("For a video or phone call on this computer: record the other person as it plays them")
        self.choices = choice("Output that the call plays through", _USUAL)
        self.choices.setFixedWidth(theme.scaled(210))
        self._microphones = microphones
        self._listed: dict[str, str] = {}
        self.wanted.toggled.connect(self.listen)
        self.choices.activated.connect(self.listen)
        self.setLayout(row(self.wanted, self.choices, self.meter))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.listen()

    def show_state(self, *, recording: bool) -> None:
        """A recording cannot gain or lose its second track, but the track's source can change."""
        self.wanted.setEnabled(not recording)
        call = microphone.call if (microphone := self._microphones.microphone) else None
        self.meter.show_level(call.level if call else 0.0)
        if call and not call.outputs.items() <= self._listed.items():
            self._listed |= call.outputs  # one that is unplugged stays, since it may be the chosen one
            fill(self.choices, _USUAL | {name: output for output, name in self._listed.items()})

    def listen(self) -> None:
        wanted = self.wanted.isChecked()
        self.choices.setVisible(wanted)
        self.meter.setVisible(wanted)
        if microphone := self._microphones.microphone:
            microphone.hear_call(self.choices.currentData() if wanted else None)
