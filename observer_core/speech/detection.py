"""Find stretches of speech in a stream, with the Silero detector that faster-whisper ships."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from faster_whisper.vad import get_vad_model

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.dialogue import SAMPLE_RATE

FRAME, _CONTEXT = 512, 64  # samples; fixed by the model
_BEGINS, _ENDS = 0.2, 0.15  # chances of speech. Low, because a ringing room lowers them for real words
_FADING = 0.97  # of the remembered peak, each frame: the gain follows a quiet speaker within a second
_FAINTEST = 0.003  # the lowest peak that is brought to full level


def _frames(seconds: float) -> int:
    return round(seconds * SAMPLE_RATE / FRAME)


_MARGIN = _frames(0.2)
_LEAST_SPEECH = _frames(0.1)
_FRESH_START, _LEAD_IN = _frames(2), _frames(0.6)


@dataclass(frozen=True)
class Cuts:
    """Where stretches end, in frames."""

    pause: int
    long: int  # beyond this, a monologue is cut at a mere breath
    breath: int
    longest: int  # here it is cut at its quietest moment
    fall: float = 0.0  # a fall to this share of the last second's highest chance is a pause too


PATIENT = Cuts(_frames(0.42), _frames(6), _frames(0.2), _frames(14))
PROMPT = Cuts(_frames(0.22), _frames(1.6), _frames(0.13), _frames(4), 0.4)  # live; a second hearing mends a bad cut


@dataclass(frozen=True, eq=False)
class Stretch:
    start: int
    samples: Samples
    channel: int = 0
    chances: Samples = field(default_factory=lambda: np.zeros(0, np.float32))  # of speech, in each `FRAME`

    @property
    def end(self) -> int:
        return self.start + len(self.samples)


def length_of(stretches: Iterable[Stretch]) -> int:
    return sum(len(stretch.samples) for stretch in stretches)


def joined(stretches: Sequence[Stretch]) -> Samples:
    """Each is brought to one level, so that a quiet speaker is as loud as the other."""
    return np.concatenate([s.samples * np.float32(0.5 / max(float(np.abs(s.samples).max()), 0.005)) for s in stretches])


class SpeechDetector:
    def __init__(self, cuts: Cuts = PATIENT) -> None:
        self._cuts = cuts
        # faster-whisper's own wrapper forgets the model's state on every call.
        self._session = get_vad_model().session
        self._state: dict[str, Samples] = {}
        self._unread = np.zeros(_CONTEXT, np.float32)
        self._held: list[tuple[Samples, float]] = []  # frames, each with its probability of speech
        self._held_from = 0
        self._recent = np.zeros((0, _CONTEXT + FRAME), np.float32)
        self._peak = 0.0
        self._speaking = False
        self._quiet = 0

    def feed(self, samples: Samples) -> list[Stretch]:
        self._unread = np.concatenate([self._unread, samples])
        if len(self._unread) < _CONTEXT + FRAME:
            return []
        windows = np.lib.stride_tricks.sliding_window_view(self._unread, _CONTEXT + FRAME)[::FRAME].copy()
        self._unread = self._unread[len(windows) * FRAME :]
        stretches = []
        for some in np.split(windows, range(-self._frames_read % _FRESH_START, len(windows), _FRESH_START)):
            stretches += self._read(some) if len(some) else []
        return stretches

    def finish(self) -> list[Stretch]:
        """Close the stretch in progress. Feeding may go on afterwards."""
        self._speaking = False
        return self._release(len(self._held))

    def _read(self, windows: Samples) -> list[Stretch]:
        given = self._levelled(windows)
        lead_in, self._recent = self._recent, np.concatenate([self._recent, given])[-_LEAD_IN:]
        # After a minute of music or noise, the model's state can leave it deaf to all the speech that follows.
        if self._frames_read % _FRESH_START == 0 and not self._speaking:
            self._state = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}
            given = np.concatenate([lead_in, given])  # a new state takes any sound for speech at first
        chances, self._state["h"], self._state["c"] = self._session.run(None, {"input": given, **self._state})
        stretches = []
        for window, probability in zip(windows, chances.ravel()[-len(windows) :], strict=True):
            self._held.append((window[_CONTEXT:], probability))
            stretches += self._advance(probability)
        return stretches

    @property
    def _frames_read(self) -> int:
        return self._held_from // FRAME + len(self._held)

    def _levelled(self, windows: Samples) -> Samples:
        """The detector misses faint speech that it finds at an ordinary level."""
        peaks = np.abs(windows).max(axis=1)
        for index, peak in enumerate(peaks):
            peaks[index] = self._peak = max(peak, self._peak * _FADING, _FAINTEST)
        levelled: Samples = windows * (0.5 / peaks)[:, None]
        return levelled

    def _advance(self, probability: float) -> list[Stretch]:
        self._speaking |= probability >= _BEGINS
        if not self._speaking:
            return self._release(max(len(self._held) - _MARGIN, 0))
        cuts = self._cuts
        ends = max(_ENDS, cuts.fall * max(chance for _, chance in self._held[-_frames(1) :]))
        self._quiet = self._quiet + 1 if probability < ends else 0
        if self._quiet >= (cuts.breath if len(self._held) > cuts.long else cuts.pause):
            self._speaking = False
            return self._release(len(self._held) - max(self._quiet - _MARGIN, 0))
        if len(self._held) >= cuts.longest:
            loudness = [np.abs(frame).mean() for frame, _ in self._held[cuts.long :]]
            return self._release(cuts.long + 2 + int(np.argmin(np.convolve(loudness, np.ones(4), "valid"))))
        return []

    def _release(self, count: int) -> list[Stretch]:
        released, self._held = self._held[:count], self._held[count:]
        start, self._held_from = self._held_from, self._held_from + count * FRAME
        if sum(probability >= _BEGINS for _, probability in released) < _LEAST_SPEECH:
            return []
        frames, chances = zip(*released, strict=True)
        return [Stretch(start, np.concatenate(frames), chances=np.array(chances, np.float32))]
