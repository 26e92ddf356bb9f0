"""Transcribe stretches in order, hearing the last few seconds again with each new one.

Alone, a stretch that stops in mid-sentence comes back with a full stop and a guessed last word. With what follows
it, Whisper can tell a hesitation from the end of a thought.
"""

from collections.abc import Sequence
from itertools import accumulate

from mi_observer.observer_core.coding.cutting import ABANDONED_AFTER, ends_sentence, plain
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Word, text_of
from mi_observer.observer_core.speech.detection import Stretch
from mi_observer.observer_core.speech.whisper import Whisper

Heard = tuple[Stretch, list[Word]]
LONGEST_PASS = 26 * SAMPLE_RATE
_MOST_HEARD_AGAIN = 6 * SAMPLE_RATE
_WORDS_IN_THE_PROMPT = 30


def length_of(stretches: Sequence[Stretch]) -> int:
    return sum(len(stretch.samples) for stretch in stretches)


class Hearing:
    def __init__(self, whisper: Whisper) -> None:
        self.whisper = whisper  # may be changed between calls
        self._open: list[Heard] = []  # stretches whose words may still change
        self._settled: list[Word] = []

    def hear(self, stretches: Sequence[Stretch]) -> list[Heard]:
        """Return the words of the new stretches, and of any earlier one that now reads differently."""
        heard: dict[Stretch, list[Word]] = {}
        waiting = list(stretches)
        while waiting:
            room = LONGEST_PASS - length_of([stretch for stretch, _ in self._open])
            count = max(sum(end <= room for end in accumulate(len(stretch.samples) for stretch in waiting)), 1)
            heard.update(self._one_pass(waiting[:count]))
            del waiting[:count]
        return list(heard.items())

    def finish(self) -> list[Heard]:
        self._settle()
        return []

    def _one_pass(self, stretches: Sequence[Stretch]) -> list[Heard]:
        if self._open and stretches[0].start - self._open[-1][0].end >= ABANDONED_AFTER:
            self._settle()
        earlier = dict(self._open)
        together = [*(stretch for stretch, _ in self._open), *stretches]
        readings = self.whisper.transcribe([together], after=text_of(self._settled))
        whole = plain(text_of(word for words in readings for word in words)).split()
        self._open, changed = [], []
        for stretch, words in zip(together, readings, strict=True):
            before = earlier.get(stretch)
            if before is not None and (text_of(before) == text_of(words) or (not words and _skipped(before, whole))):
                words = before
            else:
                changed.append((stretch, words))
            self._open.append((stretch, words))
        self._settle(keep=self._unfinished())
        return changed

    def _settle(self, keep: int = 0) -> None:
        """Let go of all but the last `keep` stretches."""
        while len(self._open) > keep:
            self._settled = (self._settled + self._open.pop(0)[1])[-_WORDS_IN_THE_PROMPT:]

    def _unfinished(self) -> int:
        """How many stretches to hear again: the last, and those whose sentence runs on into it."""
        kept: list[Stretch] = []
        for stretch, words in reversed(self._open):
            if length_of([stretch, *kept]) > _MOST_HEARD_AGAIN or (kept and words and ends_sentence(words[-1].text)):
                break
            kept.append(stretch)
        return len(kept)


def _skipped(before: list[Word], whole: list[str]) -> bool:
    """Did a second hearing pass over real words? A scrap that it drops was usually an "um" misheard."""
    said = plain(text_of(before)).split()
    return (len(said) > 2 or bool({"yes", "no", "yeah", "nope"} & set(said))) and not set(said) <= set(whole)
