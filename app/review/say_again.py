"""Say it again: hear what led up to a therapist's turn, answer afresh, and see both coded. Nothing is saved."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QWidget

from mi_observer.app.form import Form
from mi_observer.app.live.microphone_picker import MicrophonePicker
from mi_observer.app.review.coded_turn import CodedTurn
from mi_observer.app.review.passage import PassageView
from mi_observer.app.widgets import button, label, row
from mi_observer.observer_core.application.live_workspace import LiveWorkspace
from mi_observer.observer_core.application.retake import Retake
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis

if TYPE_CHECKING:
    from mi_observer.observer_core.audio.recording import Recording

_LONGEST_ANSWER = 60 * SAMPLE_RATE
_MOST_LETTERS = 1500
_ONLY_PRACTICE = "This is practice: nothing is saved, and the session's scores do not change."


class SayAgain(Form):
    def __init__(self, parent: QWidget, workspace: LiveWorkspace, retake: Retake) -> None:
        super().__init__(parent, "Say it again", "Close", lambda: None)
        self._workspace, self._retake = workspace, retake
        self._recording: Recording | None = None
        self.player, self.picker = retake.player, MicrophonePicker()
        self._ticker = QTimer(self, interval=80)
        self._lay_out(has_sound=retake.has_sound)
        self._questions = workspace.questions(self.state.setText)
        self._connect()
        if retake.has_sound:
            self._replay()

    def open(self) -> None:
        super().open()
        self.field.setFocus()

    def done(self, result: int) -> None:
        self._ticker.stop()
        self._questions.withdraw()
        self.player.pause()
        self.picker.release()
        super().done(result)

    def _lay_out(self, *, has_sound: bool) -> None:
        self.passage = PassageView("What led up to it")
        self.passage.setPlaceholderText("This turn opens the session.")
        self.passage.show_lines(self._retake.history)
        self.field = QLineEdit(placeholderText="What would you say now? Type it, or press Speak.")
        self.field.setMaxLength(_MOST_LETTERS)
        self.field.setAccessibleName("Your new response")
        self.replay_button, self.speak_button = button("Hear it again", self._replay), button("Speak", self._speak)
        self.code_button, self.state = button("Code it", self._code, "primary"), label(kind="muted", wrap=True)
        self.first, self.second = CodedTurn("The first time"), CodedTurn("This time")
        self.first.say("Shown once you have answered.")
        self.fields.addRow(self.passage)
        entry = row(self.replay_button, self.field, self.speak_button, self.code_button, grow=self.field)
        for line in (entry, row(self.state, self.picker, grow=self.state), row(self.first, self.second)):
            line.setSpacing(8)
            self.fields.addRow(line)
        self.explain(_ONLY_PRACTICE, "muted")
        self.replay_button.setVisible(has_sound)
        self.picker.hide()
        self.confirm.hide()
        self.cancel.setText("Close")
        self.code_button.setDefault(True)
        self.state.setMinimumHeight(self.picker.sizeHint().height())
        self.setMinimumWidth(860)

    def _connect(self) -> None:
        self._ticker.timeout.connect(self._follow)
        self._ticker.start()
        self.picker.changed.connect(self._listen_afresh)
        self.picker.failed.connect(self.state.setText)

    def _replay(self) -> None:
        self.picker.release()
        self.player.play(0)

    def _speak(self) -> None:
        if recording := self._recording:
            self.picker.release()
            self.state.setText("Working out your words…")
            self._questions.hear(recording, self._heard)
        elif self._workspace.stage.recording_now:
            self.state.setText("A session is being recorded, so the microphone is taken. Type your response.")
        else:
            self.player.pause()
            self._questions.withdraw()
            self.picker.open()

    def _listen_afresh(self) -> None:
        self._recording, microphone = self.picker.choice.take(), self.picker.microphone
        self.state.setText("Listening. Press Done when you have finished." if microphone else "")
        self.speak_button.setText("Done" if microphone else "Speak")
        self.picker.setVisible(bool(microphone))

    def _follow(self) -> None:
        if self.player.problem:
            self.state.setText(self.player.problem)
            self.player.problem = None
        if (microphone := self.picker.microphone) and self._recording:
            self.picker.meter.show_level(microphone.level)
            if cause := microphone.cause:
                self.picker.release()
                self.state.setText(f"{cause} Check it and try again, or type your response.")
            elif self._recording.length >= _LONGEST_ANSWER:
                self._speak()

    def _heard(self, words: str) -> None:
        if words:
            self.field.setText(words)
            self._code()
        else:
            self.state.setText("No English words were heard. Try again, or type your response.")

    def _code(self) -> None:
        if self._recording:
            self._speak()
        elif lines := self._retake.with_answer(self.field.text()):
            self.state.setText("Waiting for the model…")
            self._questions.code(lines, self._coded)
        else:
            self.state.setText("Type a response first, or press Speak.")

    def _coded(self, coded: Analysis) -> None:
        self.state.setText("Change the words and press Enter to try another.")
        self.first.show_lines(self._retake.said)
        self.second.show_lines(coded.utterances[len(self._retake.history) :])
        self.field.setFocus()
