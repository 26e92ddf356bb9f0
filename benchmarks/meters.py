"""Time for each stage of the pipeline, and the process's memory. Not for Windows."""

import resource
import sys
import time
from collections import Counter
from typing import Any

from mi_observer.observer_core.coding.coder import Coder
from mi_observer.observer_core.speakers.speakers import Speakers
from mi_observer.observer_core.speakers.voice_models import BasicVoices, PyannoteVoices, Segmentation
from mi_observer.observer_core.speech.detection import SpeechDetector
from mi_observer.observer_core.speech.whisper import Whisper

_STAGES = [
    ("speech detection", SpeechDetector, "feed"),
    ("Whisper", Whisper, "read"),
    ("language check", Whisper, "chance_of_english"),
    ("segmentation", Segmentation, "activity"),
    ("voiceprints", PyannoteVoices, "voiceprint"),
    ("voiceprints", BasicVoices, "voiceprint"),
    ("sorting voices", Speakers, "changes"),
    ("coder", Coder, "code"),
]


def time_the_stages() -> Counter[str]:
    """From now on, each stage adds its microseconds on the clock to the returned counter."""
    spent: Counter[str] = Counter()

    def timed(stage: str, method: Any) -> Any:
        def run(*arguments: Any, **options: Any) -> Any:
            began = time.perf_counter()
            result = method(*arguments, **options)
            spent[stage] += round(1e6 * (time.perf_counter() - began))
            return result

        return run

    for stage, owner, name in _STAGES:
        setattr(owner, name, timed(stage, getattr(owner, name)))
    return spent


def peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
