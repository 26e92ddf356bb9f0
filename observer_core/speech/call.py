"""Stretches of speech from a call's two channels, with the echo taken out."""

from dataclasses import replace

import numpy as np

from mi_observer.observer_core.audio.echo import EARLIEST, LATEST, without_echo
from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.speech.detection import Cuts, SpeechDetector, Stretch

_REMEMBERED = 18 * SAMPLE_RATE  # more than the longest stretch and its echo's delay
_FAINT = 0.1  # of the other channel's amplitude


class CallDetector:
    """Takes (frames, 2), and has the methods of `SpeechDetector`."""

    def __init__(self, cuts: Cuts) -> None:
        self._detectors = SpeechDetector(cuts), SpeechDetector(cuts)
        self._recent = np.zeros((_REMEMBERED, 2), np.float32)
        self._length = 0

    def feed(self, samples: Samples) -> list[Stretch]:
        stretches = []
        for start in range(0, len(samples), SAMPLE_RATE):
            block = samples[start : start + SAMPLE_RATE]
            self._recent = np.concatenate([self._recent[len(block) :], block])
            self._length += len(block)
            stretches += self._own_speech([each.feed(block[:, i]) for i, each in enumerate(self._detectors)])
        return stretches

    def finish(self) -> list[Stretch]:
        return self._own_speech([detector.finish() for detector in self._detectors])

    def _own_speech(self, found: list[list[Stretch]]) -> list[Stretch]:
        stretches = [
            replace(piece, channel=channel)
            for channel, each in enumerate(found)
            for stretch in each
            for piece in self._outside_the_echo(stretch, channel)
        ]
        return sorted(stretches, key=lambda stretch: stretch.start)

    def _outside_the_echo(self, stretch: Stretch, channel: int) -> list[Stretch]:
        first = _REMEMBERED - (self._length - stretch.start) - LATEST
        other = np.pad(self._recent[first:, 1 - channel], (0, EARLIEST))[: LATEST + len(stretch.samples) + EARLIEST]
        # A sound lines up with its own echo too. The call gets at most a faint leak, so anything more is a source.
        is_source = channel == 1 and np.abs(stretch.samples).max() > _FAINT * np.abs(other).max()
        own = None if is_source else without_echo(stretch.samples, other)
        if own is None:
            return [stretch]
        detector = SpeechDetector()
        return [replace(piece, start=stretch.start + piece.start) for piece in detector.feed(own) + detector.finish()]
