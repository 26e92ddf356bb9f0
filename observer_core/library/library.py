"""The library: a folder of sessions, which the window and commands may use at the same time."""

import os
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from msgspec import structs

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import practice
from mi_observer.observer_core.library.cards import card_of, scoring_version, words_in
from mi_observer.observer_core.library.database import destroy, journal_of
from mi_observer.observer_core.library.errors import Damaged, Locked, MadeByNewer, NoSuchSession, SessionBusy
from mi_observer.observer_core.library.index import Index
from mi_observer.observer_core.library.keyholder import KeyHolder
from mi_observer.observer_core.library.locks import Claim
from mi_observer.observer_core.library.records import Card, Copy, Facts, SessionDetails
from mi_observer.observer_core.library.salvage import take_work
from mi_observer.observer_core.library.session import SUFFIX, Session, opened_with
from mi_observer.observer_core.library.waiting import renew_waiting
from mi_observer.observer_core.log import note_failure
from mi_observer.observer_core.progress import Progress, no_progress
from mi_observer.observer_core.review.entries import Entry, new_id, now
from mi_observer.observer_core.writing import CannotWrite, move

SESSION_ID = re.compile(r"[0-9a-f]{12}")
_DRAFT = ".part"
_SET_ASIDE = ".damaged"  # what a restore of format 1 left beside the session


