"""What the therapist does with change talk."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.schemes.misc import CHANGE_TALK, REFLECTIONS
from mi_observer.observer_core.schemes.scheme import Formula
from mi_observer.observer_core.scores.counting import earned
from mi_observer.observer_core.scores.summary import Score, counts_behind, estimate
from mi_observer.observer_core.scores.uncertainty import plausible_codings
from mi_observer.observer_core.scores.volleys import only_listens, volleys

REFLECTED = Formula(
    "Change talk reflected",
    "Turns with change talk that you then reflected",
    "percent",
    ("reflected",),
    ("missed",),
    ("reflected turn", "missed turn"),
    levels_rule="volley",
)


def exchanges(lines: Sequence[Utterance]) -> list[tuple[list[int], list[int]]]:
    """The places of each client's volley and of the therapist's next. Here not even an answering "mm-hm" ends one."""
    spoken = [place for place, line in enumerate(lines) if not only_listens(line)]
    turns = [[spoken[place] for place in volley] for volley in volleys([lines[place] for place in spoken])]
    return [(said, response) for said, response in pairwise(turns) if lines[said[0]].role == "client"]


def change_talk_reflected(lines: Sequence[Utterance]) -> Score:
    codings, pairs = plausible_codings(MISC, lines), exchanges(lines)
    said, responses = (earned(MISC, codings, [pair[side] for pair in pairs]) for side in (0, 1))
    talk = np.logical_or.reduce([said[key] for key in CHANGE_TALK])
    reflects = np.logical_or.reduce([responses[key] for key in REFLECTIONS])
    drawn = {"reflected": (talk & reflects).sum(-1), "missed": (talk & ~reflects).sum(-1)}
    return estimate(REFLECTED, "volley", drawn, counts_behind([REFLECTED], drawn))
