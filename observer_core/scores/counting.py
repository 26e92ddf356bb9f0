"""Count a scheme's behaviours: in every utterance, or once in a volley."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes.scheme import Rule, Scheme
from mi_observer.observer_core.scores.volleys import volleys


def units(lines: Sequence[Utterance], rule: Rule) -> list[list[int]]:
    """The places of the lines in each stretch within which a behaviour counts once."""
    return volleys(lines) if rule == "volley" else [[place] for place in range(len(lines))]


def earned(scheme: Scheme, codings: NDArray[np.int64], within: Sequence[Sequence[int]]) -> dict[str, NDArray[np.bool_]]:
    """Does each key count, by (coding, unit)? `codings` holds a place in `scheme.keys` for each line."""
    places = np.array([place for unit in within for place in unit], np.int64)
    unit_of = np.repeat(np.arange(len(within)), [len(unit) for unit in within])
    present = np.zeros((len(scheme.keys), len(codings), len(within)), bool)
    present[codings[:, places], np.arange(len(codings))[:, None], unit_of] = True
    found = dict(zip(scheme.keys, present, strict=True))
    for first, *others in scheme.slots:
        taken = found[first]
        for key in others:
            found[key], taken = found[key] & ~taken, taken | found[key]
    return found
