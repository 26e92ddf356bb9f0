"""Is the session in English? An English model makes fluent nonsense of anything else, and it would get codes."""

from collections.abc import Sequence

from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.speech.detection import Stretch, joined, length_of
from mi_observer.observer_core.speech.whisper import Whisper

NOT_ENGLISH = "This speech does not seem to be English. MI Observer codes only English, so there are no scores."
_FIRST, _LATER, _TOO_LITTLE = 8 * SAMPLE_RATE, 16 * SAMPLE_RATE, 3 * SAMPLE_RATE  # of speech, in one check
_UNLIKELY = 0.1  # far below a half, because an accent lowers the chance of English too


class LanguageCheck:
    def __init__(self, multilingual: Whisper | None) -> None:
        self._whisper = multilingual
        self._blocks: list[list[Stretch]] = [[]]  # the last is still filling
        self._judged = self._foreign = 0  # samples

    @property
    def foreign(self) -> bool:
        return self._foreign > self._judged / 2

    @property
    def warning(self) -> str | None:
        if self.foreign:
            return NOT_ENGLISH
        if self._foreign > max(self._judged / 20, _LATER):
            return "Part of this session does not seem to be English. Its words and codes are not to be trusted."
        return None

    def note(self, stretches: Sequence[Stretch]) -> None:
        for stretch in stretches:
            self._blocks[-1].append(stretch)
            if length_of(self._blocks[-1]) >= (_LATER if self._judged or len(self._blocks) > 1 else _FIRST):
                self._blocks.append([])

    def check(self) -> None:
        """Judge the speech noted so far. Kept apart from `note`, so that it can wait for an idle moment."""
        while len(self._blocks) > 1:
            block = self._blocks.pop(0)
            self._judged += length_of(block)
            if self._whisper and self._whisper.chance_of_english(joined(block)) < _UNLIKELY:
                self._foreign += length_of(block)

    def finish(self) -> None:
        if length_of(self._blocks[-1]) >= _TOO_LITTLE:
            self._blocks.append([])
        self.check()
