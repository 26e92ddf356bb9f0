"""Transcribe stretches as they come, hearing the last few seconds again with each new one.

Alone, a stretch that stops in mid-sentence comes back with a full stop and a guessed last word. With what follows
it, Whisper can tell a hesitation from the end of a thought.
"""

from collections.abc import Sequence
from itertools import accumulate

from mi_observer.observer_core.coding.cutting import ABANDONED_AFTER, ends_sentence, plain
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Word, text_of
from mi_observer.observer_core.speech.coverage import shortfall
from mi_observer.observer_core.speech.detection import Stretch, length_of
from mi_observer.observer_core.speech.transcription import LONGEST_PASS, Transcribed, Transcriber
from mi_observer.observer_core.speech.whisper import Way

_LEAST_HEARD_AGAIN, _MOST_HEARD_AGAIN = 2 * SAMPLE_RATE, 6 * SAMPLE_RATE
_WORDS_IN_THE_PROMPT = 30
STYLE = " Okay. Um, so, how have you been? Well, not too bad, thanks."  # Whisper copies its punctuation


class Streaming:
    def __init__(self, transcriber: Transcriber) -> None:
        self._transcriber = transcriber
        self._open: list[Transcribed] = []  # stretches whose words may still change
        self._settled: list[Word] = []

    def hear(self, stretches: Sequence[Stretch]) -> list[Transcribed]:
        """Return the words of the new stretches, and of any earlier one that now reads differently."""
        heard: dict[Stretch, Transcribed] = {}
        waiting = list(stretches)
        while waiting:
            room = LONGEST_PASS - length_of(stretch for stretch, _ in self._open)
            count = max(sum(end <= room for end in accumulate(len(stretch.samples) for stretch in waiting)), 1)
            heard |= {each.stretch: each for each in self._one_pass(waiting[:count])}
            del waiting[:count]
        return list(heard.values())

    def finish(self) -> list[Transcribed]:
        self._settle()
        return []

    def _one_pass(self, stretches: Sequence[Stretch]) -> list[Transcribed]:
        if self._open and stretches[0].start - self._open[-1].stretch.end >= ABANDONED_AFTER:
            self._settle()
        earlier = {each.stretch: each for each in self._open}
        way = Way(f"{STYLE} {text_of(self._settled)}".rstrip(), timestamps=False)
        found = self._transcriber.transcribe([[*earlier, *stretches]], way, known=earlier)
        whole = plain(text_of(word for each in found for word in each.words)).split()
        self._open = [
            before if (before := earlier.get(each.stretch)) and _stands(before, each, whole) else each for each in found
        ]
        changed = [each for each in self._open if each is not earlier.get(each.stretch)]
        self._settle(keep=self._unfinished())
        return changed

    def _settle(self, keep: int = 0) -> None:
        """Let go of all but the last `keep` stretches."""
        while len(self._open) > keep:
            self._settled = (self._settled + self._open.pop(0).words)[-_WORDS_IN_THE_PROMPT:]

    def _unfinished(self) -> int:
        """How many stretches to hear again: the last two seconds, and those whose sentence runs on into them."""
        kept: list[Stretch] = []
        for stretch, words in reversed(self._open):
            finished = length_of(kept) >= _LEAST_HEARD_AGAIN and words and ends_sentence(words[-1].text)
            if finished or length_of([stretch, *kept]) > _MOST_HEARD_AGAIN:
                break
            kept.append(stretch)
        return len(kept)


def _stands(before: Transcribed, now: Transcribed, whole: list[str]) -> bool:
    """Is the second hearing the same, or did it pass over real words? A scrap that it drops was usually an "um"."""
    if text_of(before.words) == text_of(now.words):
        return True
    said = plain(text_of(before.words)).split()
    real = len(said) > 2 or bool({"yes", "no", "yeah", "nope"} & set(said))
    shrank = not now.words or len(now.words) <= len(before.words) - 3 or shortfall(*now) > shortfall(*before)
    return real and shrank and not set(said) <= set(whole)
