"""Ten seconds of the owner's voice, kept among the library's sealed settings and in no session."""

import numpy as np

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import chunks
from mi_observer.observer_core.library.library import Library

LENGTH = 10 * SAMPLE_RATE
_FRAME = SAMPLE_RATE // 50
_LEAST_SPEECH = 3 * SAMPLE_RATE
_FAINTEST = 0.002  # -54 dB
_ABOVE_THE_ROOM = 3  # speech rises and falls; a hum or a hiss does not


def enrol(library: Library, samples: Samples) -> None:
    samples = samples[: min(len(samples) // _FRAME * _FRAME, LENGTH)]
    if len(samples) < _LEAST_SPEECH or _speech_in(samples) < _LEAST_SPEECH:
        raise ObserverError(
            "Too little speech was heard, so nothing was saved. Check that the meter moves, and talk all the time."
        )
    library.configure(voice=chunks.compress(np.pad(samples, (0, LENGTH - len(samples)))))


def enrolled(library: Library) -> Samples | None:
    return chunks.expand(voice, LENGTH) if (voice := library.settings.voice) else None


def forget(library: Library) -> None:
    library.configure(voice=b"")


def _speech_in(samples: Samples) -> int:
    loudness = samples.reshape(-1, _FRAME).std(axis=1)
    return _FRAME * int((loudness > max(_FAINTEST, _ABOVE_THE_ROOM * float(np.quantile(loudness, 0.1)))).sum())
