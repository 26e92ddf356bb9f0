"""Estimates of the global ratings, from the impression that each of the therapist's lines made on the coder."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes.scheme import Scheme
from mi_observer.observer_core.scores.volleys import only_listens

LOWEST, HIGHEST = 1, 5
FEWEST_LINES = 3
_FOUR_IN_FIVE = 1.28  # standard deviations
_PASSAGES = 3


@dataclass(frozen=True)
class RatingEstimate:
    """Never a person's rating, and never to be offered as one."""

    value: float
    range: tuple[float, float]
    raised_by: tuple[int, ...]  # places of the lines that did most, the strongest first
    lowered_by: tuple[int, ...]


def rated_places(lines: Sequence[Utterance]) -> list[int]:
    return [
        p
        for p, line in enumerate(lines)
        if line.role == "therapist" and line.code and line.scored and not only_listens(line)
    ]


def estimated_ratings(scheme: Scheme, lines: Sequence[Utterance]) -> dict[str, RatingEstimate]:
    """Empty if the coder gives no impressions, or the therapist hardly spoke."""
    estimates, rated = {}, rated_places(lines)
    for name in scheme.ratings:
        places = [place for place in rated if name in lines[place].impressions]
        if len(places) >= FEWEST_LINES:
            values, errors = np.array([lines[place].impressions[name] for place in places]).T
            mean, reach = values.mean(), _FOUR_IN_FIVE * np.sqrt(errors.mean() ** 2 + values.var() / len(values))
            low, value, high = np.clip([mean - reach, mean, mean + reach], LOWEST, HIGHEST).tolist()
            rising = np.argsort(values).tolist()
            estimates[name] = RatingEstimate(
                value,
                (low, high),
                tuple(places[rank] for rank in rising[::-1][:_PASSAGES] if values[rank] > mean),
                tuple(places[rank] for rank in rising[:_PASSAGES] if values[rank] < mean),
            )
    return estimates
