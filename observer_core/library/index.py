"""The list of sessions and the words to search them by. It is only a cache: the sessions' files are the truth."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from msgspec import json, structs

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import cards
from mi_observer.observer_core.library.database import NO_ROOM, Database, destroy
from mi_observer.observer_core.library.errors import Damaged
from mi_observer.observer_core.library.records import Card, encode
from mi_observer.observer_core.writing import CannotWrite

_SCHEMA = """
    CREATE TABLE cards (number INTEGER PRIMARY KEY, id TEXT UNIQUE, stamp TEXT, body BLOB);
    CREATE VIRTUAL TABLE search USING fts5(words, detail = none);
    INSERT INTO search(search, rank) VALUES ('secure-delete', 1);
"""


class Index:
    """With no room on the disk it still lists from memory, so that the user can delete something."""

    def __init__(self, path: Path, key: bytes, exclusively: Callable[[], AbstractContextManager[None]]) -> None:
        self.cards: dict[str, Card] = {}
        self.stamps: dict[str, str] = {}  # each begins with the version of the code that scored it
        self.is_whole = False  # it has been checked against every file since another process last changed it
        self._path, self.key, self._exclusively = path, key, exclusively
        self._database: Database | None = None

    def refresh(self) -> None:
        """Another process may have changed it, or made it anew."""
        with suppress(ObserverError):
            if self._database:
                return self._load(self._database)
        with self._exclusively():
            try:
                self._load(Database(self._path, self.key, "The index"))
            except ObserverError:
                self._start_again()

    def update(self, changed: dict[str, tuple[str, Card, str]], gone: set[str]) -> None:
        """`changed` gives each session's stamp, card and words."""
        for session_id in gone:
            del self.cards[session_id], self.stamps[session_id]
        for session_id, (stamp, card, _) in changed.items():
            self.cards[session_id], self.stamps[session_id] = card, stamp
        if not (self._database and (changed or gone)):
            return
        try:
            with self._database.writing() as connection:
                for each in [*gone, *changed]:
                    connection.execute(
                        "DELETE FROM search WHERE rowid = (SELECT number FROM cards WHERE id = ?)", [each]
                    )
                    connection.execute("DELETE FROM cards WHERE id = ?", [each])
                for each, (stamp, card, words) in changed.items():
                    added = connection.execute("INSERT INTO cards VALUES (NULL, ?, ?, ?)", [each, stamp, encode(card)])
                    connection.execute("INSERT INTO search(rowid, words) VALUES (?, ?)", [added.lastrowid, words])
        except ObserverError:  # it may hold words that have since been erased, so it must not stay
            self._start_again()

    def matching(self, query: str) -> set[str]:
        """Sessions that hold every word of the query, or a word that begins so."""
        if not (terms := " ".join(f'"{term}"*' for term in cards.search_terms(query))):
            return set(self.cards)
        if not self._database:
            raise CannotWrite(NO_ROOM)
        try:
            found = self._database.rows(
                "SELECT id FROM search JOIN cards ON number = search.rowid WHERE search MATCH ?", terms
            )
        except ObserverError as error:
            self._start_again()
            raise Damaged("The search index was damaged and is being made again. Search once more.") from error
        return {session_id for (session_id,) in found} & self.cards.keys()

    def _load(self, database: Database) -> None:
        with database.reading() as connection:
            if database.stale:
                rows, decode = list(connection.execute("SELECT id, stamp, body FROM cards")), json.Decoder(Card).decode
                self.cards = {session_id: _current(decode(body), stamp) for session_id, stamp, body in rows}
                self.stamps = {session_id: stamp for session_id, stamp, _ in rows}
                self._database, database.stale, self.is_whole = database, False, False

    def _start_again(self) -> None:
        self._database, self.is_whole = None, False
        with self._exclusively(), suppress(CannotWrite, OSError):
            destroy(self._path)
            self._database = database = Database(self._path, self.key, "The index", _SCHEMA)
            with database.reading():  # the cards in memory stay on the list until they have been read again
                self.stamps, database.stale = dict.fromkeys(self.cards, ""), False


def _current(card: Card, stamp: str) -> Card:
    """Figures from other scoring code are never shown, not even while they wait to be worked out again."""
    if stamp.startswith(cards.scoring_version()):
        return card
    return structs.replace(card, figures={}, step="", step_figure="", mended={})
