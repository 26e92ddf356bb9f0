"""What a library knows that belongs to no one session. It is kept sealed with the library's key."""

import hashlib
from contextlib import suppress
from datetime import date
from pathlib import Path

from msgspec import Struct, json

from mi_observer.observer_core.library import keys
from mi_observer.observer_core.library.records import Copy, View, encode
from mi_observer.observer_core.review.entries import Entry
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.writing import write

FILE, _SPARE = "settings.sealed", "settings.spare"


class Contact(Struct, frozen=True):
    name: str
    public_key: bytes

    @property
    def id(self) -> str:
        return hashlib.sha256(self.public_key).hexdigest()[:20]

    @property
    def check(self) -> str:
        """For two people to read to each other."""
        return " ".join(self.id[place : place + 4] for place in range(0, 20, 4)).upper()


class Backup(Struct, frozen=True):
    copy: Copy
    sessions: frozenset[str]


class Settings(Struct, frozen=True):
    name: str = ""
    lock_minutes: int = 15  # here and below, 0 is never
    audio_days: int = 0
    words_days: int = 0
    recovery_key_kept: bool = False
    real_session_view: View | None = None  # None until the user has chosen
    scheme: str = MISC.name  # for new sessions
    out_of_screen_sharing: bool = True
    voice: bytes = b""  # the enrolled voice, as Opus
    hub_token: str = ""  # from Hugging Face, for the one model that needs it
    contacts: tuple[Contact, ...] = ()
    backups: tuple[Backup, ...] = ()
    expiry_lost: bool = False  # the settings were lost, and nobody has set the expiry times since
    last_date: date | None = None  # what the clock last said
    trusted_date: date | None = None  # the latest that it has stood by
    erasures: dict[str, tuple[Entry, ...]] = {}  # by session; they outlast its file, so no restore undoes one
    practice_erased: frozenset[str] = frozenset()  # ids, kept for the same reason
    earlier_keys: tuple[bytes, ...] = ()  # the library's, oldest first


def seal(settings: Settings, key: bytes) -> bytes:
    return keys.seal(key, "settings", encode(settings))


def unseal(sealed: bytes, key: bytes) -> Settings | None:
    return json.decode(opened, type=Settings) if (opened := keys.unseal([key], "settings", sealed)) else None


class SettingsFiles:
    """Two copies, because losing the settings would turn expiry off and forget what was erased."""

    def __init__(self, folder: Path) -> None:
        self._main, self._spare = folder / FILE, folder / _SPARE

    def stamp(self) -> tuple[int, ...]:
        """Changes with every save."""
        with suppress(OSError):
            file = self._main.stat()
            return file.st_ino, file.st_mtime_ns, file.st_size
        return ()

    def read(self, key: bytes) -> Settings | None:
        return unseal(_bytes_of(self._main), key) or unseal(_bytes_of(self._spare), key)

    @property
    def agree(self) -> bool:
        return _bytes_of(self._main) == _bytes_of(self._spare) != b""

    def save(self, settings: Settings, key: bytes) -> None:
        sealed = seal(settings, key)
        write(self._spare, sealed)
        write(self._main, sealed)

    def save_spare(self, settings: Settings, key: bytes) -> None:
        """Under a key that is about to be the library's, so that one copy opens whenever that is cut short."""
        write(self._spare, seal(settings, key))


def _bytes_of(path: Path) -> bytes:
    with suppress(FileNotFoundError):
        return path.read_bytes()
    return b""
