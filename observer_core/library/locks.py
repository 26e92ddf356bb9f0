"""How the window and commands share one library. The system frees these locks if their process dies."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from mi_observer.observer_core.library.errors import SessionBusy
from mi_observer.observer_core.writing import CannotWrite

_PATIENCE = 10  # seconds
_GLANCE = 0.1  # long enough for another process that is only looking


class Claim:
    """Releasing it again does nothing."""

    def __init__(self, lock: BaseFileLock) -> None:
        self._held = [lock]

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self.release()

    def release(self) -> None:
        with suppress(IndexError):
            self._held.pop().release()


class Locks:
    def __init__(self, folder: Path) -> None:
        self._folder, self._threads, self._claiming = folder, threading.RLock(), threading.Lock()
        # Format 1's program held this one for as long as it ran, so nothing is changed beneath it.
        self._library = FileLock(folder / "in-use.lock", thread_local=False)
        self._sessions: dict[str, BaseFileLock] = {}

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        """Among threads and processes, for a moment. No session may be waited for inside it."""
        with (
            self._threads,
            _taken(self._library, _PATIENCE, "Another running copy of MI Observer is using the library"),
        ):
            yield

    def claim(self, session_id: str) -> Claim:
        """Against other processes only: claims nest within one."""
        busy = f"Session {session_id} is being recorded or analysed by another running copy of MI Observer"
        with self._claiming:
            self._sessions = {each: lock for each, lock in self._sessions.items() if lock.is_locked}
            lock = self._sessions.setdefault(session_id, FileLock(self._path_of(session_id), thread_local=False))
            return _taken(lock, _GLANCE, busy)

    def is_claimed(self, session_id: str) -> bool:
        try:
            if self._path_of(session_id).exists():
                self.claim(session_id).release()
        except SessionBusy:
            return True
        return False

    def release_all(self) -> None:
        with self._claiming:
            for lock in self._sessions.values():
                lock.release(force=True)

    def _path_of(self, session_id: str) -> Path:
        return self._folder / "claims" / f"{session_id}.lock"


def _taken(lock: BaseFileLock, patience: float, busy: str) -> Claim:
    try:
        lock.acquire(timeout=patience)
    except Timeout as error:
        raise SessionBusy(f"{busy}. Try again when it has finished.") from error
    except OSError as error:
        raise CannotWrite(f"The library cannot be written to ({error.strerror}). Check the disk.") from error
    return Claim(lock)
