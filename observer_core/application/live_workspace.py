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
from mi_observer.observer_core.library.errors import Locked
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.library.waiting import lists_in
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.review.coached import goals_of
from mi_observer.observer_core.review.entries import Entry
from mi_observer.observer_core.review.goals import goal_words

_CHORES_SECONDS = 3600
_MOST_NOTICES = 4


class LiveWorkspace(Workspace):
    def __init__(self, options: ModelOptions, listeners: Listeners, wake: Callable[[], object]) -> None:
        """`wake` is called on any thread, and has this one call `mailbox.deliver`."""
        mailbox = Mailbox(wake)
        self.engine_status: Status = Loading("Starting the engine")
        self.engine = Engine(options, lambda status: mailbox.post(partial(self._note_engine, status)))
        super().__init__(partial(EngineRunner, self.engine), listeners, mailbox)
        self.stage = Stage(self.access, self.sessions, self.engine, mailbox, listeners)
        self.opened = False  # it has been unlocked at some time
        self.lock_minutes = 0  # kept through a lock, since the live view may still be on show
        self._unlocked_here = False
        self._chores_at, self._folder_stamp = -math.inf, 0
        self._unsaved: list[Session] = []  # held, or their sound would go with them

    def questions(self, failed: Callable[[str], object], target: Callable[[], str] = str) -> Questions:
        return Questions(self.engine, self.mailbox, failed, target)

    def unlock_unasked(self, *, create: bool = False) -> None:
        if self.access.unlock_unasked(create=create):
            self.carry_on()

    def carry_on(self) -> None:
        """The library has just been unlocked."""
        self.opened, self._unlocked_here, self.access.problem = True, True, None
        self.access.note_voice()
        self.do_chores()
        self.listeners.unlocked()

    def tick(self) -> None:
        """Call it about once a second. No session waits on it."""
        self.has_unsaved_sound()
        if not self._unlocked_here:
            return
        try:
            if self.locked:  # something else was the first to find that the key had been replaced
                raise Locked
            self.lock_minutes = self.preferences.settings.lock_minutes
            self._notice_other_processes()
            if time.monotonic() - self._chores_at > _CHORES_SECONDS:
                self.do_chores()
        except Locked as error:
            self.access.problem = str(error)
            self.listeners.locked_out()
        except ObserverError as error:
            self.listeners.said(str(error))

    def do_chores(self) -> None:
        """Put off, tick by tick, while the index is being rebuilt."""
        self._chores_at = -math.inf
        if self.listing.catch_up():
            self._chores_at = time.monotonic()
            if notices := self.expire():
                self.listeners.said("\n".join(notices[:_MOST_NOTICES]))
            self.sessions.resume_all(self.library.cards())
            if lists_in(self.library.folder):
                self.imports.resume()
        self.listeners.sessions_changed()

    def live_goal(self) -> Entry | None:
        """That of the clinician on the live view."""
        if not ((live := self.stage.session) and live.saved) or self.locked:
            return None
        return self.listing.goal_of(live.saved.facts.details.clinician, live.saved.facts)

    def live_goal_words(self) -> str:
        """Once the session is analysed, they say how it went."""
        if not ((goal := self.live_goal()) and (live := self.stage.session) and (saved := live.saved)):
            return ""
        outcome = live.result and goals_of(saved.reviewed, self.stage.scheme, goal, saved.facts.created).outcome
        return f"Your goal: {goal_words(goal)}" + f"\n{outcome}" * bool(outcome)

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
        self._unlocked_here = False
        self.access.lock()

    def close(self) -> None:
        self.stage.close()
        self.engine.close()
        super().close()

    def _notice_other_processes(self) -> None:
        """Every write to a session makes and removes a journal in the folder, so one look at that is enough."""
        stamp = (self.library.folder / "sessions").stat().st_mtime_ns
        if stamp == self._folder_stamp or self.stage.recording_now:
            return
        self._folder_stamp = stamp
        if (live := self.stage.session) and live.saved and not live.saved.database.path.exists():
            self.stage.take_off(live)
        self.listeners.sessions_changed()

    def _note_engine(self, status: Status) -> None:
        self.engine_status = status
        self.listeners.engine_changed()
