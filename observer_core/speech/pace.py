"""Which Whisper model keeps up with a live session. No sound is ever dropped: the recording waits."""

from collections.abc import Sequence

from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.speech.whisper import Whisper

_JUDGED_OVER = 30 * SAMPLE_RATE
_TOO_BUSY, _EASY = 0.9, 0.25  # seconds of work for each second of sound
_EASY_SPELLS = 4  # in a row, before a larger model is tried again


class Pace:
    def __init__(self, ladder: Sequence[Whisper]) -> None:
        """`ladder` runs from the largest model to the smallest."""
        self._ladder = ladder
        self._rung = self._lowest = self._heard = self._easy = 0
        self._worked = 0.0

    @property
    def whisper(self) -> Whisper:
        return self._ladder[self._rung]

    @property
    def used(self) -> str:
        return ", then ".join(whisper.name for whisper in self._ladder[: self._lowest + 1])

    @property
    def warning(self) -> str | None:
        if not self._lowest:
            return None
        return "The computer was too busy to keep up, so a smaller speech model took over and more words may be wrong."

    def note(self, samples: int, seconds_of_work: float) -> None:
        self._heard += samples
        self._worked += seconds_of_work
        if self._heard < _JUDGED_OVER:
            return
        load, self._heard, self._worked = self._worked * SAMPLE_RATE / self._heard, 0, 0.0
        self._easy = self._easy + 1 if load < _EASY else 0
        if load > _TOO_BUSY:
            self._rung = min(self._rung + 1, len(self._ladder) - 1)
        elif self._easy >= _EASY_SPELLS:
            self._rung, self._easy = max(self._rung - 1, 0), 0
        self._lowest = max(self._lowest, self._rung)
