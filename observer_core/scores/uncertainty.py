"""The ways in which an expert might code a session. Every score and its range come from these."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes.scheme import Scheme
from mi_observer.observer_core.scores.volleys import only_listens

DRAWS = 200
Figures = NDArray[np.float64] | NDArray[np.int64]
"""One for each plausible coding; NaN where there is none."""


class Variation(NamedTuple):
    """How experts differ from the coder. docs/model-card.md says how these were set."""

    # For the figure, each draw's probabilities are raised to this power. With 1, the small chances of many plain lines
    # add up to more reflections and more change talk than experts count.
    sharpness: float = 2.0
    # An expert leans toward some codes for a whole session, so errors do not cancel. This is the spread, in logits.
    leaning: float = 1.0


USUAL = Variation()


def as_it_stands(scheme: Scheme, lines: Sequence[Utterance]) -> NDArray[np.int64]:
    """(1, lines), of places in `scheme.keys`."""
    return np.array([[scheme.keys.index(scheme.key_of(line)) for line in lines]], np.int64)


def plausible_codings(scheme: Scheme, lines: Sequence[Utterance], variation: Variation = USUAL) -> NDArray[np.int64]:
    """(2 * draws, lines): each draw sharpened, and then each as it is. A line in no doubt keeps its key in all."""
    chance = np.random.default_rng(0)
    half = chance.normal(0, variation.leaning, (len(scheme.keys), DRAWS // 2, 1))
    leanings = np.exp(np.concatenate([half, -half], 1)).astype(np.float32)  # mirrored, so that they favour no code
    # A line keeps its luck when another is reviewed, when the session goes on, and when an "mm-hm" comes or goes.
    ranks = np.argsort(np.argsort([only_listens(line) for line in lines], kind="stable"))
    luck = 1 - chance.random((len(lines), DRAWS), np.float32)[ranks].T
    codings = as_it_stands(scheme, lines).repeat(2 * DRAWS, axis=0)
    doubted = {place: each for place, line in enumerate(lines) if len(each := scheme.chances(line)) > 1}
    if places := list(doubted):
        stated = np.array([[each.get(key, 0.0) for each in doubted.values()] for key in scheme.keys], np.float32)
        leant = stated[:, None, :] * leanings  # (keys, draws, lines)
        totals = np.concatenate([leant**variation.sharpness, leant], axis=1).cumsum(axis=0)
        codings[:, places] = (totals < totals[-1] * np.tile(luck[:, places], (2, 1))).sum(axis=0)
    return codings


def middle_counts(drawn: Mapping[str, NDArray[np.int64]], wholes: Iterable[Sequence[str]]) -> dict[str, int]:
    """Each key's median in the sharpened codings. Keys that make a whole divide its median by their median shares.

    A line that is surely a reflection, but of either kind, then still counts as one.
    """
    middle = {key: _median(counts[:DRAWS]) for key, counts in drawn.items()}
    for keys in (keys for keys in wholes if len(keys) > 1):
        parts = np.array([drawn[key][:DRAWS] for key in keys])  # (keys, draws)
        totals, counts = parts.sum(0), np.zeros(len(keys), np.int64)
        if whole := _median(totals):
            shares = parts[:, totals > 0] / totals[totals > 0]
            usual = np.median(shares, axis=1) + 1e-3 * shares.mean(1)  # the mean settles ties
            for _ in range(whole):
                counts[(whole * usual / usual.sum() - counts).argmax()] += 1
        middle |= dict(zip(keys, counts.tolist(), strict=True))
    return middle


def _median(counts: NDArray[np.int64]) -> int:
    return int(np.sort(counts)[len(counts) // 2])


def likely_range(values: Figures, *shown: float) -> tuple[float, float]:
    """The middle four fifths of the draws, widened if need be to hold the figure that is shown."""
    drawn = values[DRAWS:][~np.isnan(values[DRAWS:])]
    ends = [*np.percentile(drawn, [10, 90], method="nearest"), *shown] if len(drawn) else shown
    return float(min(ends)), float(max(ends))
