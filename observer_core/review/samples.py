"""The 20 minutes of a session that are coded."""

import random
import secrets
from dataclasses import dataclass

from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.review.entries import Span
from mi_observer.observer_core.review.reviewed import Reviewed

SAMPLE_LENGTH = 20 * 60 * SAMPLE_RATE
LARGEST_SEED = 999_999_999
_TOO_SHORT = "A sample needs a timed session of more than 20 minutes. The whole session is scored."


@dataclass(frozen=True)
class Sample:
    span: Span | None = None  # None for the whole session
    how: str = "whole"  # or "chosen" or "random"
    seed: int | None = None


def possible_starts(reviewed: Reviewed) -> range:
    """Each whole second from which there are 20 minutes before the last words end. Empty if there is no choice."""
    if not (reviewed.timed and (lines := [line.said for line in reviewed.lines])):
        return range(0)
    first, latest = lines[0].start, max(line.end for line in lines) - SAMPLE_LENGTH
    return range(first - first % SAMPLE_RATE, latest + SAMPLE_RATE, SAMPLE_RATE) if latest > first else range(0)


def random_sample(reviewed: Reviewed, seed: int | None = None) -> Sample:
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    if not (isinstance(seed, int) and 0 <= seed <= LARGEST_SEED):
        raise ObserverError(f"A seed is a whole number from 0 to {LARGEST_SEED}.")
    if not (starts := possible_starts(reviewed)):
        raise ObserverError(_TOO_SHORT)
    # Of a generator's methods, only this one is promised to give the same in every Python.
    start = starts[int(random.Random(seed).random() * len(starts))]
    return Sample((start, start + SAMPLE_LENGTH), "random", seed)


def chosen_sample(reviewed: Reviewed, start: int) -> Sample:
    """Too near the end, it is the last 20 minutes."""
    if not (starts := possible_starts(reviewed)):
        raise ObserverError(_TOO_SHORT)
    start = min(start, starts[-1])
    return Sample((start, start + SAMPLE_LENGTH), "chosen")
