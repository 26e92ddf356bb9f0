"""Swap the roles of lines, and compare the roles in two hearings of one recording."""

from collections.abc import Sequence

import numpy as np

from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Utterance

OPPOSITE: dict[Role, Role] = {"therapist": "client", "client": "therapist", "other": "other"}
_SIGN: dict[Role, int] = {"therapist": 1, "client": -1, "other": 0}
_STEP = SAMPLE_RATE // 10


def swapped(lines: Sequence[Utterance]) -> tuple[Utterance, ...]:
    """They lose their codes, which belong to the old roles."""
    return tuple(
        Utterance(line.id, line.speaker, OPPOSITE[line.role], line.text, line.start, line.end, line.words)
        for line in lines
    )


def role_agreement(one: Sequence[Utterance], other: Sequence[Utterance]) -> float:
    """The share of the speech heard in both that has the same role; a half if there is none."""
    signs = np.zeros((2, max((line.end for line in (*one, *other)), default=0) // _STEP))
    for row, lines in zip(signs, (one, other), strict=True):
        for line in lines:
            row[line.start // _STEP : line.end // _STEP] = _SIGN[line.role]
    both = signs.prod(axis=0)
    return float((both[both != 0] > 0).mean()) if both.any() else 0.5
