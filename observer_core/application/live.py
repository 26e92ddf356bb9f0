"""A session as it happens: a source of sound, its recording, and the engine's reading of it so far."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mi_observer.observer_core.application.access import Access
from mi_observer.observer_core.application.life import (
    CAPTURING,
    HEARING,
    LISTENING,
    ON_PAUSE,
    TRANSITIONS,
    State,
    Trigger,
)
from mi_observer.observer_core.application.listeners import Listeners
from mi_observer.observer_core.application.mailbox import Mailbox
from mi_observer.observer_core.application.sessions import Life, Sessions
from mi_observer.observer_core.audio.microphone import Microphone
from mi_observer.observer_core.audio.recording import MemoryRecording, Recording
from mi_observer.observer_core.dialogue import Analysis, Unheard, Utterance
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.engine.jobs import AudioJob
from mi_observer.observer_core.engine.messages import Failed, Update
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.events import apply_events
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.records import SessionDetails
from mi_observer.observer_core.roles.swapping import swapped
from mi_observer.observer_core.schemes import MISC, scheme_for
from mi_observer.observer_core.schemes.scheme import Scheme
from mi_observer.observer_core.setting import Setting

if TYPE_CHECKING:  # these bring in FFmpeg, which the window can open without
    from mi_observer.observer_core.audio.playback import Playback
    from mi_observer.observer_core.review.player import Player

_GOES_ON = " Recording goes on, and will be analysed afterwards."
_NOT_WHILE_RECORDING = "Pause or stop first. Played now, it would be heard by the client and recorded a second time."


class _PlayedFile(MemoryRecording):
    """Unlike a microphone, a file comes to an end by itself."""

    def __init__(self, ended: Callable[[], object]) -> None:
        super().__init__()
        self._ended = ended

    def close(self) -> None:
        self._ended()  # first, so that it is told before the engine's last word
        super().close()


class LiveSession:
    """It goes on when it is taken off the view, until its analysis is saved."""

    def __init__(self, stage: "Stage", life: Life, source: "Microphone | Playback", editor: Editor | None) -> None:
        self.life, self.source, self.saved, self._stage, self._editor = life, source, life.session, stage, editor
        self.recording: Recording = self.saved.sound if self.saved else _PlayedFile(partial(stage.post, self.stop))
        self.result: Analysis | None = None
        self.provisional = False  # the roles are still an early guess
        self.notices: tuple[str, ...] = ()
        self.not_understood: tuple[Unheard, ...] = ()
        self.pins: list[int] = []
        self._by_id: dict[int, Utterance] = {}
        self._capturing = True
        on_call = isinstance(source, Microphone) and source.call is not None
        self.target = self.saved.facts.details.target if self.saved else ""
        setting = Setting(stage.access.voice_for(self.saved) if self.saved else None, on_call, self.target)
        self.job = AudioJob(self.recording, lambda u: stage.post(partial(self._take, u)), live=True, setting=setting)
        life.moved = self._moved
        stage.engine.submit(self.job)
        source.record(self.recording)

    @property
    def state(self) -> State:
        return self.life.state

    @property
    def utterances(self) -> list[Utterance]:
        return [self._by_id[number] for number in sorted(self._by_id)]

    @property
    def can_swap(self) -> bool:
        return bool(self._by_id) and not self.job.released

    def toggle_pause(self) -> None:
        if self.state in ON_PAUSE:
            self._stage.sessions.move(self.life, Trigger.RESUME)
            self.source.record(self.recording)
        elif self.state in LISTENING:
            self._stage.sessions.move(self.life, Trigger.PAUSE)
            self.source.pause()

    def stop(self) -> None:
        """Returns at once. The engine goes on to the end of what was recorded."""
        if self.state in CAPTURING:
            self._stage.sessions.move(self.life, Trigger.STOP)
            self._stage.sessions.resume(self.life)

    def skip_to_end(self) -> None:
        if not isinstance(self.source, Microphone):
            self.source.skip_to_end()

    def pin(self) -> bool:
        """Whether there is a saved session to pin this moment in."""
        if self._editor:
            self._editor.pin_at(position := self.recording.length)
            self.pins.append(position)
        return self._editor is not None

    def swap_roles(self) -> None:
        wanted = self.utterances if self.job.swapping else swapped(self.utterances)
        self.job.swap_roles()
        self._stage.sessions.keep_swap(self.life, wanted)

    def leave_the_view(self) -> None:
        self.job.live = False
        self._moved()

    def _moved(self) -> None:
        if self._capturing and self.state not in CAPTURING:
            self._capturing = False  # only once: the microphone may soon be recording the next session
            self.source.stop()
        if self.state is State.DELETED:
            self._stage.take_off(self)
        if self is self._stage.session:
            self._stage.moved()
        elif not (self.saved and (self.state in HEARING or self.job.swapping)):
            self.job.release()
            self.life.moved = lambda: None
        if self.state is State.DELETED:
            self.job.release()

    def _take(self, update: Update | Failed) -> None:
        if self.state is State.DELETED:
            return
        if isinstance(update, Failed):
            self._give_up(update.message)
            return
        apply_events(update.events, self._by_id)
        self.result, self.notices, self.not_understood = update.result, update.notices, update.not_understood
        self.provisional = update.provisional and not update.result
        if update.result:
            self.not_understood = update.result.not_understood
            self.stop()
            try:
                self._stage.sessions.keep_live_results(self.life, update.result)
            except ObserverError as error:
                self._give_up(str(error))
        if self is self._stage.session:
            self._stage.listeners.live_heard()

    def _give_up(self, why: str) -> None:
        self.job.release()
        if Trigger.LIVE_FAILED in TRANSITIONS[self.state]:
            self._stage.sessions.move(self.life, Trigger.LIVE_FAILED)
            self._stage.sessions.resume(self.life)
        if not self.saved:
            self.stop()
        self._stage.listeners.live_failed(why + _GOES_ON * (self.state in CAPTURING))


class Stage:
    """Holds the one session that is on the live view."""

    def __init__(self, access: Access, sessions: Sessions, engine: Engine, mailbox: Mailbox, listeners: Listeners):
        self.session: LiveSession | None = None
        self.access, self.sessions, self.engine = access, sessions, engine
        self.post, self.listeners = mailbox.post, listeners
        self._replay: tuple[Unheard, Player] | None = None
        self._scheme = ""

    @property
    def recording_now(self) -> bool:
        return bool(self.session and self.session.saved and self.session.state in CAPTURING)

    @property
    def chosen_scheme(self) -> str:
        """A saved session has its own. Anything else is shown in the last one chosen, or in the library's."""
        if self.session and self.session.saved:
            return self.session.saved.facts.details.scheme
        return self._scheme or (MISC.name if self.access.locked else self.access.library.settings.scheme)

    @property
    def scheme(self) -> Scheme:
        return scheme_for(self.chosen_scheme, self.session.utterances if self.session else [])

    def choose_scheme(self, name: str) -> None:
        if self.session and self.session.saved:
            self.sessions.choose_scheme(self.session.saved, name)
        else:
            self._scheme = name

    @property
    def can_replay(self) -> bool:
        return bool(self.session and self.session.state not in LISTENING)

    @property
    def replaying(self) -> Unheard | None:
        return self._replay[0] if self._replay and self._replay[1].playing else None

    @property
    def replay_problem(self) -> str | None:
        return self._replay[1].problem if self._replay else None

    def record(self, microphone: Microphone, details: SessionDetails, *, own_voice: bool) -> None:
        life = self.sessions.start_recording(details, own_voice=own_voice)
        assert life.session
        self._begin(life, microphone, Editor(life.session, self.access.library.me))

    def play(self, path: Path) -> None:
        """Through the live path, aloud. Nothing is saved."""
        from mi_observer.observer_core.audio.files import AudioFile
        from mi_observer.observer_core.audio.playback import Playback

        self._begin(Life(None, State.RECORDING), Playback(AudioFile(path)), None)

    def toggle_replay(self, speech: Unheard) -> None:
        """Play speech that was not understood, or stop playing it."""
        from mi_observer.observer_core.review.player import Player

        if not (self.session and self.can_replay):
            raise ObserverError(_NOT_WHILE_RECORDING)
        playing = self.replaying
        self.stop_replay()
        if speech != playing:
            clip = MemoryRecording()
            clip.append(self.session.recording.read(speech.start, speech.end - speech.start))
            self._replay = speech, Player(clip)
            self._replay[1].play()

    def stop_replay(self) -> None:
        if self._replay:
            self._replay[1].pause()
            self._replay = None

    def discard(self) -> None:
        if self.session and self.session.saved:
            self.sessions.delete(self.session.saved.id)

    def take_off(self, session: LiveSession | None) -> None:
        """Off the view, if it is on it. If it is saved, its analysis carries on."""
        if session and session is self.session:
            self._replace(None)

    def forget(self, session_id: str) -> None:
        """Words have gone from that session, and must not stay on the view."""
        if self.session and self.session.saved and self.session.saved.id == session_id and not self.recording_now:
            self._replace(None)

    def moved(self) -> None:
        if not self.can_replay:
            self.stop_replay()
        self.listeners.live_moved()

    def close(self) -> None:
        self.stop_replay()
        if self.session:
            self.session.source.close()

    def _begin(self, life: Life, source: "Microphone | Playback", editor: Editor | None) -> None:
        self.stop_replay()
        if self.session:
            self.session.stop()
        self._replace(LiveSession(self, life, source, editor))

    def _replace(self, session: LiveSession | None) -> None:
        before, self.session = self.session, session
        self.stop_replay()
        if before:
            before.leave_the_view()
        self.listeners.live_replaced()
        self.listeners.live_moved()
