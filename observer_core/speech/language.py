"""Is the session in English? An English model makes fluent nonsense of anything else, and it would get codes."""

from collections.abc import Sequence

from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.speech.detection import Stretch, joined, length_of
from mi_observer.observer_core.speech.whisper import Whisper

NOT_ENGLISH = "This speech does not seem to be English. MI Observer codes only English, so there are no scores."
_FIRST, _LATER, _TOO_LITTLE = 8 * SAMPLE_RATE, 16 * SAMPLE_RATE, 3 * SAMPLE_RATE  # of speech, in one check
_UNLIKELY = 0.1  # far below a half, because an accent lowers the chance of English too
_PLAINLY, _PASSED_OVER = 0.8, 2  # after plain English, so many blocks are judged only if the next is not that too


class LanguageCheck:
    def __init__(self, multilingual: Whisper | None) -> None:
        self._whisper = multilingual
        self._blocks: list[list[Stretch]] = [[]]  # the last is still filling
        self._judged = self._foreign = 0  # samples
        self._trusted = False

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
        self._judge(_PASSED_OVER)

    def finish(self) -> None:
        if length_of(self._blocks[-1]) >= _TOO_LITTLE:
            self._blocks.append([])
        self._judge(_PASSED_OVER)
        self._judge(max(len(self._blocks) - 2, 0))

    def _judge(self, passing_over: int) -> None:
        while len(self._blocks) > (count := 1 + passing_over * self._trusted):
            *earlier, last = self._blocks[:count]
            del self._blocks[:count]
            self._judged += sum(map(length_of, [*earlier, last]))
            self._trusted = self._weigh(last) >= _PLAINLY and not self.foreign
            for block in [] if self._trusted else earlier:
                self._weigh(block)

    def _weigh(self, block: Sequence[Stretch]) -> float:
        """Count it if it is foreign, and return its chance of being English."""
        chance = self._whisper.chance_of_english(joined(block)) if self._whisper else 1.0
        self._foreign += length_of(block) * (chance < _UNLIKELY)
        return chance
