"""Say it again: hear what led up to a therapist's turn, answer afresh, and see both coded. Nothing is saved."""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QWidget

from mi_observer.app.asker import Asker
from mi_observer.app.form import Form
from mi_observer.app.library.keeper import Keeper
from mi_observer.app.live.microphone_picker import MicrophonePicker
from mi_observer.app.review.answer import Answer
from mi_observer.app.review.passage import Passage
from mi_observer.app.widgets import button, label, row
from mi_observer.observer_core.audio.recording import MemoryRecording, Recording
from mi_observer.observer_core.coding.coded import utterances_from_turns
from mi_observer.observer_core.coding.opinions import lines_in_context
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Turn, Utterance
from mi_observer.observer_core.engine.jobs import AudioJob, TextJob
from mi_observer.observer_core.engine.messages import Update
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.review.player import Player

_LEAD_IN = 15 * SAMPLE_RATE
_LONGEST_ANSWER = 60 * SAMPLE_RATE
_MOST_LETTERS = 1500
_ONLY_PRACTICE = "This is practice: nothing is saved, and the session's scores do not change."


def turn_at(lines: Sequence[Utterance], chosen: int) -> range:
    """The rows of the therapist's turn that holds the chosen line, or else of the next one."""
    spoken = [line.role == "therapist" for line in lines]
    if True not in spoken[chosen:]:
        raise ObserverError("The therapist says nothing after this line. Choose an earlier one.")
    inside = spoken.index(True, chosen)
    before, after = (len(list(takewhile(bool, side))) for side in (spoken[:inside][::-1], spoken[inside:]))
    return range(inside - before, inside + after)


def lead_in(sound: Recording, history: Sequence[Utterance], until: int) -> MemoryRecording:
    """The sound up to the turn, from the start of a line if one begins near enough."""
    earliest = max(until - _LEAD_IN, 0)
    start = next((line.start for line in history if earliest <= line.start < until - 2 * SAMPLE_RATE), earliest)
    clip = MemoryRecording()
    if history and start < (end := min(until, sound.length)):
        clip.append(sound.read(start, end - start))
    return clip


class SayAgain(Form):
    def __init__(
        self, parent: QWidget, keeper: Keeper, lines: Sequence[Utterance], turn: range, sound: Recording
    ) -> None:
        super().__init__(parent, "Say it again", "Close", lambda: None)
        self._keeper, self._said = keeper, lines[turn.start : turn.stop]
        self._history = lines_in_context(lines, turn.start - 1)
        self._recording: MemoryRecording | None = None
        clip = lead_in(sound, self._history, self._said[0].start)
        self.player, self.picker = Player(clip), MicrophonePicker()
        self._hearing, self._coding = Asker(self, keeper.engine), Asker(self, keeper.engine)
        self._ticker = QTimer(self, interval=80)
        self._lay_out(has_sound=clip.length > 0)
        self._connect()
        if clip.length:
            self._replay()

    def open(self) -> None:
        super().open()
        self.field.setFocus()

    def done(self, result: int) -> None:
        self._ticker.stop()
        self._hearing.withdraw()
        self._coding.withdraw()
        self.player.pause()
        self.picker.release()
        super().done(result)

    def _lay_out(self, *, has_sound: bool) -> None:
        self.passage = Passage("What led up to it")
        self.passage.setPlaceholderText("This turn opens the session.")
        self.passage.show_lines(self._history)
        self.field = QLineEdit(placeholderText="What would you say now? Type it, or press Speak.")
        self.field.setMaxLength(_MOST_LETTERS)
        self.field.setAccessibleName("Your new response")
        self.replay_button, self.speak_button = button("Hear it again", self._replay), button("Speak", self._speak)
        self.code_button, self.state = button("Code it", self._code, "primary"), label(kind="muted", wrap=True)
        self.first, self.second = Answer("The first time"), Answer("This time")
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
        self._hearing.answered.connect(self._heard)
        self._coding.answered.connect(self._coded)
        for source in (self.picker, self._hearing, self._coding):
            source.failed.connect(self.state.setText)

    def _replay(self) -> None:
        self.picker.release()
        self.player.play(0)

    def _speak(self) -> None:
        if recording := self._recording:
            self.picker.release()
            self.state.setText("Working out your words…")
            self._hearing.ask(partial(AudioJob, recording, live=True))
        elif self._keeper.recording_now:
            self.state.setText("A session is being recorded, so the microphone is taken. Type your response.")
        else:
            self.player.pause()
            self._hearing.withdraw()
            self.picker.open()

    def _listen_afresh(self) -> None:
        self._recording = None
        if microphone := self.picker.microphone:
            self._recording = MemoryRecording()
            microphone.record(self._recording)
        self.state.setText("Listening. Press Done when you have finished." if microphone else "")
        self.speak_button.setText("Done" if microphone else "Speak")
        self.picker.setVisible(bool(microphone))

    def _follow(self) -> None:
        if self.player.problem:
            self.state.setText(self.player.problem)
            self.player.problem = None
        if (microphone := self.picker.microphone) and self._recording:
            self.picker.meter.show_level(microphone.level)
            if problem := microphone.problem:
                self.picker.release()
                self.state.setText(f"{problem.partition('.')[0]}. Check it and try again, or type your response.")
            elif self._recording.length >= _LONGEST_ANSWER:
                self._speak()

    def _heard(self, update: Update) -> None:
        assert update.result
        if words := " ".join(line.text for line in update.result.utterances):
            self.field.setText(words)
            self._code()
        else:
            self.state.setText("No English words were heard. Try again, or type your response.")

    def _code(self) -> None:
        if self._recording:
            self._speak()
        elif answer := utterances_from_turns([Turn("therapist", self.field.text())], {"therapist": "therapist"}):
            self._hearing.withdraw()
            self.state.setText("Waiting for the model…")
            self._coding.ask(partial(TextJob, [*self._history, *answer], None))
        else:
            self.state.setText("Type a response first, or press Speak.")

    def _coded(self, update: Update) -> None:
        assert update.result
        self.state.setText("Change the words and press Enter to try another.")
        self.first.show_lines(self._said)
        self.second.show_lines(update.result.utterances[len(self._history) :])
        self.field.setFocus()
