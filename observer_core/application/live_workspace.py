"""The application while a window is open: an engine, a live view, and the chores of an unlocked library."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from mi_observer.observer_core.application.listeners import Listeners
from mi_observer.observer_core.application.live import Stage
from mi_observer.observer_core.application.mailbox import Mailbox
from mi_observer.observer_core.application.model_runners import EngineRunner
from mi_observer.observer_core.application.questions import Questions
from mi_observer.observer_core.application.workspace import Workspace
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.engine.messages import Loading, Status
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.review.goals import goal_outcome, goal_words
from mi_observer.observer_core.review.measures import figures

_CHORES_SECONDS = 3600


class LiveWorkspace(Workspace):
    def __init__(self, options: ModelOptions, listeners: Listeners, wake: Callable[[], object]) -> None:
        """`wake` is called on any thread, and has this one call `mailbox.deliver`."""
        mailbox = Mailbox(wake)
        self.engine_status: Status = Loading("Starting the engine")
        self.engine = Engine(options, lambda status: mailbox.post(partial(self._note_engine, status)))
        super().__init__(partial(EngineRunner, self.engine), listeners, mailbox)
        self.stage = Stage(self.access, self.sessions, self.engine, mailbox, listeners)
        self.opened = False  # it has been unlocked at some time
        self._chores_at = -math.inf
        self._unsaved: list[Session] = []  # held, or their sound would go with them

    def questions(self, failed: Callable[[str], object]) -> Questions:
        return Questions(self.engine, self.mailbox, failed)

    def unlock_unasked(self, *, create: bool = False) -> None:
        if self.access.unlock_unasked(create=create):
            self.carry_on()

    def carry_on(self) -> None:
        """The library has just been unlocked."""
        self.opened, self.access.problem = True, None
        self.access.note_voice()
        self.do_chores()
        self.listeners.unlocked()

    def tick(self) -> None:
        """Call it about once a second. It moves no session that anyone is waiting on."""
        self.has_unsaved_sound()
        if not self.locked and time.monotonic() - self._chores_at > _CHORES_SECONDS:
            self.do_chores()

    def do_chores(self) -> None:
        """Put off, tick by tick, while the index is being rebuilt."""
        self._chores_at = -math.inf
        if self.listing.catch_up():
            self._chores_at = time.monotonic()
            if notices := self.expire():
                self.listeners.said(notices[0])
            self.sessions.resume_all(self.library.cards())
        self.listeners.sessions_changed()

    def live_goal_words(self) -> str:
        """The goal of the clinician on the live view and, once the session is analysed, how it went."""
        if not ((live := self.stage.session) and live.saved) or self.locked:
            return ""
        if not (goal := self.listing.goal_of(live.saved.facts.details.clinician, live.saved.facts)):
            return ""
        return (
            f"Your goal: {goal_words(goal)}  {goal_outcome(goal, figures(live.saved.reviewed)) if live.result else ''}"
        )

    def note_erasure(self, session_id: str) -> None:
        """The index and the live view must forget the words too."""
        self.listing.catch_up()
        self.stage.forget(session_id)
        self.listeners.sessions_changed()

    def has_unsaved_sound(self) -> bool:
        """Tries once more to save it."""
        self._unsaved = [session for session in self.access.in_use if session.sound.unsaved]
        for session in self._unsaved:
            with suppress(ObserverError):
                session.sound.save()
        return any(session.sound.unsaved for session in self._unsaved)

    def lock(self) -> None:
        """A recording carries on behind the lock, and so does the queue."""
        if self.stage.session and self.stage.session.saved and not self.stage.recording_now:
            self.stage.take_off(self.stage.session)
        self.queue.forget_finished()
        self.access.lock()

    def close(self) -> None:
        self.stage.close()
        self.engine.close()
        super().close()

    def _note_engine(self, status: Status) -> None:
        self.engine_status = status
        self.listeners.engine_changed()
