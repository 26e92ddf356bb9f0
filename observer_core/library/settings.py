"""What a library knows that belongs to no one session. It is kept sealed with the library's key."""

import hashlib
from pathlib import Path

from msgspec import Struct, json
from nacl.exceptions import CryptoError
from nacl.secret import SecretBox

from mi_observer.observer_core.library import keys
from mi_observer.observer_core.library.records import Copy, View, encode
from mi_observer.observer_core.writing import replacing

FILE = "settings.sealed"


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
    out_of_screen_sharing: bool = True
    voice: bytes = b""  # the enrolled voice, as Opus
    hub_token: str = ""  # from Hugging Face, for the one model that needs it
    contacts: tuple[Contact, ...] = ()
    backups: tuple[Backup, ...] = ()


def unseal(sealed: bytes, key: bytes) -> Settings | None:
    try:
        return json.decode(SecretBox(keys.derive(key, "settings")).decrypt(sealed), type=Settings)
    except CryptoError:
        return None


def save(settings: Settings, folder: Path, key: bytes) -> None:
    with replacing(folder / FILE) as file:
        file.write(SecretBox(keys.derive(key, "settings")).encrypt(encode(settings)))
