"""Every number that feedback turns on. They suit one coder: `benchmarks/drills.py --tune` finds them for another."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    # A reply is not praised from these up.
    pushing: float = 0.3  # the chance that a sentence argues or advises
    pushing_bare: float = 0.4  # the same out of context and without its stem, or for its last clause
    copied: float = 0.9  # the share of its words that were given
    copied_in_order: float = 0.7  # the same for pairs of neighbouring words
    # It is praised only from these up.
    skill: float = 0.6  # the chance of a reflection or an open question
    complex_share: float = 0.66  # of the chance of a reflection
    affirming: float = 0.34  # also for leaving the choice with the client
    asking: float = 0.08  # for permission
    follows: float = 0.4  # if the coder can say
    likeness: float = 0.24  # to the statement and its example replies
    likeness_unaided: float = 0.16  # where there are no examples
    fits_anywhere: float = 0.5


THRESHOLDS = Thresholds()
