"""The recording is the buffer: one writer appends, and readers follow with a cursor at their own pace."""

import threading
from dataclasses import dataclass
from typing import Literal, Protocol

from mi_observer.observer_core.audio.samples import Samples, from_pcm16, to_pcm16, tracks_of


@dataclass(frozen=True)
class Gap:
    """Time passed here that the recording does not hold. Positions count recorded samples only."""

    position: int
    reason: Literal["paused", "lost"]


class Recording(Protocol):
    """Every method may be called from any thread. The first sound decides whether it has one track or two."""

    @property
    def length(self) -> int: ...

    @property
    def closed(self) -> bool: ...

    @property
    def gaps(self) -> tuple[Gap, ...]: ...

    def append(self, samples: Samples) -> None: ...

    def mark_gap(self, reason: Literal["paused", "lost"]) -> None: ...

    def close(self) -> None:
        """Nothing more will be appended. Reading goes on."""

    def read(self, cursor: int, most: int) -> Samples: ...


class MemoryRecording:
    """A recording that never touches the disk."""

    def __init__(self) -> None:
        self.closed = False
        self.gaps: tuple[Gap, ...] = ()
        self._pcm = bytearray()
        self._tracks = 1
        self._lock = threading.Lock()

    @property
    def length(self) -> int:
        return len(self._pcm) // (2 * self._tracks)

    def append(self, samples: Samples) -> None:
        with self._lock:
            if not self._pcm:
                self._tracks = tracks_of(samples)
            self._pcm += to_pcm16(samples)

    def mark_gap(self, reason: Literal["paused", "lost"]) -> None:
        with self._lock:
            self.gaps += (Gap(self.length, reason),)

    def close(self) -> None:
        self.closed = True

    def read(self, cursor: int, most: int) -> Samples:
        with self._lock:
            frame = 2 * self._tracks
            return from_pcm16(self._pcm[frame * cursor : frame * (cursor + most)], self._tracks)
