"""Does a stereo recording hold one person in each channel, as a recorded call does?"""

from collections.abc import Iterable

import numpy as np

from mi_observer.observer_core.audio.samples import Samples

_FRAME = 1600
# Decibels, against a channel's own loud speech.
_SPEAKING, _SILENT, _PAUSE, _NEAR_THE_NOISE = -12, -32, -20, 5
_UNUSED = -35  # against the other channel
_LEAST_SHARE, _LEAST_FRAMES = 0.05, 5


def people_by_channel(blocks: Iterable[Samples]) -> list[int] | None:
    """The two channels, with any that hears the other first. None for ordinary or one-sided stereo.

    Both must hold speech, and one must fall silent while the other speaks. One is enough, since a microphone
    hears the call's loudspeaker but the call does not hear the microphone.
    Ordinary stereo has both people in both channels, however they are panned.
    """
    power = [np.square(b[: len(b) // _FRAME * _FRAME]).reshape(-1, _FRAME, 2).mean(1) for b in blocks]
    levels = 10 * np.log10(np.concatenate(power) + 1e-10)  # (frames, channels)
    if len(levels) < 2 * _LEAST_FRAMES:
        return None
    noise, loud = np.percentile(levels, [5, 98.5], axis=0)
    if (noise - loud > _PAUSE).any() or loud.min() - loud.max() < _UNUSED:
        return None
    speaking = levels > loud + _SPEAKING
    silent = levels < np.clip(noise + _NEAR_THE_NOISE, loud + _SILENT, loud + _PAUSE - _NEAR_THE_NOISE)
    alone = (speaking & silent[:, ::-1]).sum(0)
    if not (alone >= np.maximum(_LEAST_SHARE * speaking.sum(0), _LEAST_FRAMES)).any():
        return None
    unheard = alone / speaking.sum(0)  # the share of each channel's speech that the other lacks
    return [1, 0] if unheard[0] < 0.5 * unheard[1] else [0, 1]
