"""One session's file: its facts, its sound, the model's analyses and, apart from those, the log of people's edits."""

import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec import json, structs

from mi_observer.observer_core.audio.recording import Gap
from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import analyses
from mi_observer.observer_core.library.analyses import AnalysisRecord, Origin
from mi_observer.observer_core.library.database import Database
from mi_observer.observer_core.library.errors import Damaged, EmptyResult
from mi_observer.observer_core.library.migration import migrate
from mi_observer.observer_core.library.records import Copy, Facts, encode
from mi_observer.observer_core.library.sound import Sound
from mi_observer.observer_core.review import erasing
from mi_observer.observer_core.review.entries import Entry, Person
from mi_observer.observer_core.review.quoting import with_quotes
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.review.sharing import fuller, standing_entries

SUFFIX = ".session"
_SCHEMA = Path(__file__).with_name("schema.sql")
_AsSeen = dict[str, tuple[Utterance, ...]]
_NOTHING_HEARD = Analysis((), 0, {})
_EMPTY = "The new analysis found no words, so the earlier text has been kept."


class Session:
    """Every method may be called from any thread. It holds its own keys, and so works on in a locked library."""

    facts: Facts
    analyses: tuple[AnalysisRecord, ...]  # oldest first
    analysis: Analysis  # the current one
    recodes: tuple[Utterance, ...]  # the model's codes for lines that people changed
    as_seen: _AsSeen  # once the words have expired, the lines that finished codings rest on
    log: dict[str, Entry]
    next_order: int

    def __init__(self, database: Database, holder: str = "") -> None:
        """`holder` is the id of the person whose library it is in."""
        self.database, self._holder = database, holder
        self.on_erased: Callable[[Sequence[Entry]], None] = lambda _: None
        self._changing = False
        self._reviewed: Reviewed | None = None
        with database.using():
            migrate(database)
            with database.reading() as connection:
                self._load(connection)
                self.sound = Sound(database, self.facts.gaps, _gap_saver(self))

    @classmethod
    def new(cls, path: Path, library_key: bytes, facts: Facts, holder: str) -> "Session":
        database = Database(path, library_key, _name_of(path), _SCHEMA.read_text(encoding="utf-8"))
        with database.writing() as connection:
            _put(connection, "facts", facts)
        return cls(database, holder)

    @property
    def id(self) -> str:
        return self.facts.id

    @property
    def analysis_id(self) -> str:
        return self.facts.analysis_id

    @property
    def own_call(self) -> bool:
        """A call recorded here, whose first track is known to be the clinician's microphone."""
        return self.sound.tracks == 2 and not self.facts.source

    @property
    def reviewed(self) -> Reviewed:
        if (reviewed := self._reviewed) is None:
            with self.database.lock:
                facts, log = self.facts, list(self.log.values())
                clinician = Person(facts.loan.owner if facts.loan else self._holder, facts.details.clinician)
                reviewed = self._reviewed = Reviewed(
                    self.analysis,
                    log,
                    self.recodes,
                    settled=facts.words_expired,
                    clinician=clinician,
                    as_seen=self.as_seen,
                )
        return reviewed

    @property
    def blind(self) -> bool:
        """Whether the library's owner is coding it blind."""
        return self.reviewed.is_blind(self._holder)

    @property
    def formally_blind(self) -> bool:
        """Then only finishing that coding ends it."""
        finished = self.reviewed.latest_by(self._holder, "finished")
        return self.blind and finished is not None and not finished.number

    @property
    def in_sight(self) -> Reviewed:
        """What the library's owner may see of it."""
        return self.reviewed.coded_by(Person(self._holder, ""), alone=True) if self.blind else self.reviewed

    def need_sight(self) -> None:
        """Before anything that would show the model's codes or other people's."""
        if self.blind:
            raise ObserverError(f"You are coding session {self.id} blind. Finish that first, to see codes and scores.")

    @property
    def erasures(self) -> list[Entry]:
        with self.database.lock:
            return [entry for entry in self.log.values() if entry.kind == "erase"]

    @property
    def unsent(self) -> set[str]:
        """In someone else's session, the ids of the holder's own work that has not gone back to them."""
        with self.database.lock:
            if not (loan := self.facts.loan):
                return set()
            standing = standing_entries(list(self.log.values()))
            return {
                e.id for e in standing if (e.recorded_by or e.author).id == self._holder and e.order >= loan.unsent_from
            }

    def refresh(self) -> bool:
        """Take in what another process has written. Returns whether there was anything."""
        with self.database.reading() as connection:
            if stale := self.database.stale:
                self._load(connection)
                self.sound.catch_up(self.facts.gaps)
            return stale

    @contextmanager
    def changing(self) -> Iterator[Any]:
        """Changes made inside are saved together. If that fails, what is in memory goes back to what is on disk."""
        with self.database.lock:
            before = None
            try:
                with self.database.writing() as connection:
                    if not self._changing:
                        self.refresh()
                        before = self.facts, self.analyses, self.analysis, self.recodes, self.as_seen, dict(self.log)
                        self._changing = True
                    yield connection
            except BaseException:
                if before:
                    self.facts, self.analyses, self.analysis, self.recodes, self.as_seen, self.log = before
                    self.database.stale = True  # the sound's key and length too, at the next use
                raise
            finally:
                self._changing, self._reviewed = self._changing and not before, None
            if before and (erased := [each for each in self.erasures if each.id not in before[-1]]):
                self.on_erased(erased)

    def change(self, **facts: Any) -> None:
        with self.changing() as connection:
            self.facts = structs.replace(self.facts, **facts)
            _put(connection, "facts", self.facts)

    def note_copy(self, copy: Copy) -> None:
        with self.changing():
            self.change(copies=(*self.facts.copies, copy))

    def save_analysis(self, analysis: Analysis, *, analysed: bool = True, origin: Origin = "import") -> None:
        """Makes it the current one. Earlier analyses and the log are left alone."""
        with self.changing():
            if self.facts.words_expired:
                return
            if empty := self.analysis.utterances and not analysis.utterances:
                # A recording that gives nothing would otherwise be tried again for ever.
                self.change(awaits_better_pass=False, analysed=self.facts.analysed or not self.facts.from_transcript)
            else:
                self.keep_analysis(record := AnalysisRecord(origin if analysed else "draft"), analysis)
                self.make_current(record.id)
                pending = record.origin == "live" and not self.facts.audio_expired
                self.change(analysed=analysed, awaits_better_pass=pending)
        if empty:
            raise EmptyResult(" ".join([_EMPTY, *analysis.warnings[:1]]))

    def keep_analysis(self, record: AnalysisRecord, analysis: Analysis) -> None:
        """Someone else's session holds only what they last sent."""
        with self.changing() as connection:
            for earlier in self.analyses:
                if earlier.origin in ("draft", "expiry") or record.origin in ("hand-over", "expiry"):
                    analyses.drop(connection, earlier.id)
            for erasure in self.erasures:
                seen = analyses.read(connection, erasure.choice) or analysis
                analysis = erasing.after_erasure(analysis, erasure, seen.utterances)
            analyses.put(connection, record, analysis)
            self.analyses = analyses.records(connection)

    def read_analysis(self, analysis_id: str) -> Analysis:
        with self.database.reading() as connection:
            if (analysis := analyses.read(connection, analysis_id)) is None:
                raise ObserverError("That analysis is no longer kept. Choose another from the list.")
            return analysis

    def make_current(self, analysis_id: str) -> None:
        with self.changing() as connection:
            self.analysis = self.read_analysis(analysis_id)
            self.change(analysis_id=analysis_id, awaits_better_pass=False)
            self._set_recodes(connection, ())

    def save_recodes(self, lines: Sequence[Utterance]) -> None:
        """Only those of lines that are on show are kept: any other may hold words that have since been erased."""
        with self.changing() as connection:
            self._reviewed = None
            shown = {(line.said.start, line.said.text) for line in self.reviewed.lines}
            latest = {(u.start, u.role, u.text): u for u in (*self.recodes, *lines) if (u.start, u.text) in shown}
            self._set_recodes(connection, [*latest.values()])

    def add_entries(self, entries: Iterable[Entry]) -> int:
        """Returns how many were new. An erasure takes effect here, and holds against whatever arrives later."""
        with self.changing() as connection:
            arrived = {e.id: fuller(self.log[e.id], e) if e.id in self.log else e for e in entries}
            new = [entry for entry in arrived.values() if entry.id not in self.log]
            if fresh := [entry for entry in new if entry.kind == "erase"]:
                arrived = {entry.id: entry for entry in self.noting_quotes((self.log | arrived).values())}
            erasures, expired = self.erasures + fresh, self.facts.words_expired
            for entry in arrived.values():
                if expired and entry.text and not (entry.id in self.log and self.log[entry.id].text):
                    entry = erasing.wordless_entry(entry, on_loan=bool(self.facts.loan))
                self._put_entry(connection, erasing.entry_without(entry, erasures))
            if fresh:
                self._erase(connection, fresh)
            return len(new)

    def add_step(self, entries: Sequence[Entry]) -> None:
        """What a person has just done here, which comes after everything in the log."""
        with self.database.lock:
            with self.changing():
                before, first = self._reviewed, self.next_order
                entries = [structs.replace(entry, order=first + place) for place, entry in enumerate(entries)]
                self.add_entries(entries)
            self._reviewed = before and before.with_codes(entries)

    def noting_quotes(self, entries: Iterable[Entry]) -> list[Entry]:
        """From the lines on show, and from each analysis, since any may be what a comment's author was reading."""
        held = (self.read_analysis(record.id).utterances for record in self.analyses)
        transcripts = chain([[line.said for line in self.reviewed.lines]], held)
        return with_quotes(entries, () if self.facts.words_expired else transcripts)

    def expire_audio(self) -> None:
        with self.changing() as connection:
            connection.execute("DELETE FROM parts WHERE name = 'audio_key'")
            connection.execute("DELETE FROM audio")
            self.change(audio_expired=True, awaits_better_pass=False)
            self.sound.reload()

    def expire_words(self) -> None:
        """The lines are settled as people left them, so that the scores stay exactly as they were.

        Work that has not been sent back keeps its words until it has been, when this is called again.
        """
        with self.changing() as connection:
            reviewed, unsent, on_loan = self.reviewed, self.unsent, bool(self.facts.loan)
            for entry in self.noting_quotes(self.log.values()):
                kept = entry if entry.id in unsent else erasing.wordless_entry(entry, on_loan=on_loan)
                self._put_entry(connection, kept)
            if not self.facts.words_expired:
                lines = tuple(erasing.wordless_line(line.modelled) for line in reviewed.lines)
                left = replace(self.analysis, utterances=lines, warnings=(), not_understood=reviewed.not_understood)
                left = replace(left, target="", target_proposed=False) if on_loan else left
                seen = reviewed.lines_as_seen().items()
                self._set_as_seen(connection, {key: tuple(map(erasing.wordless_line, each)) for key, each in seen})
                connection.execute("DELETE FROM analyses")
                analyses.put(connection, record := AnalysisRecord("expiry"), left.without_asides())
                self.analyses = analyses.records(connection)
                self.make_current(record.id)
            self.expire_audio()
            details = structs.replace(self.facts.details, client="", target="") if on_loan else self.facts.details
            self.change(words_expired=True, warnings=(), details=details)

    def destroy(self) -> None:
        with self.database.lock:
            self.sound.forget()
            self.database.destroy()

    def _load(self, connection: Any) -> None:
        parts = dict(connection.execute("SELECT name, body FROM parts WHERE name IN ('facts', 'recodes', 'as_seen')"))
        facts = json.decode(parts.get("facts", b""), type=Facts)
        analysis = analyses.read(connection, facts.analysis_id) or _NOTHING_HEARD
        recodes = json.decode(parts.get("recodes", b"[]"), type=tuple[Utterance, ...])
        as_seen = json.decode(parts.get("as_seen", b"{}"), type=_AsSeen)
        entries = [json.decode(body, type=Entry) for (body,) in connection.execute("SELECT body FROM log")]
        self.analyses = analyses.records(connection)
        self.facts, self.analysis, self.recodes, self.as_seen = facts, analysis, recodes, as_seen
        self.log = {entry.id: entry for entry in entries}
        self.next_order = max((entry.order for entry in entries), default=0) + 1
        self._reviewed, self.database.stale = None, False

    def _erase(self, connection: Any, erasures: Sequence[Entry]) -> None:
        held = {record.id: self.read_analysis(record.id) for record in self.analyses}
        for record in self.analyses:
            left = held[record.id]
            for erasure in erasures:
                if self.facts.words_expired:  # nothing lies hidden under settled lines
                    left = erasing.analysis_without(left, [erasure.span])
                else:
                    seen = held.get(erasure.choice or record.id, _NOTHING_HEARD)
                    left = erasing.after_erasure(left, erasure, seen.utterances)
            analyses.put(connection, record, left)
        self.analyses = analyses.records(connection)
        self.analysis = analyses.read(connection, self.analysis_id) or _NOTHING_HEARD
        if self.as_seen:
            spans = [erasure.span for erasure in erasures]
            self._set_as_seen(connection, {k: erasing.lines_without(each, spans) for k, each in self.as_seen.items()})
        self.save_recodes(())
        self.sound.silence(connection, [*map(erasing.sound_of, erasures)])

    def _put_entry(self, connection: Any, entry: Entry) -> None:
        if entry != self.log.get(entry.id):
            connection.execute("REPLACE INTO log VALUES (?, ?)", [entry.id, encode(entry)])
            self.log[entry.id] = entry
            self.next_order = max(self.next_order, entry.order + 1)

    def _set_recodes(self, connection: Any, lines: Sequence[Utterance]) -> None:
        self.recodes = tuple(line for line in lines if line.code)
        _put(connection, "recodes", self.recodes)

    def _set_as_seen(self, connection: Any, as_seen: _AsSeen) -> None:
        self.as_seen = as_seen
        _put(connection, "as_seen", as_seen)


def opened_with(path: Path, library_keys: Sequence[bytes]) -> Database:
    """By the first key that fits. A renewal that was cut short leaves some files under an earlier one."""
    try:
        return Database(path, library_keys[0], _name_of(path))
    except Damaged:
        if len(library_keys) == 1:
            raise
        return opened_with(path, library_keys[1:])


def _name_of(path: Path) -> str:
    return f"Session {path.stem}"


def _gap_saver(session: Session) -> Callable[[tuple[Gap, ...]], None]:
    """Holds the session weakly, so that its keys and words leave memory as soon as nobody uses it."""
    held = weakref.proxy(session)
    return lambda gaps: held.change(gaps=gaps)


def _put(connection: Any, name: str, value: object) -> None:
    connection.execute("REPLACE INTO parts VALUES (?, ?)", [name, encode(value)])
