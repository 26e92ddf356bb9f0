"""Silence the parts of one channel that are only the other channel's sound, heard again through a loudspeaker.

Nothing is subtracted, since a laptop's loudspeaker distorts too much for that. A moment is kept whole if it holds
more than the echo could explain, and is silenced if not.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.dialogue import SAMPLE_RATE

LATEST, EARLIEST = SAMPLE_RATE * 4 // 5, SAMPLE_RATE // 4  # an echo may seem early, as the two devices buffer apart
_FRAME = 512
_BANDS = np.array([5, 10, 16, 24, 34, 48, 66, 90, 120])  # edges in FFT bins: 150 Hz to 3.8 kHz, which any call carries
_CLEAR_PEAK = 9.0  # standard deviations; unrelated speech stays under about 7
_RINGING = 0.6  # the share of a frame's power that a lively room still holds one frame later
_HEADROOM = 5.0  # how far a frame's echo may exceed its usual strength
_LEAST_FRAMES, _MARGIN_FRAMES = 4, 6

Powers = NDArray[np.float64]


def without_echo(heard: Samples, other: Samples) -> Samples | None:
    """None if there is no echo. `other` begins `LATEST` samples before `heard`, and ends `EARLIEST` after it."""
    start = _where_it_lines_up(heard, other)
    if start is None:
        return None
    own, source = _spectra(heard), _spectra(other[start : start + len(heard)])
    power = _in_bands(np.abs(own) ** 2)
    left = (power - _HEADROOM * _echo_power(own, source)).clip(0).sum(1)
    total = power.sum(1)
    speaks = (left > 0.4 * total) & (left > max(0.01 * np.percentile(total, 95), 4 * np.percentile(total, 5)))
    sustained = ndimage.convolve1d(speaks.astype(int), np.ones(2 * _LEAST_FRAMES - 1, int), mode="constant")
    kept = ndimage.binary_dilation(speaks & (sustained >= _LEAST_FRAMES), iterations=_MARGIN_FRAMES)
    return np.where(np.pad(kept.repeat(_FRAME), (0, len(heard) % _FRAME), "edge"), heard, np.float32(0))


def _where_it_lines_up(heard: Samples, other: Samples) -> int | None:
    """By the whitened cross-correlation (GCC-PHAT), which has one sharp peak where a sound recurs."""
    size = fft.next_fast_len(len(other), real=True)
    cross = fft.rfft(other, size) * fft.rfft(heard, size).conj()
    cross[size * _BANDS[-1] // _FRAME :] = 0
    likeness = np.abs(fft.irfft(cross / (np.abs(cross) + 1e-9), size)[: LATEST + EARLIEST + 1])
    return int(likeness.argmax()) if likeness.max() > _CLEAR_PEAK * np.sqrt(np.square(likeness).mean()) else None


def _echo_power(own: NDArray[np.complex128], source: NDArray[np.complex128]) -> Powers:
    """(frames, bands): the echo to expect."""
    played = _in_bands(np.abs(source) ** 2)
    ringing = ndimage.maximum_filter1d(played, 3, axis=0)
    for frame in range(1, len(ringing)):
        ringing[frame] = np.maximum(ringing[frame], _RINGING * ringing[frame - 1])
    loud = played.sum(1) >= 0.03 * np.percentile(played.sum(1), 98)
    usual = np.percentile(_in_bands(np.abs(own[loud]) ** 2) / (ringing[loud] + 1e-12), 65, axis=0)
    # Talking over the other person inflates that, but not the part that keeps in phase with the source.
    energy = (np.abs(source) ** 2).sum(0) + 1e-12
    in_phase = _in_bands(np.abs((own * source.conj()).sum(0)) ** 2 / energy) / _in_bands(energy)
    expected: Powers = ringing * np.minimum(usual, 6 * in_phase)
    return expected


def _spectra(samples: Samples) -> NDArray[np.complex128]:
    frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    return np.asarray(fft.rfft(frames * np.hanning(_FRAME)))


def _in_bands(power: Powers) -> Powers:
    return np.add.reduceat(power[..., : _BANDS[-1]], _BANDS[:-1], axis=-1)
