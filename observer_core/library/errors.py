"""What can go wrong with the library, as types that a caller can act on."""

from mi_observer.observer_core.errors import ObserverError


class Locked(ObserverError):
    def __init__(self, message: str = "The library is locked. Unlock it and try again.") -> None:
        super().__init__(message)


class WrongKey(ObserverError):
    """A passphrase or recovery key that does not open this library."""


class NeedsRecoveryKey(ObserverError):
    """Nothing else will open it."""


class NoSuchSession(ObserverError):
    def __init__(self, session_id: str) -> None:
        super().__init__(f"There is no session {session_id!r}. `observer sessions` lists their ids.")


class Damaged(ObserverError):
    """A session, a backup or a hand-over that cannot be read."""


class SessionBusy(ObserverError):
    """Another running copy of the program is at work on it. Trying again later may succeed."""


class MadeByNewer(ObserverError):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} was made by a newer MI Observer, and has been left as it is. Update this one.")


class EmptyResult(ObserverError):
    """An analysis that found no words was not stored."""


class WordsExpired(ObserverError):
    pass
