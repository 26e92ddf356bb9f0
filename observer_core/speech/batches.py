"""Transcribe a recording's stretches in full passes, several at once: the cheapest way when nobody is waiting."""

from collections.abc import Sequence
from itertools import accumulate

from mi_observer.observer_core.speech.detection import Stretch
from mi_observer.observer_core.speech.hearing import LONGEST_PASS, Heard, length_of
from mi_observer.observer_core.speech.whisper import Whisper

_PASSES_AT_ONCE = {"cpu": 4, "cuda": 16}


class BatchHearing:
    """Has the methods of `Hearing`."""

    def __init__(self, whisper: Whisper, device: str) -> None:
        self.whisper, self._at_once = whisper, _PASSES_AT_ONCE[device]
        self._waiting: list[Stretch] = []
        self._passes: list[list[Stretch]] = []

    def hear(self, stretches: Sequence[Stretch]) -> list[Heard]:
        heard: list[Heard] = []
        for stretch in stretches:
            self._waiting.append(stretch)
            while length_of(self._waiting) > LONGEST_PASS:
                cut = _longest_late_pause(self._waiting)
                self._passes.append(self._waiting[:cut])
                del self._waiting[:cut]
            if len(self._passes) >= self._at_once:
                heard += self._transcribe()
        return heard

    def finish(self) -> list[Heard]:
        if self._waiting:
            self._passes.append(self._waiting)
            self._waiting = []
        return self._transcribe() if self._passes else []

    def _transcribe(self) -> list[Heard]:
        passes, self._passes = self._passes, []
        stretches = [stretch for each in passes for stretch in each]
        return list(zip(stretches, self.whisper.transcribe(passes), strict=True))


def _longest_late_pause(stretches: Sequence[Stretch]) -> int:
    """Where a pass is least likely to cut a sentence."""
    ends = list(accumulate(len(stretch.samples) for stretch in stretches))
    fitting = [cut for cut, end in enumerate(ends, 1) if end <= LONGEST_PASS]
    late = [cut for cut in fitting if ends[cut - 1] > 0.65 * LONGEST_PASS] or fitting[-1:]
    return max(late, key=lambda cut: stretches[cut].start - stretches[cut - 1].end)
