"""Two devices, each with a clock of its own, as the two columns of one sound.

Only the times at which blocks arrive say how the two line up. A block can be late but never early, so the earliest
arrivals are the truth. Where one device gave nothing, its track gets silence, and the other loses nothing.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.dialogue import SAMPLE_RATE

MICROPHONE, CALL = 0, 1
_PATIENCE_SECONDS = 1.0  # until then, sound that is missing may only be late
_BREAK = SAMPLE_RATE // 10  # further apart than this is a break in one track, and not drift
_CLOSE_ENOUGH = SAMPLE_RATE // 500
_SLIP_EVERY = 800  # samples; so drift of up to 0.12% is followed
_REMEMBERED = 100  # blocks


class _Track:
    """An `origin` is the moment of the track's first sample, as one block's arrival implies it, in samples."""

    def __init__(self) -> None:
        self.waiting: deque[tuple[float, float, Samples]] = deque()  # arrival, origin, samples
        self.past_origins: deque[float] = deque(maxlen=_REMEMBERED)
        self._added = self._taken = 0

    @property
    def arrival(self) -> float:
        return self.waiting[0][0]

    @property
    def ready(self) -> int:
        return len(self.waiting[0][2])

    def add(self, samples: Samples, arrival: float) -> None:
        self._added += len(samples)
        self.waiting.append((arrival, arrival * SAMPLE_RATE - self._added, samples))

    def moment(self, *, unbroken: bool) -> float:
        """Of the next sample. Past blocks make it steadier, but only if there has been no break since."""
        return self._taken + min([*(origin for _, origin, _ in self.waiting), *(self.past_origins if unbroken else ())])

    def take(self, count: int) -> Samples:
        arrival, origin, samples = self.waiting.popleft()
        if count < len(samples):
            self.waiting.appendleft((arrival, origin, samples[count:]))
        else:
            self.past_origins.append(origin)
        self._taken += count
        return samples[:count]


class TrackAligner:
    def __init__(self) -> None:
        self._tracks = _Track(), _Track()
        self._lined_up = False
        self._since_slip = 0

    def add(self, track: int, samples: Samples, arrival: float) -> Samples:
        """`arrival` is when the block's last sample came, in seconds. Returns the (n, 2) sound that is now settled."""
        if len(samples):
            self._tracks[track].add(samples, arrival)
        return self._settled(arrival - _PATIENCE_SECONDS)

    def flush(self) -> Samples:
        return self._settled(np.inf)

    def _settled(self, overdue: float) -> Samples:
        return np.concatenate([np.zeros((0, 2), np.float32), *self._pieces(overdue)])

    def _pieces(self, overdue: float) -> Iterator[Samples]:
        microphone, call = self._tracks
        while microphone.waiting or call.waiting:
            if not (microphone.waiting and call.waiting):
                lone = MICROPHONE if microphone.waiting else CALL
                if self._tracks[lone].arrival > overdue:
                    return
                yield self._alone(lone, self._tracks[lone].ready)
                continue
            lead = round(call.moment(unbroken=False) - microphone.moment(unbroken=False))
            if self._lined_up and abs(lead) <= _BREAK:
                yield self._together()
            elif max(microphone.arrival, call.arrival) > overdue:
                return
            elif abs(lead) > _CLOSE_ENOUGH:
                earlier = MICROPHONE if lead > 0 else CALL
                yield self._alone(earlier, min(abs(lead), self._tracks[earlier].ready))
            else:
                self._lined_up = True
                microphone.past_origins.clear()
                call.past_origins.clear()

    def _alone(self, track: int, count: int) -> Samples:
        self._lined_up = False
        piece = np.zeros((count, 2), np.float32)
        piece[:, track] = self._tracks[track].take(count)
        return piece

    def _together(self) -> Samples:
        microphone, call = self._tracks
        lead = call.moment(unbroken=True) - microphone.moment(unbroken=True)
        count = min(microphone.ready, call.ready)
        self._since_slip += count
        if abs(lead) <= _CLOSE_ENOUGH or self._since_slip < _SLIP_EVERY or count < 2:
            return np.column_stack([microphone.take(count), call.take(count)])
        self._since_slip = min(self._since_slip - _SLIP_EVERY, _SLIP_EVERY)
        if lead > 0:
            return np.column_stack([microphone.take(count), _one_longer(call.take(count - 1))])
        return np.column_stack([_one_longer(microphone.take(count - 1)), call.take(count)])


def _one_longer(samples: Samples) -> Samples:
    """Repeats a sample where the wave is flattest, so that it cannot be heard."""
    flattest = int(np.abs(np.diff(samples, append=np.inf)).argmin())
    return np.insert(samples, flattest, samples[flattest])
