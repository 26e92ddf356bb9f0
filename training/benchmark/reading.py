"""Code a corpus's session as the product would, and say how well two sets of figures agree."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Protocol

import numpy as np

from mi_observer.observer_core.agreement import statistics
from mi_observer.observer_core.coding.coded import with_coding
from mi_observer.observer_core.coding.encoding import Said
from mi_observer.observer_core.coding.outputs import Coding
from mi_observer.observer_core.dialogue import Utterance, text_of
from mi_observer.observer_core.scores.summary import Score
from mi_observer.training.sessions import CorpusSession, said


class CodesSessions(Protocol):
    name: str

    def code_session(self, lines: Sequence[Said], target: str = "") -> Iterable[Coding]: ...


class Reader:
    """Codes the same lines only once. With no target given, the coder proposes one."""

    def __init__(self, coder: CodesSessions) -> None:
        self._codings = cache(lambda lines, target: list(coder.code_session(lines, target)))

    def codings(self, lines: tuple[Said, ...], target: str = "") -> list[Coding]:
        return self._codings(lines, target)

    def rows(self, session: CorpusSession) -> list[Utterance]:
        return self._coded(tuple(said(session.lines)))

    def cut(self, session: CorpusSession) -> list[Utterance]:
        roles = {str(line.role): line.role for line in session.lines}
        return self._coded(tuple((roles[words[0].speaker], text_of(words)) for words in session.cut()))

    def _coded(self, lines: tuple[Said, ...]) -> list[Utterance]:
        return list(map(with_coding, uncoded(lines), self.codings(lines)))


def uncoded(lines: Iterable[Said]) -> list[Utterance]:
    return [Utterance(place, role, role, text, place, place + 1) for place, (role, text) in enumerate(lines)]


def as_share(score: Score, figure: float | None = None) -> float:
    """From 0 to 100, so a ratio r becomes r / (1 + r). A score with no value counts as 50."""
    if (value := score.value if figure is None else figure) is None:
        return 50
    return value if score.formula.is_percent else 100 * value / (1 + value)


def icc(pairs: Sequence[tuple[float, float]]) -> float | None:
    value = statistics.icc(pairs).value
    return None if value is None or len(pairs) < 3 else round(value, 2)


def mean(values: Iterable[float], digits: int = 1) -> float | None:
    return round(float(np.mean(found)), digits) if (found := list(values)) else None


def percent(flags: Iterable[bool]) -> float | None:
    return mean(100 * flag for flag in flags)
