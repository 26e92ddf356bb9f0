"""Record ten seconds of the user's own voice, or remove them. It needs an unlocked library, and fits on any page."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from mi_observer.app.live.microphone_picker import MicrophonePicker
from mi_observer.app.widgets import Notice, button, column, label, row
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.preferences import Preferences

if TYPE_CHECKING:
    from mi_observer.observer_core.audio.recording import Recording

_WHY = (
    "Optional. Ten seconds of your voice help to tell you from the client from the first line. "
    "They stay in your encrypted library, and are never handed over."
)
_READ = (
    "Alone, and in your usual voice, read this aloud until the bar is full:\n\n"
    "“Thanks for coming in today. I’d like to hear how the week has gone, what has been on your mind, and what you "
    "would like to be different. We can take it at your pace, and you decide where we begin.”"
)


class Enrolment(QWidget):
    changed = Signal()

    def __init__(self, link: WorkspaceLink) -> None:
        super().__init__()
        self._workspace = link.workspace
        self._recording: Recording | None = None
        self.text, self.state, self.notice = label(wrap=True), label(), Notice()
        self.picker, self.progress = (
            MicrophonePicker(),
            QProgressBar(maximum=Preferences.VOICE_LENGTH, textVisible=False),
        )
        self.progress.setAccessibleName("How much of the ten seconds is recorded")
        self.record_button, self.cancel_button = button("", self._record), button("Cancel", self._end)
        self.remove_button = button("Remove", self._remove, "danger")
        buttons = row(self.state, self.picker, None, self.remove_button, self.record_button, self.cancel_button)
        page = column(label(_WHY, "muted", wrap=True), self.text, self.progress, self.notice, buttons)
        page.setSpacing(12)
        self.setLayout(page)
        self.text.setText(_READ)
        self._ticker = QTimer(self, interval=80)
        self._ticker.timeout.connect(self._follow)
        self.picker.failed.connect(self.notice.say)
        self.picker.changed.connect(self._start_over)
        self._show_state()

    def hideEvent(self, event: QHideEvent) -> None:
        self._end()

    def _record(self) -> None:
        if self._workspace.stage.recording_now:
            self.notice.say("A session is being recorded. Record your voice when it has ended.")
        else:
            self.notice.say(None)
            self.picker.open()

    def _start_over(self) -> None:
        self._recording = self.picker.choice.take()
        self._ticker.stop()
        if self._recording:
            self._ticker.start()
        self._show_state()

    def _follow(self) -> None:
        microphone, recording = self.picker.microphone, self._recording
        assert microphone and recording
        self.picker.meter.show_level(microphone.level)
        self.progress.setValue(min(recording.length, Preferences.VOICE_LENGTH))
        if cause := microphone.cause:
            self._end()
            self.notice.say(f"{cause} Nothing was saved. Check it, and try again.")
        elif recording.length >= Preferences.VOICE_LENGTH:
            self._end()
            with self.notice.catching():
                self._workspace.preferences.enrol_voice(recording.read(0, Preferences.VOICE_LENGTH))
                self._note_change()

    def _end(self) -> None:
        self.picker.release()

    def _remove(self) -> None:
        with self.notice.catching():
            self._workspace.preferences.forget_voice()
            self._note_change()

    def _note_change(self) -> None:
        self._show_state()
        self.changed.emit()

    def _show_state(self) -> None:
        listening, saved = self._recording is not None, bool(self._workspace.preferences.settings.voice)
        for widget in (self.text, self.progress, self.picker, self.cancel_button):
            widget.setVisible(listening)
        self.state.setText("Your voice is saved." if saved else "No sample is saved.")
        self.state.setVisible(not listening)
        self.record_button.setText("Record again" if saved else "Record my voice")
        self.record_button.setVisible(not listening)
        self.remove_button.setVisible(saved and not listening)
