"""How far knowing each line's code would move the scores."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes.scheme import Formula, Scheme
from mi_observer.observer_core.scores.counting import earned, units
from mi_observer.observer_core.scores.uncertainty import DRAWS, Variation, plausible_codings


def influence(scheme: Scheme, lines: Sequence[Utterance]) -> NDArray[np.float64]:
    """For each line, the expected shift, summed over the scores as shares from 0 to 1.

    A doubt moves nothing where another line of the volley already earns the code.
    """
    codings = plausible_codings(scheme, lines, Variation(leaning=0))[DRAWS:]  # (draws, lines)
    shifts = np.zeros(len(lines))
    for rule in scheme.rules:
        within = units(lines, rule)
        found = earned(scheme, codings, within)
        places = [place for unit in within for place in unit]
        unit_of = [number for number, unit in enumerate(within) for _ in unit]
        cells = codings[:, places] + len(scheme.keys) * np.arange(len(places))  # one for each key of each line
        for formula in scheme.formulas.values():
            if formula.levels_rule == rule and places:
                pulls = _pulls(formula, found)[:, unit_of]
                by_key = np.bincount(cells.ravel(), pulls.ravel(), len(places) * len(scheme.keys)) / len(codings)
                shifts[places] += np.abs(by_key).reshape(len(places), -1).sum(-1)
    shifts[shifts < 1e-9] = 0  # that is only rounding
    return shifts


def _pulls(formula: Formula, found: dict[str, NDArray[np.bool_]]) -> NDArray[np.float64]:
    """(draws, units): how far each unit takes the score from its mean, to first order."""
    tops = np.sum([found[key] for key in formula.top], axis=0)
    rests = np.sum([found[key] for key in formula.rest], axis=0)
    top = tops.sum() / len(tops) + 0.5  # the half keeps a share defined with no counts
    rest = rests.sum() / len(tops) + 0.5 if formula.rest else top  # a total is taken as a share of twice itself
    pulls: NDArray[np.float64] = (rest * tops - top * rests) / (top + rest) ** 2
    pulls -= pulls.mean(0)
    return pulls
