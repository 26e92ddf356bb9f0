"""One session's file: its facts, its sound, the model's analysis and, apart from that, the log of people's edits."""

import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import json, structs

from mi_observer.observer_core.audio.recording import Gap
from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.library.database import Database
from mi_observer.observer_core.library.records import Copy, Facts, encode
from mi_observer.observer_core.library.sound import Sound
from mi_observer.observer_core.review import erasing
from mi_observer.observer_core.review.entries import Entry
from mi_observer.observer_core.review.reviewed import Reviewed

SUFFIX = ".session"
_SCHEMA = Path(__file__).with_name("schema.sql")
_NOTHING_HEARD = Analysis((), 0, {})


class Session:
    """Every method may be called from any thread. It holds its own keys, and so works on in a locked library."""

    def __init__(self, path: Path, library_key: bytes, new: Facts | None = None) -> None:
        schema = _SCHEMA.read_text(encoding="utf-8") if new else None
        self.database = Database(path, library_key, f"Session {path.name.partition('.')[0]}", schema)
        if new:
            with self.database.writing() as connection:
                _put(connection, "facts", new)
        self._connection: Any = None
        self._reviewed: Reviewed | None = None
        parts = dict(self.database.rows("SELECT name, body FROM parts WHERE name != 'audio_key'"))
        self.facts = json.decode(parts["facts"], type=Facts)
        self.analysis = json.decode(parts["analysis"], type=Analysis) if "analysis" in parts else _NOTHING_HEARD
        self.recodes = json.decode(parts.get("recodes", b"[]"), type=tuple[Utterance, ...])
        entries = (json.decode(body, type=Entry) for (body,) in self.database.rows("SELECT body FROM log"))
        self.log = {entry.id: entry for entry in entries}
        self.next_order = max((entry.order for entry in self.log.values()), default=0) + 1
        self.sound = Sound(self.database, self.facts.gaps, _gap_saver(self))

    @property
    def id(self) -> str:
        return self.facts.id

    @property
    def own_call(self) -> bool:
        """A call recorded here, whose first track is known to be the clinician's microphone."""
        return self.sound.tracks == 2 and not self.facts.source

    @property
    def reviewed(self) -> Reviewed:
        if (reviewed := self._reviewed) is None:
            with self.database.lock:
                log, settled = list(self.log.values()), self.facts.words_expired
                reviewed = self._reviewed = Reviewed(self.analysis, log, self.recodes, settled=settled)
        return reviewed

    @contextmanager
    def changing(self) -> Iterator[Any]:
        """Changes made inside are saved together. If that fails, what is in memory goes back to what is on disk."""
        with self.database.lock:
            if self._connection:
                yield self._connection
                return
            before = self.facts, self.analysis, self.recodes, dict(self.log)
            try:
                with self.database.writing() as self._connection:
                    yield self._connection
            except BaseException:
                self.facts, self.analysis, self.recodes, self.log = before
                raise
            finally:
                self._connection = self._reviewed = None

    def change(self, **facts: Any) -> None:
        with self.changing() as connection:
            self.facts = structs.replace(self.facts, **facts)
            _put(connection, "facts", self.facts)

    def note_copy(self, copy: Copy) -> None:
        self.change(copies=(*self.facts.copies, copy))

    def save_analysis(self, analysis: Analysis, *, analysed: bool = True, live: bool = False) -> None:
        """The log is left alone, so people's edits outlive the analysis they were made on."""
        with self.changing() as connection:
            if self.facts.words_expired:
                return
            spans = erasing.erased_spans(self.log.values())
            self.analysis = replace(analysis, utterances=erasing.lines_without(analysis.utterances, spans))
            _put(connection, "analysis", self.analysis)
            self._set_recodes(())
            self.change(analysed=analysed, awaits_better_pass=live and analysed and not self.facts.audio_expired)

    def save_recodes(self, lines: Sequence[Utterance]) -> None:
        with self.changing():
            if not self.facts.words_expired:
                self._set_recodes((*self.recodes, *lines))

    def add_entries(self, entries: Iterable[Entry]) -> int:
        """Returns how many were new. An erasure takes effect here, and holds against whatever arrives later."""
        with self.changing() as connection:
            new = {entry.id: entry for entry in entries if entry.id not in self.log}
            fresh = erasing.erased_spans(new.values())
            spans = fresh + erasing.erased_spans(self.log.values())
            for entry in [*new.values(), *(self.log.values() if fresh else ())]:
                left = erasing.entry_without(entry, spans)
                if entry.id in new or left is not entry:
                    self.put_entry(erasing.wordless_entry(left) if self.facts.words_expired else left)
            if fresh:
                self.analysis = replace(
                    self.analysis, utterances=erasing.lines_without(self.analysis.utterances, fresh)
                )
                _put(connection, "analysis", self.analysis)
                self._set_recodes(self.recodes)
                self.sound.silence(connection, fresh)
            return len(new)

    def add_step(self, entries: Sequence[Entry]) -> None:
        """What a person has just done here, which comes after everything in the log."""
        with self.database.lock:
            before = self._reviewed if all(entry.order >= self.next_order for entry in entries) else None
            self.add_entries(entries)
            self._reviewed = before and before.with_codes(entries)

    def put_entry(self, entry: Entry) -> None:
        with self.database.lock:
            self._connection.execute("REPLACE INTO log VALUES (?, ?)", [entry.id, encode(entry)])
            self.log[entry.id] = entry
            self.next_order = max(self.next_order, entry.order + 1)

    def expire_audio(self) -> None:
        with self.database.lock:
            with self.changing() as connection:
                connection.execute("DELETE FROM parts WHERE name = 'audio_key'")
                connection.execute("DELETE FROM audio")
                self.change(audio_expired=True, awaits_better_pass=False)
            self.sound.reload()

    def expire_words(self) -> None:
        """The lines are settled as people left them, so that the scores stay exactly as they were."""
        self.expire_audio()
        with self.changing() as connection:
            lines = tuple(erasing.wordless_line(line.modelled) for line in self.reviewed.lines)
            self.analysis = replace(self.analysis, utterances=lines, warnings=())
            _put(connection, "analysis", self.analysis)
            self._set_recodes(())
            for entry in list(self.log.values()):
                self.put_entry(erasing.wordless_entry(entry))
            self.change(words_expired=True, warnings=())

    def destroy(self) -> None:
        with self.database.lock:
            self.sound.forget()
            self.database.destroy()

    def _set_recodes(self, lines: Sequence[Utterance]) -> None:
        kept = erasing.lines_without(lines, erasing.erased_spans(self.log.values()))
        self.recodes = tuple(line for line in kept if line.code)
        _put(self._connection, "recodes", self.recodes)


def _gap_saver(session: Session) -> Callable[[tuple[Gap, ...]], None]:
    """Holds the session weakly, so that its keys and words leave memory as soon as nobody uses it."""
    held = weakref.proxy(session)
    return lambda gaps: held.change(gaps=gaps)


def _put(connection: Any, name: str, value: object) -> None:
    connection.execute("REPLACE INTO parts VALUES (?, ?)", [name, encode(value)])
