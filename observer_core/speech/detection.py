"""Find stretches of speech in a stream, with the Silero detector that faster-whisper ships."""

from dataclasses import dataclass

import numpy as np
from faster_whisper.vad import get_vad_model

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.dialogue import SAMPLE_RATE

_FRAME, _CONTEXT = 512, 64  # samples; fixed by the model
_BEGINS, _ENDS = 0.4, 0.25  # probabilities of speech


def _frames(seconds: float) -> int:
    return round(seconds * SAMPLE_RATE / _FRAME)


_MARGIN = _frames(0.2)
_LEAST_SPEECH = _frames(0.1)


@dataclass(frozen=True)
class Cuts:
    """Where stretches end, in frames."""

    pause: int
    long: int  # beyond this, a monologue is cut at a mere breath
    breath: int
    longest: int  # here it is cut at its quietest moment


PATIENT = Cuts(_frames(0.42), _frames(6), _frames(0.2), _frames(14))
PROMPT = Cuts(_frames(0.32), _frames(2.2), _frames(0.1), _frames(4.5))  # live; a second hearing mends a bad cut


@dataclass(frozen=True, eq=False)
class Stretch:
    start: int
    samples: Samples
    channel: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.samples)


class SpeechDetector:
    def __init__(self, cuts: Cuts = PATIENT) -> None:
        self._cuts = cuts
        # faster-whisper's own wrapper forgets the model's state on every call.
        self._session = get_vad_model().session
        self._state = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}
        self._unread = np.zeros(_CONTEXT, np.float32)
        self._held: list[tuple[Samples, float]] = []  # frames, each with its probability of speech
        self._held_from = 0
        self._speaking = False
        self._quiet = 0

    def feed(self, samples: Samples) -> list[Stretch]:
        self._unread = np.concatenate([self._unread, samples])
        if len(self._unread) < _CONTEXT + _FRAME:
            return []
        windows = np.lib.stride_tricks.sliding_window_view(self._unread, _CONTEXT + _FRAME)[::_FRAME].copy()
        self._unread = self._unread[len(windows) * _FRAME :]
        speech, self._state["h"], self._state["c"] = self._session.run(None, {"input": windows, **self._state})
        stretches = []
        for window, probability in zip(windows, speech.ravel(), strict=True):
            self._held.append((window[_CONTEXT:], probability))
            stretches += self._advance(probability)
        return stretches

    def finish(self) -> list[Stretch]:
        """Close the stretch in progress. Feeding may go on afterwards."""
        self._speaking = False
        return self._release(len(self._held))

    def _advance(self, probability: float) -> list[Stretch]:
        self._speaking |= probability >= _BEGINS
        if not self._speaking:
            return self._release(max(len(self._held) - _MARGIN, 0))
        self._quiet = self._quiet + 1 if probability < _ENDS else 0
        cuts = self._cuts
        if self._quiet >= (cuts.breath if len(self._held) > cuts.long else cuts.pause):
            self._speaking = False
            return self._release(len(self._held) - max(self._quiet - _MARGIN, self._quiet // 2))
        if len(self._held) >= cuts.longest:
            loudness = [np.abs(frame).mean() for frame, _ in self._held[cuts.long :]]
            return self._release(cuts.long + 2 + int(np.argmin(np.convolve(loudness, np.ones(4), "valid"))))
        return []

    def _release(self, count: int) -> list[Stretch]:
        released, self._held = self._held[:count], self._held[count:]
        start, self._held_from = self._held_from, self._held_from + count * _FRAME
        if sum(probability >= _BEGINS for _, probability in released) < _LEAST_SPEECH:
            return []
        return [Stretch(start, np.concatenate([frame for frame, _ in released]))]