class Library(KeyHolder):
    """It starts locked. Every method may be called from any thread."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._index: Index | None = None
        self._open: WeakValueDictionary[str, Session] = WeakValueDictionary()
        self._written: set[str] = set()  # a file's time is too coarse to show every write
        self._guard = threading.RLock()
        try:
            for each in (folder, folder / "sessions", folder / "claims"):
                each.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise CannotWrite(f"The library in {folder} cannot be used ({error.strerror}). Check the disk.") from error
        with self.exclusively():
            for draft in folder.glob(f"sessions/*{_DRAFT}"):
                with suppress(SessionBusy), self.claim(draft.name.partition(".")[0]):
                    destroy(draft)

    def lock(self) -> None:
        """Sessions that are being recorded or analysed carry on with their own keys."""
        with self._guard:
            super().lock()
            self._index = None

    def close(self) -> None:
        self.lock()
        self._locks.release_all()

    def renew_key(self, passphrase: str | None, progress: Progress = no_progress) -> None:
        """The old recovery key then opens nothing here. If this is cut short, opening a session finishes its part."""
        ids = [*self._files_by_id()]
        if any(map(self.is_claimed, ids)):
            raise SessionBusy("Another running copy of MI Observer is recording or analysing. Let it finish first.")
        with self._guard:
            self._replace_key(passphrase)
            self._index = None
            destroy(self.folder / "index.db")
        self.note("renewed the recovery key")
        practice.seal_again(self)
        renew_waiting(self.folder, self.all_keys)
        for done, session_id in enumerate(ids):
            progress("Changing the key", done / len(ids))
            with suppress(Damaged, MadeByNewer, NoSuchSession):
                self.open(session_id).database.rekey(self.key)

    def claim(self, session_id: str) -> Claim:
        """Hold it while recording or analysing. Other processes can still read the session, and add to its log."""
        return self._locks.claim(session_id)

    def is_claimed(self, session_id: str) -> bool:
        """By another process."""
        return self._locks.is_claimed(session_id)

    def path_of(self, session_id: str) -> Path:
        if not SESSION_ID.fullmatch(session_id):
            raise NoSuchSession(session_id)
        return self.folder / "sessions" / f"{session_id}{SUFFIX}"

    @property
    def today(self) -> date:
        """Never before a day that the library has already seen, so that a slow clock ages nothing."""
        return max(date.today(), self.settings.trusted_date or date.min)

    def create(self, facts: Facts, fill: Callable[[Session], object] = lambda _: None) -> Session:
        """The session appears in the library only once `fill` has finished with it."""
        key, holder, erasures = self.key, self.me.id, self.settings.erasures.get(facts.id, ())
        if {facts.kept_since, self.settings.trusted_date} != {self.today}:
            facts = structs.replace(facts, arrived=self.today)
        with self.drafting(facts.id) as draft:
            session = Session.new(draft, key, facts, holder)
            fill(session)
            session.add_entries(erasures)
            self.install(draft)
        with self._guard:  # it may have been locked meanwhile
            return self._remember(Session(opened_with(self.path_of(facts.id), [key]), holder))

    @contextmanager
    def drafting(self, session_id: str) -> Iterator[Path]:
        """A place to make a session's file, which is destroyed unless it is installed."""
        draft = self.path_of(session_id).with_suffix(_DRAFT)
        with self.claim(session_id):
            try:
                yield draft
            finally:
                destroy(draft)

    def install(self, draft: Path) -> None:
        path = self.path_of(draft.stem)
        destroy(journal_of(path))
        move(draft, path)
        self._written.add(draft.stem)

    def start_recording(self, details: SessionDetails, *, own_voice: bool = False) -> Session:
        """It is claimed until all its sound has been saved."""
        if not details.consent_to_record:
            raise ObserverError("Nothing is recorded without consent. Ask first, and tick the box.")
        facts = new_facts(details, own_voice=own_voice)
        with self.claim(facts.id):
            session = self.create(facts, lambda new: new.sound.begin())
            session.sound.begin(self.claim(facts.id).release)
        return session

    def open(self, session_id: str) -> Session:
        """As it now stands on the disk."""
        with self._guard:
            path, library_keys = self._existing(session_id), self.all_keys
            session = self._still_open(session_id) or self._remember(
                Session(opened_with(path, library_keys), self.me.id)
            )
            with suppress(CannotWrite, SessionBusy):  # it can still be read, and the next opening tries again
                self._tidy(session)
            return session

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
            index = self._current_index()
            found = [index.cards[each] for each in index.matching(query)]
        return sorted(found, key=lambda card: card.facts.when, reverse=True)

    def catch_up(self, most: int | None = None) -> int:
        """Index that many changed sessions, the latest change first. Returns how many are left."""
        with self._guard:
            index, files = self._current_index(), self._files_by_id()
            stale = [each for each in files if index.stamps.get(each) != _stamp(files[each]) or each in self._written]
            chosen = sorted(stale, key=lambda each: -files[each].st_mtime_ns)[:most]
            index.is_whole = len(stale) == len(chosen)
            self._index_again(index, chosen, index.cards.keys() - files.keys())
            return len(stale) - len(chosen)

    def every_card(self, *, trust_index: bool = False) -> list[Card]:
        """In no order. With `trust_index` it does not look over the folder, which would slow each file of a batch."""
        with self._guard:
            if (index := self._current_index()).is_whole and trust_index:
                self._index_again(index, list(self._written), set())
            else:
                self.catch_up()
            return list(self._current_index().cards.values())

    def card_of(self, session_id: str) -> Card:
        with self._guard:
            known, was_written = self._current_index().cards.get(session_id), session_id in self._written
            card = self._read(session_id, known)[1]
            self._written.update([session_id] * was_written)
            return card

    def copies_of(self, session_id: str) -> list[Copy]:
        """Asked before a deletion, and refused for a newer session, whose list of copies cannot be read."""
        with suppress(Damaged, CannotWrite):
            self.open(session_id)
        own = self.card_of(session_id).facts.copies
        return [*own, *(backup.copy for backup in self.settings.backups if session_id in backup.sessions)]

    def delete(self, session_id: str) -> None:
        """Works on a damaged session too, and while the library is locked."""
        with self._guard:
            path = self._existing(session_id)
            with self.claim(session_id):
                if session := self._open.pop(session_id, None):
                    session.destroy()
                for each in (path, path.with_suffix(_SET_ASIDE)):
                    destroy(each)
            if not self.locked:
                self.note("deleted", session_id)
                self.catch_up(0)

    def remember_erasures(self, session_id: str, erasures: Sequence[Entry]) -> list[Entry]:
        """Returns those that are new to the library."""
        with self.exclusively():
            held = self.settings.erasures.get(session_id, ())
            if new := [each for each in erasures if each.id not in {known.id for known in held}]:
                self.configure(erasures=self.settings.erasures | {session_id: (*held, *new)})
            return new

    def _note_erasures(self, session_id: str, erasures: Sequence[Entry]) -> None:
        with suppress(Locked, CannotWrite, SessionBusy):  # the next opening remembers them
            for each in self.remember_erasures(session_id, erasures):
                self.note("erased a passage of", session_id, "" if each.author == self.me else each.author.name)

    def _tidy(self, session: Session) -> None:
        """Finish whatever an earlier format, a restore or a kill left undone."""
        if (set_aside := session.database.path.with_suffix(_SET_ASIDE)).exists():
            with suppress(Damaged):
                take_work(opened_with(set_aside, self.all_keys), session)
            destroy(set_aside)
        remembered = self.settings.erasures.get(session.id, ())
        if missing := [each for each in remembered if each.id not in session.log]:
            session.add_entries(missing)
        if len(erasures := session.erasures) > len(remembered):
            self.remember_erasures(session.id, erasures)
        with suppress(Damaged):
            session.database.rekey(self.key)

    def _still_open(self, session_id: str) -> Session | None:
        with suppress(Damaged):  # its file may have been replaced, or be under a new key
            if session := self._open.get(session_id):
                session.refresh()
                return session
        return None

    def _current_index(self) -> Index:
        key = self.all_keys[0]  # by way of the settings, which show a renewal by another process
        if self._index is None or self._index.key != key:
            self._index = Index(self.folder / "index.db", key, self.exclusively)
        self._index.refresh()
        return self._index

    def _index_again(self, index: Index, session_ids: Sequence[str], gone: set[str]) -> None:
        changed = {}
        for each in session_ids:
            try:
                changed[each] = self._read(each, index.cards.get(each))
            except (NoSuchSession, FileNotFoundError):  # it has just been deleted
                self._written.discard(each)
        index.update(changed, gone)

    def _files_by_id(self) -> dict[str, os.stat_result]:
        files = {}
        for file in os.scandir(self.folder / "sessions"):
            if file.name.endswith(SUFFIX) and SESSION_ID.fullmatch(session_id := file.name.removesuffix(SUFFIX)):
                with suppress(FileNotFoundError):
                    files[session_id] = file.stat()
        return files

    def _existing(self, session_id: str) -> Path:
        if not (path := self.path_of(session_id)).exists():
            raise NoSuchSession(session_id)
        return path

    def _remember(self, session: Session) -> Session:
        session.database.on_write = partial(self._written.add, session.id)
        session.on_erased = partial(self._note_erasures, session.id)
        self._open[session.id] = session
        return session

    def _read(self, session_id: str, known: Card | None) -> tuple[str, Card, str]:
        """Its stamp, its card and its words. One that cannot be read gets a card that says why."""
        file = self._existing(session_id).stat()
        try:
            session = self.open(session_id)
            with session.database.reading():
                session.refresh()
                self._written.discard(session_id)
                file = session.database.path.stat()
            return _stamp(file), card_of(session), words_in(session)
        except (NoSuchSession, Locked):
            raise
        except ObserverError as error:
            problem, passing = str(error), isinstance(error, CannotWrite | SessionBusy)
        except Exception as error:  # one session must not close the library
            note_failure("A session could not be listed", error)
            problem, passing = f"Session {session_id} could not be read. The others are not affected.", False
        self._written.discard(session_id)
        changed = datetime.fromtimestamp(file.st_mtime, UTC)
        facts = known.facts if known else Facts(session_id, changed, SessionDetails(date=changed.date()))
        return "" if passing else _stamp(file), Card(facts, problem=problem), session_id


def new_facts(details: SessionDetails, **more: Any) -> Facts:
    return Facts(new_id()[:12], now(), details, **more)


def _stamp(file: os.stat_result) -> str:
    return f"{scoring_version()} {file.st_mtime_ns} {file.st_size}"
