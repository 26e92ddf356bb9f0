"""A session's sound: a `Recording` that is on the disk within two seconds."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from nacl.secret import SecretBox

from mi_observer.observer_core.audio.recording import Gap
from mi_observer.observer_core.audio.samples import Samples, from_pcm16, silence, to_pcm16, tracks_of
from mi_observer.observer_core.library import chunks, keys
from mi_observer.observer_core.library.chunks import CHUNK
from mi_observer.observer_core.library.database import Database
from mi_observer.observer_core.library.records import encode
from mi_observer.observer_core.review.entries import Span
from mi_observer.observer_core.writing import CannotWrite

_CACHED = 30  # chunks; an engine that keeps up hears the sound as it was before compression
_RETRY_SECONDS = 1.0
_HELD = "The disk is full, so the newest sound is held in memory only. Free some space now, and it will be saved."


class Chunk(Struct, frozen=True):
    number: int
    samples: int
    opus: bytes


class Sound:
    def __init__(self, database: Database, gaps: tuple[Gap, ...], save_gaps: Callable[[tuple[Gap, ...]], None]) -> None:
        self.closed = True
        self.gaps = gaps
        self._database, self._save_gaps = database, save_gaps
        self._waiting = bytearray()  # not yet on the disk; it starts on a chunk's boundary
        self._cache: dict[int, Samples] = {}
        self._failed_at: float | None = None
        self._gaps_saved = len(gaps)
        self._when_saved: Callable[[], None] = lambda: None
        self.reload()

    def reload(self) -> None:
        stored = self._database.rows("SELECT body FROM parts WHERE name = 'audio_key'")
        self._box = SecretBox(stored[0][0]) if stored else None
        tracks = self._database.rows("SELECT body FROM parts WHERE name = 'tracks'")
        self.tracks = int(tracks[0][0]) if tracks else 1
        last = self._database.rows("SELECT number, samples FROM audio ORDER BY number DESC LIMIT 1")
        self._saved: int = last[0][0] * CHUNK + last[0][1] if last else 0
        self.length = self._saved + len(self._waiting) // self._bytes(1)
        self._cache.clear()

    def catch_up(self, gaps: tuple[Gap, ...]) -> None:
        """With another process, unless it is this one that is recording."""
        if self.closed and not self.unsaved:
            self.gaps, self._gaps_saved = gaps, len(gaps)
            self.reload()

    @property
    def unsaved(self) -> bool:
        return self._failed_at is not None

    def begin(self, when_saved: Callable[[], None] = lambda: None) -> None:
        """`when_saved` is called once it has been closed and all of it is on the disk, or it has been discarded."""
        with self._database.writing() as connection:
            self._need_key(connection)
        self.closed, self._when_saved = False, when_saved

    def append(self, samples: Samples) -> None:
        with self._database.lock:
            if self.closed:
                return
            if not self.length:
                self.tracks = tracks_of(samples)
            self._waiting += to_pcm16(samples)
            self.length += len(samples)
            if self._failed_at and time.monotonic() - self._failed_at < _RETRY_SECONDS:
                raise CannotWrite(_HELD)
            self.save()

    def mark_gap(self, reason: Literal["paused", "lost"]) -> None:
        with self._database.lock:
            if not self.closed:
                self.gaps += (Gap(self.length, reason),)
                self.save(everything=True)

    def close(self) -> None:
        with self._database.lock:
            self.closed = True
            self.save()

    def save(self, *, everything: bool = False) -> None:
        """Write what is waiting. If the disk refuses, it goes on waiting."""
        with self._database.lock:
            try:
                while len(self._waiting) >= self._bytes(CHUNK) or (self._waiting and self.closed):
                    self._saved += self._write_next()
                    del self._waiting[: self._bytes(CHUNK)]
                if everything and self._waiting:
                    self._write_next()  # written again once the chunk is full
                if len(self.gaps) > self._gaps_saved:
                    self._save_gaps(self.gaps)
                    self._gaps_saved = len(self.gaps)
            except CannotWrite as error:
                self._failed_at = time.monotonic()
                raise CannotWrite(_HELD) from error
            self._failed_at = None
            if self.closed:
                self._when_saved()

    def read(self, cursor: int, most: int) -> Samples:
        end = min(cursor + most, self.length)
        pieces = [silence(0, self.tracks)]
        for number in chunks.numbers_in((cursor, end), end):
            pieces.append(self._chunk(number)[max(cursor - number * CHUNK, 0) : end - number * CHUNK])
        return np.concatenate(pieces)

    def stored(self, number: int) -> Chunk:
        with self._database.using():
            rows = self._database.rows("SELECT samples, body FROM audio WHERE number = ?", number)
            return (
                Chunk(number, rows[0][0], self._box.decrypt(rows[0][1]))
                if rows and self._box
                else Chunk(number, 0, b"")
            )

    def chunks_without(self, spans: Sequence[Span]) -> Iterator[Chunk]:
        touched = {number for span in spans for number in chunks.numbers_in(span, self.length)}
        for (number,) in self._database.rows("SELECT number FROM audio"):
            if number not in touched:
                yield self.stored(number)
            elif not any(start <= number * CHUNK and (number + 1) * CHUNK <= end for start, end in spans):
                quiet = chunks.silenced(self._chunk(number), number * CHUNK, spans)
                yield Chunk(number, len(quiet), chunks.compress(quiet))

    def take(self, connection: Any, arrived: Sequence[Chunk], span: Span) -> None:
        """Inside a write. A chunk at an excerpt's edge keeps what an earlier excerpt gave it."""
        if arrived:
            self.tracks = tracks_of(chunks.expand(arrived[0].opus, arrived[0].samples))
            self._cache.clear()
        for chunk in arrived:
            self._need_key(connection)
            if chunk.number * CHUNK < span[0] or span[1] < (chunk.number + 1) * CHUNK:
                mixed = chunks.expand(chunk.opus, chunk.samples).copy()
                mixed += chunks.silenced(self._chunk(chunk.number), chunk.number * CHUNK, [span])[: len(mixed)]
                chunk = Chunk(chunk.number, len(mixed), chunks.compress(mixed))
            self._put(connection, chunk)

    def silence(self, connection: Any, spans: Sequence[Span]) -> None:
        """Inside a write."""
        for number in sorted({number for span in spans for number in chunks.numbers_in(span, self.length)}):
            quiet = chunks.silenced(self._chunk(number), number * CHUNK, spans)[: self.length - number * CHUNK]
            self._put(connection, Chunk(number, len(quiet), chunks.compress(quiet)))

    def forget(self) -> None:
        self.closed, self._failed_at = True, None
        self._waiting.clear()
        self._cache.clear()
        self._when_saved()

    def _bytes(self, frames: int) -> int:
        return 2 * self.tracks * frames

    def _write_next(self) -> int:
        samples, number = from_pcm16(self._waiting[: self._bytes(CHUNK)], self.tracks), self._saved // CHUNK
        with self._database.writing() as connection:
            self._put(connection, Chunk(number, len(samples), chunks.compress(samples)))
        self._remember(number, samples)
        return len(samples)

    def _need_key(self, connection: Any) -> None:
        if self._box is None:
            self._box = SecretBox(keys.new_key())
            connection.execute("INSERT INTO parts VALUES ('audio_key', ?)", [bytes(self._box)])

    def _put(self, connection: Any, chunk: Chunk) -> None:
        assert self._box
        sealed = bytes(self._box.encrypt(chunk.opus))
        connection.execute("REPLACE INTO audio VALUES (?, ?, ?)", [chunk.number, chunk.samples, sealed])
        if self.tracks > 1:
            connection.execute("INSERT OR IGNORE INTO parts VALUES ('tracks', ?)", [encode(self.tracks)])
        self._cache.pop(chunk.number, None)

    def _chunk(self, number: int) -> Samples:
        with self._database.lock:
            if self._waiting and (offset := number * CHUNK - self._saved) >= 0:
                return from_pcm16(self._waiting[self._bytes(offset) : self._bytes(offset + CHUNK)], self.tracks)
            if number not in self._cache:
                stored = self.stored(number)
                missing = silence(CHUNK, self.tracks)
                self._remember(number, chunks.expand(stored.opus, stored.samples) if stored.samples else missing)
            return self._cache[number]

    def _remember(self, number: int, samples: Samples) -> None:
        self._cache[number] = samples
        if len(self._cache) > _CACHED:
            del self._cache[next(iter(self._cache))]
