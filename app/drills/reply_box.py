"""Type or speak a reply, and have it checked. Its sound is never saved."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from mi_observer.app.live.microphone_picker import MicrophonePicker
from mi_observer.app.widgets import button, column, label, row
from mi_observer.observer_core.application.live_workspace import LiveWorkspace
from mi_observer.observer_core.application.replies import Replies
from mi_observer.observer_core.drills.feedback import Feedback
from mi_observer.observer_core.drills.judge import Exercise

if TYPE_CHECKING:
    from mi_observer.observer_core.audio.recording import Recording

_MOST_LETTERS = 1500


class ReplyBox(QWidget):
    answered = Signal(str, object)  # the reply, and its `Feedback`
    listening = Signal()
    repeated = Signal()  # Enter, with the words as they were last checked

    def __init__(self, workspace: LiveWorkspace, task: Callable[[], Exercise]) -> None:
        super().__init__()
        self._task, self._checked = task, ""
        self._recording: Recording | None = None
        self.field = QLineEdit(placeholderText="Type your reply and press Enter, or press Speak")
        self.field.setMaxLength(_MOST_LETTERS)
        self.field.setAccessibleName("Your reply")
        self.speak_button, self.check_button = button("Speak", self._speak), button("Check", self._check, "primary")
        self.state, self.picker = label(kind="muted", wrap=True), MicrophonePicker()
        self.replies = Replies(workspace, self.say)
        entry = row(self.field, self.speak_button, self.check_button, grow=self.field)
        entry.setSpacing(8)
        self.setLayout(column(entry, row(self.state, self.picker, grow=self.state)))
        for each in (self.speak_button, self.check_button):
            each.setAutoDefault(False)
        self.picker.hide()
        self.state.hide()
        self.setFocusProxy(self.field)
        self._ticker = QTimer(self, interval=80)
        self._ticker.timeout.connect(self._follow)
        self.field.textChanged.connect(self._offer_check)
        self.picker.changed.connect(self._listen_afresh)
        self.picker.failed.connect(self.say)

    def say(self, text: str) -> None:
        self.state.setText(text)
        self.state.setVisible(bool(text))

    def clear(self) -> None:
        self.stop()
        self._checked = ""
        self.field.clear()

    def stop(self) -> None:
        self.replies.withdraw()
        self.picker.release()
        self.say("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._check()
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._ticker.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ticker.stop()
        self.stop()

    def _offer_check(self) -> None:
        self.check_button.setEnabled(not self._checked or self.field.text().strip() != self._checked)

    def _speak(self) -> None:
        if recording := self._recording:
            self.picker.release()
            self.say("Working out your words…")
            self.replies.hear(recording, self._heard)
        elif why := self.replies.why_not_spoken:
            self.say(why)
        else:
            self.replies.withdraw()
            self.listening.emit()
            self.picker.open()

    def _listen_afresh(self) -> None:
        self._recording, microphone = self.picker.choice.take(), self.picker.microphone
        if microphone:
            self.say("Listening. Press Done when you have finished.")
        self.speak_button.setText("Done" if microphone else "Speak")
        self.picker.setVisible(bool(microphone))

    def _follow(self) -> None:
        self.replies.follow_engine()
        if (microphone := self.picker.microphone) and self._recording:
            self.picker.meter.show_level(microphone.level)
            if cause := microphone.cause:
                self.picker.release()
                self.say(f"{cause} Check it and try again, or type your reply.")
            elif self._recording.length >= self.replies.LONGEST_SPOKEN:
                self._speak()

    def _heard(self, words: str) -> None:
        if words:
            self.field.setText(words)
            self._ask(words)
        else:
            self.say("No words were heard. Try again, or type your reply.")

    def _check(self) -> None:
        if self._recording:
            self._speak()
        elif not (reply := self.field.text().strip()):
            self.say("Type a reply first, or press Speak.")
        elif reply == self._checked:
            self.repeated.emit()
        else:
            self._ask(reply)

    def _ask(self, reply: str) -> None:
        def tell(feedback: Feedback) -> None:
            self._checked = reply
            self.say("")
            self.field.setFocus()
            self._offer_check()
            self.answered.emit(reply, feedback)

        self.say("The models are still loading. This takes a few seconds…" * self.replies.loading)
        self.replies.check(self._task(), reply, tell)
