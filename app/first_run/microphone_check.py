"""Speak, and see the meter move. The microphone is open only while this is on show, and nothing is kept."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from mi_observer.app.live.microphone_picker import MicrophonePicker
from mi_observer.app.widgets import column, label, row
from mi_observer.app.workspace_link import WorkspaceLink

_HOW = "Say a few words from where you sit, then from the client's chair. The bar should move. Nothing is recorded."
_WHICH = "Sessions start with this computer's usual microphone. You can choose another at the foot of the Live page."
_SPEECH = 0.03  # a peak above a quiet room's


class MicrophoneCheck(QWidget):
    def __init__(self, link: WorkspaceLink) -> None:
        super().__init__()
        self._link = link
        self._heard = False
        self.picker, self.verdict = MicrophonePicker(), label(kind="title", wrap=True)
        self.picker.choices.setFixedWidth(260)
        self.picker.meter.setFixedWidth(300)
        page = column(label(_HOW, wrap=True), row(self.picker, None), self.verdict, label(_WHICH, "muted", wrap=True))
        page.setSpacing(18)
        self.setLayout(page)
        self._ticker = QTimer(self, interval=80)
        self._ticker.timeout.connect(self._follow)
        self.picker.failed.connect(self.verdict.setText)
        self.picker.changed.connect(self._start_over)

    def showEvent(self, event: QShowEvent) -> None:
        self._ticker.start()
        QTimer.singleShot(0, self, self._listen)  # by then the live view has let go of it

    def hideEvent(self, event: QHideEvent) -> None:
        self._ticker.stop()
        self.picker.release()

    def _listen(self) -> None:
        self.picker.setEnabled(not self._link.workspace.stage.recording_now)
        if self._link.workspace.stage.recording_now:
            self.verdict.setText("A session is being recorded, so the microphone is in use.")
        elif self._ticker.isActive():
            self.picker.open()

    def _start_over(self) -> None:
        self._heard = False
        self.picker.meter.show_level(0)

    def _follow(self) -> None:
        if microphone := self.picker.microphone:
            self._heard |= microphone.level > _SPEECH
            self.picker.meter.show_level(microphone.level)
            self.verdict.setText(microphone.problem or ("✓ The microphone hears you." if self._heard else "Listening…"))
