"""Describe the clinician's voice from about ten seconds of them reading aloud."""

from typing import TYPE_CHECKING

import numpy as np

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.speech.detection import SpeechDetector

if TYPE_CHECKING:
    from mi_observer.observer_core.speakers.voice_models import VoiceModel, Voiceprint

_PIECE = 2 * SAMPLE_RATE  # about as long as the phrases that it will be compared with
_LEAST_SPEECH, _MOST_SPEECH = 5 * SAMPLE_RATE, 30 * SAMPLE_RATE


def voiceprints_of(samples: Samples, voices: "VoiceModel") -> "list[Voiceprint]":
    """Several, because how far they lie from each other shows how near another must lie to be the same person's."""
    detector = SpeechDetector()
    stretches = [*detector.feed(samples), *detector.finish()]
    if sum(len(stretch.samples) for stretch in stretches) < _LEAST_SPEECH:
        raise ObserverError("Too little speech was heard to learn your voice. Read aloud for about ten seconds.")
    speech = np.concatenate([stretch.samples for stretch in stretches])[:_MOST_SPEECH]
    return [voices.voiceprint(piece) for piece in np.array_split(speech, max(len(speech) // _PIECE, 3))]
