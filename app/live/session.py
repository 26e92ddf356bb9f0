"""One session in the live view: a source of sound, its recording, and the engine's reading of it so far."""

from typing import Literal

from PySide6.QtCore import QObject, Signal

from mi_observer.observer_core.audio.microphone import Microphone
from mi_observer.observer_core.audio.playback import Playback
from mi_observer.observer_core.audio.recording import MemoryRecording, Recording
from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.engine.jobs import AudioJob
from mi_observer.observer_core.engine.messages import Failed, Update
from mi_observer.observer_core.events import apply_events
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.roles import swapped

State = Literal["running", "paused", "finishing", "finished"]


class LiveSession(QObject):
    changed = Signal()
    analysed = Signal(object)  # the saved session, which now holds the live results
    failed = Signal(str)
    _reported = Signal(object)  # from the engine's thread

    def __init__(
        self,
        source: Microphone | Playback,
        engine: Engine,
        editor: Editor | None = None,
        enrolled: Samples | None = None,
    ) -> None:
        """With an editor, it is recorded into the editor's session. With none, nothing is saved."""
        super().__init__()
        self.source, self.editor = source, editor
        self.saved = editor.session if editor else None
        self.recording: Recording = self.saved.sound if self.saved else MemoryRecording()
        self.result: Analysis | None = None
        self.provisional = False
        self.gave_up = False  # the live analysis failed, and the recording went on
        self.notices: tuple[str, ...] = ()
        self._by_id: dict[int, Utterance] = {}
        self._paused = self._stopped = False
        self._reported.connect(self._apply)
        on_call = isinstance(source, Microphone) and source.call is not None
        self.job = AudioJob(self.recording, self._hear, live=True, enrolled=enrolled, own_call=on_call)
        engine.submit(self.job)
        source.record(self.recording)

    @property
    def utterances(self) -> list[Utterance]:
        return [self._by_id[number] for number in sorted(self._by_id)]

    @property
    def state(self) -> State:
        if self.result or (self.job.released and self.recording.closed):
            return "finished"
        if self._stopped or self.recording.closed:
            return "finishing"
        return "paused" if self._paused else "running"

    @property
    def caption(self) -> str:
        state = "" if self.state == "running" else self.state.capitalize()
        return f"{state} {clock(self.recording.length)}" + " · not saved" * (not self.saved)

    def toggle_pause(self) -> None:
        if self._paused:
            self.source.record(self.recording)
        else:
            self.source.pause()
        self._paused = not self._paused

    def stop(self) -> None:
        """Returns at once. The engine goes on to the end of what was recorded."""
        if not self._stopped:  # the microphone may by now be recording the next session
            self._stopped = True
            self.source.stop()

    def swap_roles(self) -> None:
        wanted = self.utterances if self.job.swapping else swapped(self.utterances)
        self.job.swap_roles()
        if saved := self.saved:
            with saved.changing():
                saved.change(swapped_live=True)
                if not saved.facts.analysed:  # the next hearing must know who was who, even if the app closes now
                    saved.save_analysis(Analysis(tuple(wanted), self.recording.length, {}), analysed=False)

    def _hear(self, update: Update | Failed) -> None:
        """On the engine's thread."""
        if self.saved and isinstance(update, Update) and update.result:
            self.saved.save_analysis(update.result, live=True)
        self._reported.emit(update)

    def _apply(self, update: Update | Failed) -> None:
        if isinstance(update, Failed):
            goes_on = self.saved is not None and self.state in ("running", "paused")
            if not goes_on:
                self.stop()
            self.failed.emit(update.message + " Recording goes on, and will be analysed afterwards." * goes_on)
            self.gave_up = goes_on
            return
        apply_events(update.events, self._by_id)
        self.result = update.result
        self.provisional, self.notices = update.provisional and not update.result, update.notices
        if self.saved and update.result:
            self.analysed.emit(self.saved)
        self.changed.emit()
