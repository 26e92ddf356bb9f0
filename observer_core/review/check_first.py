"""Which lines repay a person's time: those likely to be wrong, where being wrong would move the scores."""

import re
from dataclasses import dataclass, replace

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.schemes.misc import QUESTIONS, SIMPLE_REFLECTION
from mi_observer.observer_core.schemes.scheme import Refinement, Scheme
from mi_observer.observer_core.scores.following import DOES_NOT_FOLLOW, does_not_follow
from mi_observer.observer_core.scores.influence import influence

_STATEMENT = re.compile(r"(?:(?:so|and|but|okay|well),? )*(?:you|it|that|this|there|sounds|part of)\b.*\?$", re.I)
_MISHEARD_TONE = 0.3  # the least chance given to "a reflection" when only the question mark says otherwise


@dataclass(frozen=True)
class Doubt:
    row: int
    reason: str
    weight: float


def check_first(reviewed: Reviewed, scheme: Scheme = MISC) -> list[Doubt]:
    """Disagreements and uncoded lines, then the rest by the expected shift in the scores."""
    shifts = influence(scheme, [_allowing_for_tone(scheme, line) for line in reviewed.counted.values()])
    doubts = []
    for (row, line), shift in zip(reviewed.counted.items(), shifts.tolist(), strict=True):
        if reviewed.lines[row].rivals:
            doubts.append(Doubt(row, "Two people changed this line differently", 200))
        elif line.code is None and line.role != "other":
            doubts.append(Doubt(row, "Needs a code", 100))
        elif shift:
            reason = "Question or reflection? Listen to the tone" if _turns_on_tone(line) else _choice(scheme, line)
            doubts.append(Doubt(row, reason + f" {DOES_NOT_FOLLOW}." * does_not_follow(line), shift))
    return sorted(doubts, key=lambda doubt: -doubt.weight)


def _choice(scheme: Scheme, line: Utterance) -> str:
    given, chances = scheme.key_of(line), scheme.chances(line)
    other = max((key for key in chances if key != given), key=chances.__getitem__)
    first, second = (scheme.behaviours[key].name if key in scheme.behaviours else "No code" for key in (given, other))
    return f"{first}, or {second if second.startswith('MI') else second.lower()} ({chances[other]:.0%})?"


def _allowing_for_tone(scheme: Scheme, line: Utterance) -> Utterance:
    if not _turns_on_tone(line):
        return line
    if isinstance(scheme, Refinement) and scheme.needs_a_head:
        stated, key = line.by_scheme.get(scheme.name, {}), scheme.choices_for(SIMPLE_REFLECTION)[0]
        raised = {**stated, key: max(stated.get(key, 0), _MISHEARD_TONE)}
        return replace(line, by_scheme={scheme.name: raised}) if stated else line
    chances = dict(line.probabilities)
    return replace(
        line, probabilities=chances | {SIMPLE_REFLECTION: max(chances.get(SIMPLE_REFLECTION, 0), _MISHEARD_TONE)}
    )


def _turns_on_tone(line: Utterance) -> bool:
    return line.code in QUESTIONS and bool(line.probabilities and not line.reviewed and _STATEMENT.match(line.text))
