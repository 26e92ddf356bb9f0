"""Who did what with which session, and when. It holds no words, no client's code and no file's name."""

import base64
import binascii
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

from msgspec import Struct, field, json

from mi_observer.observer_core.library import keys
from mi_observer.observer_core.library.records import encode
from mi_observer.observer_core.review.entries import now
from mi_observer.observer_core.writing import write

FILE = "history.sealed"
Action = Literal[
    "opened", "exported", "erased a passage of", "deleted", "handed over", "received", "restored",
    "expired the audio of", "expired the words of", "backed up the library", "renewed the recovery key",
    "handed over drills", "received drills", "erased practice",
    "exported the scores of",
]  # fmt: skip


class Happening(Struct, frozen=True):
    who: str
    action: Action
    session_id: str = ""
    at: datetime = field(default_factory=now)

    def __str__(self) -> str:
        return f"{self.at.astimezone():%Y-%m-%d %H:%M}  {self.who} {self.action} {self.session_id}".rstrip()


def sealed(happenings: Iterable[Happening], key: bytes) -> bytes:
    """A line for each, sealed alone, so that damage or a write that was cut short costs only that line."""
    return b"".join(b"\n" + base64.b64encode(keys.seal(key, "history", encode(each))) for each in happenings)


def unsealed(content: bytes, library_keys: Sequence[bytes]) -> list[Happening]:
    happenings = []
    for line in content.split():
        with suppress(binascii.Error):
            if opened := keys.unseal(library_keys, "history", base64.b64decode(line)):
                happenings.append(json.decode(opened, type=Happening))
    return happenings


def read(folder: Path, library_keys: Sequence[bytes]) -> list[Happening]:
    with suppress(FileNotFoundError):
        return unsealed((folder / FILE).read_bytes(), library_keys)
    return []


def append(folder: Path, happenings: Iterable[Happening], key: bytes) -> None:
    (folder / FILE).touch(0o600)
    with (folder / FILE).open("ab", buffering=0) as file:
        file.write(sealed(happenings, key))
        os.fsync(file.fileno())


def rewrite(folder: Path, library_keys: Sequence[bytes], more: Sequence[Happening] = ()) -> None:
    """Under the first key, and with any of `more` that it lacks."""
    write(folder / FILE, sealed(dict.fromkeys([*more, *read(folder, library_keys)]), library_keys[0]))
