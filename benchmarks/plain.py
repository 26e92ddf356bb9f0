"""faster-whisper as it comes, greedy and with word times: the yardstick for words and for speed."""

import os

from faster_whisper import WhisperModel

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Word
from mi_observer.observer_core.models.whisper_files import fetch_whisper
from mi_observer.observer_core.progress import no_progress


def load(name: str, device: str) -> WhisperModel:
    """To be timed, it must be the first model in its process, which reads the memory setting once."""
    os.environ.pop("CT2_CPU_ALLOCATOR_CACHE_MB", None)  # that is our tuning
    folder = fetch_whisper(name, no_progress)
    return WhisperModel(str(folder), device, compute_type="float16" if device == "cuda" else "int8")


def words(model: WhisperModel, sound: Samples, *, skip_silence: bool = False) -> list[Word]:
    segments, _ = model.transcribe(sound, "en", beam_size=1, word_timestamps=True, vad_filter=skip_silence)
    return [
        Word(word.word.strip(), "", int(word.start * SAMPLE_RATE), int(word.end * SAMPLE_RATE))
        for segment in segments
        for word in segment.words
    ]
