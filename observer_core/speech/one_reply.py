"""The words of a few seconds of one person's speech, in a single pass: no voices, roles or second hearing."""

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.dialogue import text_of
from mi_observer.observer_core.speech.detection import SpeechDetector
from mi_observer.observer_core.speech.transcription import LONGEST_PASS, Transcriber
from mi_observer.observer_core.speech.whisper import Way, Whisper


def words_in(samples: Samples, whisper: Whisper, witness: Whisper | None) -> str:
    detector = SpeechDetector()
    if not (stretches := detector.feed(samples[:LONGEST_PASS]) + detector.finish()):
        return ""
    heard = Transcriber(whisper, witness).transcribe([stretches], Way())
    return text_of(word for each in heard for word in each.words)
