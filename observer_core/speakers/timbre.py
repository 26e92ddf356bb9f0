"""The level and colour of a stretch, frame by frame: far cheaper than a voiceprint, and fine enough for one word."""

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.typing import NDArray
from scipy.fft import dct
from scipy.ndimage import uniform_filter1d

from mi_observer.observer_core.audio.samples import Samples

Floats = NDArray[np.float64]
FRAME = 160  # samples
_MEL = FeatureExtractor(hop_length=FRAME)
_COEFFICIENTS = 40
_SIDE = 70  # frames compared on either side of a place
_AUDIBLE = 20  # decibels below the loudest frame


class Timbre:
    def __init__(self, samples: Samples) -> None:
        peak = max(float(np.abs(samples).max()), 1e-6)
        bands = 40 * _MEL(samples / peak).T.astype(np.float64) + 20 * np.log10(peak)  # (frames, mels) in decibels
        self._level = 10 * np.log10(np.sum(10 ** (bands / 10), axis=1))
        self._smooth = uniform_filter1d(self._level, 5)
        self._frames = np.column_stack([self._level, dct(bands, norm="ortho")[:, 1:_COEFFICIENTS]])
        self._spread = self._frames.std(axis=0) + 1e-6

    def __len__(self) -> int:
        return len(self._level)

    def of(self, start: int, end: int) -> Floats:
        """The mean level and cepstrum of the louder half of these frames."""
        span = self._span(start, end)
        level = self._level[span]
        mean: Floats = self._frames[span][level >= np.median(level)].mean(axis=0)
        return mean

    def quietest(self, start: int, end: int) -> int:
        span = self._span(start, end)
        return int(span.start + self._smooth[span].argmin())

    def audible(self, start: int, end: int) -> tuple[int, int]:
        """These frames without the quiet at either end."""
        span = self._span(start, end)
        heard = np.flatnonzero(self._smooth[span] >= self._smooth[span].max() - _AUDIBLE) + span.start
        return max(int(heard[0]) - 4, span.start), min(int(heard[-1]) + 5, span.stop)

    def contrast(self, place: int) -> tuple[float, float]:
        """How the sound differs across a place: in decibels, and in standard deviations of its colour."""
        difference = self.of(place, place + _SIDE) - self.of(place - _SIDE, place)
        return abs(float(difference[0])), float(np.sqrt(np.square(difference / self._spread)[1:20].mean()))

    def _span(self, start: int, end: int) -> slice:
        start = min(max(start, 0), len(self) - 1)
        return slice(start, min(max(end, start + 1), len(self)))
