"""Transcribe a recording's stretches in full passes, several at once: the cheapest way when nobody is waiting."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import accumulate

from mi_observer.observer_core.speech.detection import Stretch, length_of
from mi_observer.observer_core.speech.transcription import LONGEST_PASS, Transcribed, Transcriber


class Batches:
    """Has the methods of `Streaming`. Whisper works in threads of its own, and its answers come back in order."""

    def __init__(self, transcriber: Transcriber) -> None:
        self._transcriber = transcriber
        self._waiting: list[Stretch] = []
        self._passes: list[list[Stretch]] = []
        self._workers = ThreadPoolExecutor(transcriber.whisper.workers)
        self._under_way: deque[Future[list[Transcribed]]] = deque()

    def hear(self, stretches: Sequence[Stretch]) -> list[Transcribed]:
        heard: list[Transcribed] = []
        for stretch in stretches:
            self._waiting.append(stretch)
            while length_of(self._waiting) > LONGEST_PASS:
                cut = _longest_late_pause(self._waiting)
                self._passes.append(self._waiting[:cut])
                del self._waiting[:cut]
            if len(self._passes) >= self._transcriber.whisper.passes_at_once:
                self._begin()
                heard += self._collect(leaving=self._transcriber.whisper.workers)
        return heard

    def finish(self) -> list[Transcribed]:
        if self._waiting:
            self._passes.append(self._waiting)
            self._waiting = []
        if self._passes:
            self._begin()
        return self._collect(leaving=0)

    def _begin(self) -> None:
        self._under_way.append(self._workers.submit(self._transcriber.transcribe, self._passes))
        self._passes = []

    def _collect(self, leaving: int) -> list[Transcribed]:
        return [each for _ in range(len(self._under_way) - leaving) for each in self._under_way.popleft().result()]


def _longest_late_pause(stretches: Sequence[Stretch]) -> int:
    """Where a pass is least likely to cut a sentence."""
    ends = list(accumulate(len(stretch.samples) for stretch in stretches))
    fitting = [cut for cut, end in enumerate(ends, 1) if end <= LONGEST_PASS]
    late = [cut for cut in fitting if ends[cut - 1] > 0.65 * LONGEST_PASS] or fitting[-1:]
    return max(late, key=lambda cut: stretches[cut].start - stretches[cut - 1].end)
