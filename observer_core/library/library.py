"""The library: a folder of sessions, used by one running copy of the program at a time."""

import os
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from filelock import FileLock, Timeout
from msgspec import structs
from nacl.public import PrivateKey

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import disk, keys, settings
from mi_observer.observer_core.library.index import Index, card_of, words_in
from mi_observer.observer_core.library.records import Card, Copy, Facts, MadeByNewer, SessionDetails
from mi_observer.observer_core.library.session import SUFFIX, Session
from mi_observer.observer_core.library.settings import Contact, Settings
from mi_observer.observer_core.library.vault import Vault, id_of
from mi_observer.observer_core.review.entries import Person, new_id, now

SESSION_ID = re.compile(r"[0-9a-f]{12}")
_SETTINGS_LOST = "The library's settings were damaged. Sessions are safe; check Settings, or restore a backup."


class Library:
    """It starts locked. Every method may be called from any thread."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.vault = folder, Vault(folder)
        self.settings = Settings()
        self.warning: str | None = None
        self._key: bytes | None = None
        self._index: Index | None = None
        self._open: WeakValueDictionary[str, Session] = WeakValueDictionary()
        self._written: set[str] = set()  # a file's time is too coarse to show every write
        self._guard = threading.RLock()
        self.vault.header()  # a newer library is refused before anything is written
        self._claim = FileLock(folder / "in-use.lock", thread_local=False)
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            (folder / "sessions").mkdir(exist_ok=True)
            self._claim.acquire(timeout=0)
        except Timeout as error:
            raise ObserverError("Another running copy of MI Observer is using the library. Close it first.") from error
        except OSError as error:
            raise ObserverError(
                f"The library in {folder} cannot be used ({error.strerror}). Check the disk."
            ) from error
        for unfinished in folder.glob(f"sessions/*{disk.UNFINISHED}"):
            disk.destroy(unfinished)

    @property
    def locked(self) -> bool:
        return self._key is None

    @property
    def key(self) -> bytes:
        if self._key is None:
            raise ObserverError("The library is locked. Unlock it and try again.")
        return self._key

    @property
    def recovery_key(self) -> str:
        return keys.to_code(self.key)

    @property
    def private_key(self) -> PrivateKey:
        return PrivateKey(keys.derive(self.key, "identity"))

    @property
    def card(self) -> Contact:
        return Contact(self.settings.name or "Unnamed", bytes(self.private_key.public_key))

    @property
    def me(self) -> Person:
        return Person(self.card.id, self.card.name)

    def set_up(self, passphrase: str | None, name: str = "") -> None:
        """With no passphrase, the key goes in the system keyring."""
        if self.vault.exists:
            raise ObserverError("There is already a library here. Unlock it with its passphrase or recovery key.")
        key = keys.new_key()
        settings.save(Settings(name), self.folder, key)
        self.vault.keep(key, passphrase)
        self._start(key)

    def unlock(self, passphrase: str | None) -> None:
        self._start(self.vault.key(passphrase))

    def recover(self, recovery_key: str, passphrase: str | None) -> None:
        """For a forgotten passphrase, a lost key file or a new computer. It sets how the key is kept from now on."""
        key, header = keys.from_recovery_key(recovery_key), self.vault.header()
        files = list(self.folder.glob(f"sessions/*{SUFFIX}"))
        if header.id != id_of(key) if header else files and not any(_opens(file, key) for file in files):
            raise ObserverError("That recovery key belongs to another library. Use the one made with this library.")
        self.vault.keep(key, passphrase)
        self._start(key)
        self.configure(recovery_key_kept=True)

    def lock(self) -> None:
        """Sessions that are being recorded or analysed carry on with their own keys."""
        with self._guard:
            if self._index:
                self._index.close()
            self._key, self._index, self.settings = None, None, Settings()

    def close(self) -> None:
        self.lock()
        for session in self.in_use():
            session.database.close()
        self._claim.release()

    def configure(self, **changes: Any) -> None:
        with self._guard:
            changed = structs.replace(self.settings, **changes)
            settings.save(changed, self.folder, self.key)
            self.settings = changed

    def path_of(self, session_id: str) -> Path:
        if not SESSION_ID.fullmatch(session_id):
            raise ObserverError(f"There is no session {session_id!r}. `observer sessions` lists their ids.")
        return self.folder / "sessions" / f"{session_id}{SUFFIX}"

    def create(self, facts: Facts, fill: Callable[[Session], object] = lambda _: None) -> Session:
        """The session appears in the library only once `fill` has finished with it."""
        path, key = self.path_of(facts.id), self.key
        draft = path.with_suffix(disk.UNFINISHED)
        try:
            session = Session(draft, key, facts)
            try:
                fill(session)
            finally:
                session.database.close()
            draft.replace(path)
        finally:
            disk.destroy(draft)
        with self._guard:
            return self._open.get(facts.id) or self._remember(Session(path, key))

    def start_recording(self, details: SessionDetails, *, own_voice: bool = False) -> Session:
        if not details.consent_to_record:
            raise ObserverError("Nothing is recorded without consent. Ask first, and tick the box.")
        session = self.create(new_facts(details, own_voice=own_voice))
        session.sound.begin()
        return session

    def open(self, session_id: str) -> Session:
        with self._guard:
            path, key = self._existing(session_id), self.key
            return self._open.get(session_id) or self._remember(Session(path, key))

    def in_use(self) -> list[Session]:
        with self._guard:
            return list(self._open.values())

    def cards(self, query: str = "") -> list[Card]:
        """Newest first. Any session whose file has changed is read again, which also rebuilds a lost index."""
        with self._guard:
            self.catch_up()
            return self.indexed(query)

    def indexed(self, query: str = "") -> list[Card]:
        """As `cards`, but only as far as the index has caught up."""
        with self._guard:
            index = self._opened_index()
            found = [index.cards[each] for each in index.matching(query)]
        return sorted(found, key=lambda card: card.facts.when, reverse=True)

    def catch_up(self, most: int | None = None) -> int:
        """Index that many changed sessions, the latest change first. Returns how many are left."""
        with self._guard:
            index = self._opened_index()
            files = {
                file.name.removesuffix(SUFFIX): file.stat()
                for file in os.scandir(self.folder / "sessions")
                if file.name.endswith(SUFFIX) and SESSION_ID.fullmatch(file.name.removesuffix(SUFFIX))
            }
            stamps = {each: f"{file.st_mtime_ns} {file.st_size}" for each, file in files.items()}
            stale = [each for each, stamp in stamps.items() if index.stamps.get(each) != stamp or each in self._written]
            chosen = sorted(stale, key=lambda each: -files[each].st_mtime_ns)[:most]
            self._written.difference_update(chosen)
            changed = {each: (stamps[each], *self._read(each, index.cards.get(each))) for each in chosen}
            index.update(changed, index.cards.keys() - stamps.keys())
            return len(stale) - len(chosen)

    def card_of(self, session_id: str) -> Card:
        with self._guard:
            self._existing(session_id)
            return self._read(session_id, self._opened_index().cards.get(session_id))[0]

    def copies_of(self, session_id: str) -> list[Copy]:
        """Asked before a deletion, and refused for a newer session, whose list of copies cannot be read."""
        try:
            own = self.open(session_id).facts.copies
        except MadeByNewer:
            raise
        except ObserverError:
            own = self.card_of(session_id).facts.copies
        return [*own, *(backup.copy for backup in self.settings.backups if session_id in backup.sessions)]

    def delete(self, session_id: str) -> None:
        """Works on a damaged session too, and while the library is locked."""
        with self._guard:
            path = self._existing(session_id)
            if session := self._open.pop(session_id, None):
                session.destroy()
            for each in (path, path.with_suffix(".damaged")):
                disk.destroy(each)
            if not self.locked:
                self.catch_up(0)

    def release(self, session_id: str) -> None:
        """Let go of a session whose file is about to be replaced."""
        if session := self._open.pop(session_id, None):
            session.database.close()

    def _opened_index(self) -> Index:
        self._index = self._index or Index(self.folder / "index.db", self.key)
        return self._index

    def _existing(self, session_id: str) -> Path:
        if not (path := self.path_of(session_id)).exists():
            raise ObserverError(f"There is no session {session_id!r}. `observer sessions` lists their ids.")
        return path

    def _remember(self, session: Session) -> Session:
        session_id, written = session.id, self._written
        session.database.on_write = lambda: written.add(session_id)
        self._open[session_id] = session
        return session

    def _read(self, session_id: str, known: Card | None) -> tuple[Card, str]:
        try:
            session = self.open(session_id)
            return card_of(session), words_in(session)
        except ObserverError as error:
            changed = datetime.fromtimestamp(self.path_of(session_id).stat().st_mtime, UTC)
            facts = known.facts if known else Facts(session_id, changed, SessionDetails(date=changed.date()))
            return Card(facts, problem=str(error)), session_id

    def _start(self, key: bytes) -> None:
        stored: Settings | None = Settings()
        with suppress(FileNotFoundError):
            stored = settings.unseal((self.folder / settings.FILE).read_bytes(), key)
        self.warning = None if stored else _SETTINGS_LOST
        self._key, self.settings = key, stored or Settings()


def new_facts(details: SessionDetails, **more: Any) -> Facts:
    return Facts(new_id()[:12], now(), details, **more)


def _opens(path: Path, key: bytes) -> bool:
    with suppress(ObserverError):
        Session(path, key).database.close()
        return True
    return False
