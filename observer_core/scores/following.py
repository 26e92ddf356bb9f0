"""Reflections that are worded as such, and yet do not follow from what the client said."""

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes.misc import REFLECTIONS

DOES_NOT_FOLLOW = "May not follow from what the client said"
_EVEN_ODDS = 0.5


def does_not_follow(line: Utterance) -> bool:
    """In the model's view, until a person has coded it. It still counts as a reflection, as both manuals have it."""
    unchecked = not (line.reviewed or line.chosen)
    return unchecked and line.code in REFLECTIONS and line.follows is not None and line.follows < _EVEN_ODDS
