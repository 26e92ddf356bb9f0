"""The window's hold on the library: when it is unlocked, and the chores that go on while it is."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from mi_observer.app.library.activity import Activity
from mi_observer.app.library.work_queue import Task, WorkQueue
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import voice
from mi_observer.observer_core.library.expiry import expire
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.records import Card
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.library.vault import Vault, given_passphrase, library_folder

_CHORES_SECONDS = 3600
_INDEXED_AT_ONCE = 5  # sessions; the window waits while these are read


class Keeper(QObject):
    unlocked, gate_wanted, idle, sessions_changed = Signal(), Signal(), Signal(), Signal()
    said = Signal(str)
    words_removed = Signal(str)  # the id of a session that was deleted, or had a passage erased
    review_wanted = Signal(str, bool)  # a session's id, and whether to code it blind

    def __init__(self, parent: QObject, engine: Engine) -> None:
        super().__init__(parent)
        self.engine, self.folder = engine, library_folder()
        self.queue = WorkQueue(engine)
        self.queue.finished.connect(self.sessions_changed)
        self.held: set[str] = set()  # sessions that the live view is analysing
        self.next_step: Callable[[], object] | None = None
        self.problem: str | None = None  # why the library did not open by itself
        self.activity = Activity(self)
        self._library: Library | None = None
        self._unsaved: list[Session] = []
        self._indexing: Task | None = None
        self._prompt_only = False
        self._lock_minutes, self._chores_at = 0, 0.0
        self._ticker = QTimer(self, interval=1000)
        self._ticker.timeout.connect(self._tick)

    @property
    def library(self) -> Library:
        """Made on first use, so that someone who only tries the demo leaves nothing on the disk."""
        self._library = self._library or Library(self.folder)
        return self._library

    @property
    def locked(self) -> bool:
        return self._library is None or self._library.locked

    @property
    def opened(self) -> bool:
        """It has been unlocked at some time."""
        return self._ticker.isActive()

    @property
    def recording_now(self) -> bool:
        return any(not each.sound.closed for each in (self._library.in_use() if self._library else ()))

    def when_unlocked(self, step: Callable[[], object]) -> None:
        self.unlock_if_no_prompt(create=True)
        if self.locked:
            self.next_step = step
            self.gate_wanted.emit()
        else:
            step()

    def unlock_if_no_prompt(self, *, create: bool = False) -> None:
        if not self.locked or self._prompt_only:
            return
        self.problem, vault, passphrase = None, Vault(self.folder), given_passphrase()
        try:
            if (header := vault.header()) and (passphrase or not header.passphrase):
                self.library.unlock(passphrase)
            elif create and passphrase and not vault.exists:
                self.library.set_up(passphrase)
            else:
                return
        except ObserverError as error:
            self.problem = str(error)
        else:
            self.carry_on()

    def carry_on(self) -> None:
        """The library has just been unlocked."""
        step, self.next_step, self.problem = self.next_step, None, None
        self.activity.note()
        self._ticker.start()
        self.note_voice()
        self.do_chores()
        self.unlocked.emit()
        if step:
            step()

    def note_voice(self) -> None:
        self.queue.enrolled = voice.enrolled(self.library)

    def cards(self, query: str = "") -> list[Card]:
        """Without waiting for a lost index, which is rebuilt in the queue."""
        self._catch_up()
        return self.library.indexed(query)

    def do_chores(self) -> None:
        """Put off, tick by tick, while the index is being rebuilt."""
        if not self._catch_up():
            self._chores_at = -math.inf
            self.sessions_changed.emit()
            return
        self._chores_at, library = time.monotonic(), self.library
        if problems := list(filter(None, [library.warning, *expire(library)])):
            self.said.emit(problems[0])
        for card in library.cards():
            lacking = card.facts.awaits_better_pass or not card.facts.analysed
            if lacking and not (card.problem or self.is_busy(card.facts.id)):
                with suppress(ObserverError):  # opening it from the list says why
                    self.queue.complete(library.open(card.facts.id))
        self.sessions_changed.emit()

    def is_busy(self, session_id: str) -> bool:
        return session_id in self.held or self.queue.holds(session_id)

    def delete(self, session_id: str) -> None:
        self.queue.cancel_session(session_id)
        self.library.delete(session_id)
        self.note_removal(session_id)

    def note_removal(self, session_id: str) -> None:
        """The index and the live view must forget the words too."""
        if not self.locked:
            self.library.catch_up(_INDEXED_AT_ONCE)
        self.words_removed.emit(session_id)
        self.sessions_changed.emit()

    def has_unsaved_sound(self) -> bool:
        """Tries once more to save it."""
        self._unsaved = [each for each in (self._library.in_use() if self._library else ()) if each.sound.unsaved]
        for session in self._unsaved:
            with suppress(ObserverError):
                session.sound.save()
        return any(session.sound.unsaved for session in self._unsaved)

    def lock(self) -> None:
        self._prompt_only = True
        self.queue.forget_finished()
        self.library.lock()

    def close(self) -> None:
        self._ticker.stop()
        self._prompt_only = True
        if self._library:
            self._library.close()

    def _catch_up(self) -> bool:
        """Whether the index is up to date."""
        if self._indexing and not self._indexing.done:
            return False
        if left := self.library.catch_up(_INDEXED_AT_ONCE):
            self._indexing = self.queue.run("The list of sessions", partial(_index, self.library, left))
        return not left

    def _tick(self) -> None:
        self.has_unsaved_sound()
        if not self.locked:
            self._lock_minutes = self.library.settings.lock_minutes
            if time.monotonic() - self._chores_at > _CHORES_SECONDS:
                self.do_chores()
        if 0 < 60 * self._lock_minutes < self.activity.idle_seconds():
            self.activity.note()
            self.idle.emit()


def _index(library: Library, sessions: int, task: Task) -> str:
    for done in range(0, sessions, _INDEXED_AT_ONCE):
        task.report("Reading the sessions again", done / sessions)
        time.sleep(0.005)  # the window's turn with the library
        library.catch_up(_INDEXED_AT_ONCE)
    library.catch_up()  # what changed meanwhile, or could not be written to a full disk
    return "Done"
