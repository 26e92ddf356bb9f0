"""Files that a person has confirmed, for as long as they are on their way in, so that a restart loses none."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct, json

from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.finding import Import
from mi_observer.observer_core.formats.transcript import Field
from mi_observer.observer_core.library.database import Database
from mi_observer.observer_core.library.records import SessionDetails, encode
from mi_observer.observer_core.library.session import opened_with

SUFFIX = ".waiting"
_SCHEMA = "CREATE TABLE files (number INTEGER PRIMARY KEY, body BLOB, outcome BLOB);"
FileFate = Literal["added", "joined", "known", "left out", "failed"]


class Outcome(Struct, frozen=True):
    path: str
    result: FileFate
    message: str
    session_id: str | None = None


class Settled(Struct, frozen=True):
    """How a person said that a transcript is to be read."""

    roles: dict[str, Role]
    columns: dict[Field, int] | None = None
    first_speaker: Literal["therapist", "client"] | None = None


class Waiting(Struct, frozen=True):
    path: str  # as it is shown
    name: str
    files: tuple[bytes, ...]  # transcript, recording and tracks, as `packed` gives them
    details: SessionDetails
    stated: frozenset[str] = frozenset()
    coded_by: str = ""
    own_voice: bool = False
    settled: Settled | None = None
    joins: str = ""
    comes_last: bool = False  # it is for a session that may itself still be waiting

    @staticmethod
    def packed(item: Import) -> tuple[bytes, ...]:
        """Bytes, since a path need not be text, and whole, since the next start may be in another folder."""
        paths = item.transcript, item.recording, *item.tracks
        return tuple(os.fsencode(path.absolute()) if path else b"" for path in paths)

    @property
    def item(self) -> Import:
        transcript, recording, *tracks = (Path(os.fsdecode(path)) if path else None for path in self.files)
        return Import(self.name, transcript, recording, tuple(filter(None, tracks)))


class WaitingList:
    """It holds its own key, and so works on in a locked library."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @classmethod
    def new(cls, path: Path, key: bytes, rows: Sequence[Waiting | Outcome]) -> "WaitingList":
        database = Database(path, key, "The list of files to add", _SCHEMA)
        with database.writing() as connection:
            values = ((encode(row), None) if isinstance(row, Waiting) else (None, encode(row)) for row in rows)
            connection.executemany("INSERT INTO files VALUES (NULL, ?, ?)", values)
        return cls(database)

    @classmethod
    def open(cls, path: Path, library_keys: Sequence[bytes]) -> "WaitingList":
        return cls(opened_with(path, library_keys))

    def rows(self) -> dict[int, Waiting | Outcome]:
        with self._database.reading() as connection:
            return {
                number: json.decode(outcome, type=Outcome) if outcome else json.decode(body, type=Waiting)
                for number, body, outcome in connection.execute("SELECT * FROM files ORDER BY number")
            }

    def strike_off(self, number: int, outcome: Outcome) -> None:
        with self._database.writing() as connection:
            connection.execute("UPDATE files SET body = NULL, outcome = ? WHERE number = ?", [encode(outcome), number])

    def destroy(self) -> None:
        self._database.destroy()


def lists_in(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"*{SUFFIX}"))


def renew_waiting(folder: Path, library_keys: Sequence[bytes]) -> None:
    for path in lists_in(folder):
        with suppress(ObserverError):
            opened_with(path, library_keys).rekey(library_keys[0])
