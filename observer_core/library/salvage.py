"""Take what can still be read of a damaged file into a sound copy of the same session, which may be older."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from msgspec import json, structs

from mi_observer.observer_core.library import analyses
from mi_observer.observer_core.library.analyses import AnalysisRecord
from mi_observer.observer_core.library.chunks import CHUNK
from mi_observer.observer_core.library.database import Database
from mi_observer.observer_core.library.errors import Damaged
from mi_observer.observer_core.library.records import Facts
from mi_observer.observer_core.library.session import Session, opened_with
from mi_observer.observer_core.library.sound import Chunk, Sound
from mi_observer.observer_core.review import erasing
from mi_observer.observer_core.review.entries import Entry

_Body = TypeVar("_Body")


def salvage(damaged: Path, library_keys: Sequence[bytes], into: Session, listed: Facts | None = None) -> bool:
    """Returns whether all of its log could be read. `listed` is what the index last knew of it."""
    try:
        database = opened_with(damaged, library_keys)
    except Damaged:
        _take_facts(listed, into)
        return False
    stored, _ = _bodies(database, "SELECT body FROM parts WHERE name = 'facts'", Facts)
    for record in _bodies(database, "SELECT record FROM analyses", AnalysisRecord)[0]:
        with suppress(Damaged), database.reading() as connection:
            if record.id not in (held.id for held in into.analyses) and (found := analyses.read(connection, record.id)):
                into.keep_analysis(record, found)
    _take_facts(stored[0] if stored else listed, into)
    return take_work(database, into)


def take_work(database: Database, into: Session) -> bool:
    """The log, and any sound that was recorded after the copy was made. Returns whether the log was whole."""
    entries, whole = _bodies(database, "SELECT body FROM log", Entry)
    with into.changing() as connection:
        if not into.facts.audio_expired and (later := list(_chunks_after(database, into.sound.length))):
            into.sound.take(connection, later, (0, erasing.FOR_EVER))
            into.sound.reload()
            into.sound.silence(connection, [*map(erasing.sound_of, into.erasures)])
        into.add_entries(entries)
    return whole


def _take_facts(newer: Facts | None, into: Session) -> None:
    if newer is None:
        return
    with into.changing():
        held = into.facts
        if newer.analysis_id in (record.id for record in into.analyses):
            if newer.analysis_id != held.analysis_id:
                into.make_current(newer.analysis_id)
            into.change(**structs.asdict(newer))
        else:
            about_it = ("analysis_id", "analysed", "awaits_better_pass", "words_expired")
            into.change(**{name: value for name, value in structs.asdict(newer).items() if name not in about_it})
        if newer.words_expired:
            into.expire_words()
        elif newer.audio_expired:
            into.expire_audio()


def _bodies(database: Database, query: str, kind: type[_Body]) -> tuple[list[_Body], bool]:
    """From each end as far as the damage, and whether there was none."""
    found = []
    for direction in ("ASC", "DESC"):
        with suppress(Damaged), database.using() as connection:
            for (body,) in connection.execute(f"{query} ORDER BY rowid {direction}"):
                found.append(json.decode(body, type=kind))
            return found, True
    return found, False


def _chunks_after(database: Database, length: int) -> Iterator[Chunk]:
    with suppress(Damaged):
        sound = Sound(database, (), lambda _: None)
        for number in range(length // CHUNK, -(-sound.length // CHUNK)) if sound.length > length else ():
            with suppress(Damaged):
                if (chunk := sound.stored(number)).samples:
                    yield chunk
