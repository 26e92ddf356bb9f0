"""Why this code? The words without which the coder would be less sure of it.

Gradients and attention are quicker to get, but they point at other words than the ones that matter when deleted.
"""

import math
import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from mi_observer.observer_core.codes import Code
from mi_observer.observer_core.coding.coded import CodesUtterances
from mi_observer.observer_core.coding.encoding import Context

_EARLIER_WORDS = 16  # of the history are tried: the latest
_MOST_TRIES = 24  # in one round; more words than this are tried in runs
_FINALISTS = 5


class Place(NamedTuple):
    age: int  # how many utterances before the anchor
    offset: int  # in characters
    word: str


Weights = dict[Place, float]


def places_in(context: Context) -> list[Place]:
    ages = reversed(range(len(context)))
    return [Place(age, word.start(), word[0]) for age in ages for word in re.finditer(r"\S+", context[-1 - age][1])]


def without(context: Context, deleted: Collection[Place]) -> Context:
    texts = [text for _, text in context]
    for age, offset, word in sorted(deleted, reverse=True):
        text = texts[-1 - age]
        texts[-1 - age] = f"{text[:offset].rstrip()} {text[offset + len(word) :].lstrip()}".strip()
    return [(role, text) for (role, _), text in zip(context, texts, strict=True)]


def evidence_for(code: Code, context: Context, coder: CodesUtterances) -> Weights:
    """Up to five words, strongest first, each with how far deleting it alone lowers the code's probability.

    The words are sifted with most of the history cut away, which is several times quicker. The weights are then
    measured in the whole context.
    """

    def chance(within: Context, deleted: Collection[Place]) -> float:
        return coder.code(without(within, deleted)).probabilities[code]

    places = places_in(context)
    near = places[max(sum(place.age > 0 for place in places) - _EARLIER_WORDS, 0) :]
    if not near:
        return {}
    cut_away = [place for place in places[: -len(near)] if place.age == near[0].age]
    short = context[-1 - near[0].age :]
    finalists = _sift(near, lambda run: chance(short, [*cut_away, *run]))
    whole = chance(context, [])
    drops = {place: whole - chance(context, [place]) for place in finalists}
    return {place: drops[place] for place in sorted(drops, key=drops.__getitem__, reverse=True) if drops[place] > 0}


def _sift(places: Sequence[Place], chance_without: Callable[[Sequence[Place]], float]) -> Sequence[Place]:
    while len(places) > _FINALISTS:
        size = math.ceil(len(places) / _MOST_TRIES)
        runs = [places[first : first + size] for first in range(0, len(places), size)]
        places = [place for run in sorted(runs, key=chance_without)[:_FINALISTS] for place in run]
    return places
