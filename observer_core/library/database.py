"""One SQLCipher file, usable from any thread and beside other processes.

It is open only while it is in use, so that it can always be replaced or deleted, as Windows refuses to otherwise.
"""

import os
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import sqlcipher3
from msgspec import DecodeError
from nacl.exceptions import CryptoError

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import keys
from mi_observer.observer_core.library.errors import Damaged, NoSuchSession, SessionBusy
from mi_observer.observer_core.library.records import FORMAT, refuse_newer
from mi_observer.observer_core.writing import CannotWrite

_PAGE, _SALT = 4096, 16
_PATIENCE = 30  # seconds to wait for another process's write
_DURABLE = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;"
_UNWRITABLE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")
NO_ROOM = "Saving failed: the disk is full or cannot be written to. Free some space on it."


class Database:
    def __init__(self, path: Path, library_key: bytes, name: str, schema: str | None = None) -> None:
        """With a schema, make a new file. `name` is what messages call it."""
        self.path, self.lock = path, threading.RLock()
        self.on_write: Callable[[], None] = lambda: None
        self.stale = True  # it has been written since its owner last read it, by someone else; the owner resets this
        self._name = name
        self._connection: Any = None
        self._revision: int | None = None
        try:
            if schema:
                path.touch(0o600)
            self._salt = os.urandom(_SALT) if schema else _salt_of(path)
            cut_off = path.stat().st_size % _PAGE  # SQLite notices only whole pages missing
        except OSError as error:
            if schema:
                raise CannotWrite(NO_ROOM) from error
            raise Damaged(f"{name} cannot be read ({error.strerror}). Restore it from a backup.") from error
        if len(self._salt) < _SALT:
            raise self.damaged()
        self._key = self._key_from(library_key)
        with self.using() as connection:
            if schema:
                connection.executescript(
                    f"PRAGMA auto_vacuum = FULL; BEGIN; {schema} PRAGMA user_version = {FORMAT}; END"
                )
            refuse_newer(connection.execute("PRAGMA user_version").fetchone()[0], name)
            if cut_off and path.stat().st_size % _PAGE:  # still, now that an interrupted write has been rolled back
                raise self.damaged()

    @contextmanager
    def using(self) -> Iterator[Any]:
        """Decode what was read inside the block: a bad page at the end of a long value comes back as zeros."""
        with self.lock:
            if self._connection:
                yield self._connection
                return
            try:
                address = f"file:{quote(os.fsencode(self.path), safe='')}?mode=rw"
                with closing(sqlcipher3.connect(address, _PATIENCE, isolation_level=None, uri=True)) as connection:
                    connection.executescript(f"""
                        PRAGMA cipher_log_level = NONE; PRAGMA key = "{self._key}"; PRAGMA cipher_compatibility = 4;
                        PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;
                        {_DURABLE}
                    """)
                    self._connection = connection
                    yield connection
            # SQLCipher may give a MemoryError for a page that fails its check.
            except (sqlcipher3.DatabaseError, MemoryError, DecodeError, UnicodeDecodeError, CryptoError) as error:
                raise self._explained(error) from error
            finally:
                self._connection = None

    @contextmanager
    def reading(self) -> Iterator[Any]:
        """Nobody else writes until the block ends."""
        with self.using() as connection:
            if connection.in_transaction:
                yield connection
                return
            with connection:
                connection.execute("BEGIN")
                self._note_revision()
                yield connection

    @contextmanager
    def writing(self) -> Iterator[Any]:
        """All of it is on the disk when the outermost block ends, or none of it."""
        with self.using() as connection:
            if connection.in_transaction:
                yield connection
                return
            revision = secrets.randbits(31)
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                self._note_revision()
                changes = connection.total_changes
                yield connection
                if changed := connection.total_changes > changes:
                    connection.execute(f"PRAGMA application_id = {revision}")
            if changed:
                self._revision = revision
                self.on_write()

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.using() as connection:
            return list(connection.execute(query, values))

    def check_every_page(self) -> None:
        with self.reading():
            if self.rows("PRAGMA cipher_integrity_check") or self.rows("PRAGMA quick_check") != [("ok",)]:
                raise self.damaged()

    def checked_bytes(self) -> bytes:
        """The whole file, as it stands between two writes."""
        with self.reading():
            self.check_every_page()
            return self.path.read_bytes()

    def rekey(self, library_key: bytes) -> None:
        if (key := self._key_from(library_key)) == self._key:
            return
        with self.lock:
            self.check_every_page()  # or a bad page could be sealed as a good one
            self.rows(f'PRAGMA rekey = "{key}"')
            before, self._key = self._key, key
            try:
                self.rows("SELECT count(*) FROM sqlite_master")
            except Damaged as error:  # the pragma reports no failure
                self._key = before
                raise CannotWrite(NO_ROOM) from error

    def damaged(self) -> Damaged:
        return Damaged(
            f"{self._name} is damaged, cut off or from another library. Restore it from a backup; "
            "the other sessions are not affected."
        )

    def destroy(self) -> None:
        with self.lock:
            self._key = ""
            destroy(self.path)

    def _note_revision(self) -> None:
        (revision,) = self._connection.execute("PRAGMA application_id").fetchone()
        self.stale |= revision != self._revision
        self._revision = revision

    def _explained(self, error: Exception) -> ObserverError:
        code = getattr(error, "sqlite_errorname", "")
        if not self.path.exists():
            return NoSuchSession(self.path.stem)
        if code.startswith("SQLITE_BUSY"):
            return SessionBusy(f"{self._name} is being written by another running copy of MI Observer. Try again.")
        return CannotWrite(NO_ROOM) if code.startswith(_UNWRITABLE) else self.damaged()

    def _key_from(self, library_key: bytes) -> str:
        return f"x'{keys.derive(library_key, 'database', self._salt).hex()}{self._salt.hex()}'"


def journal_of(path: Path) -> Path:
    return path.with_name(path.name + "-journal")


def destroy(path: Path) -> None:
    """A database's key comes from the salt at its start, and so goes with it."""
    for each in (path, journal_of(path)):
        # A full disk may refuse even an overwrite, and deleting is how the user makes room.
        with suppress(OSError), each.open("r+b", buffering=0) as file:
            file.write(os.urandom(_PAGE))
            os.fsync(file.fileno())
        each.unlink(missing_ok=True)


def _salt_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_SALT)
