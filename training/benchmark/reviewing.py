"""How much of the scores' error goes when a person reviews a fifth of the lines."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.scores.influence import influence
from mi_observer.observer_core.scores.summary import by_the_manual, summarise
from mi_observer.training.benchmark.reading import as_share, mean
from mi_observer.training.sessions import CorpusLine, CorpusSession

_SHARE = 0.2
_FEWEST = 5  # behaviours after a whole review, for a score to count
Urgency = Callable[[Sequence[Utterance]], Sequence[float]]


def error_after_review(judged: Sequence[tuple[CorpusSession, list[Utterance]]]) -> dict[str, float | None]:
    """The mean distance, in points, from the scores after every line is reviewed. The labels stand for the person."""
    chance = random.Random(0)
    orders: dict[str, Urgency] = {
        "in Check's order": lambda lines: influence(MISC, lines).tolist(),
        "least sure first": lambda lines: [-max(line.probabilities.values()) for line in lines],
        "at random": lambda lines: [chance.random() for _ in lines],
    }
    errors: dict[str, list[float]] = {name: [] for name in ("unreviewed", *orders)}
    for session, lines in judged:
        truths = list(map(_reviewed, lines, session.lines))
        errors["unreviewed"] += _errors(lines, truths)
        for name, urgency in orders.items():
            errors[name] += _errors(_partly_reviewed(lines, truths, urgency), truths)
    return {name: mean(found) for name, found in errors.items()}


def _partly_reviewed(lines: Sequence[Utterance], truths: Sequence[Utterance], urgency: Urgency) -> list[Utterance]:
    """The order is worked out again after each line, as in the window."""
    partly = list(lines)
    for _ in range(round(_SHARE * len(lines))):
        place = int(np.where([line.reviewed for line in partly], -np.inf, urgency(partly)).argmax())
        partly[place] = truths[place]
    return partly


def _reviewed(line: Utterance, label: CorpusLine) -> Utterance:
    """Where the label allows several codes, the person takes the one that the coder thought likeliest."""
    code = max(label.codes or line.probabilities, key=line.probabilities.__getitem__)
    substantive = line.substantive if label.substantive is None else label.substantive
    return replace(line, code=code, substantive=substantive, reviewed=True)


def _errors(lines: Sequence[Utterance], truths: Sequence[Utterance]) -> list[float]:
    ours, theirs = (by_the_manual(summarise(each, timed=False)) for each in (lines, truths))
    return [abs(as_share(ours[name]) - as_share(s)) for name, s in theirs.items() if s.top + s.rest >= _FEWEST]
