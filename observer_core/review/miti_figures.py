"""A session's MITI scores, and the model's estimates of its globals, as the index keeps them beside the MISC ones."""

from collections.abc import Mapping
from statistics import fmean

from mi_observer.observer_core.review.measures import Figure
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.scores.ratings import estimated_ratings
from mi_observer.observer_core.scores.summary import FEWEST_FOR_A_BAND, summarise


def miti_key(name: str) -> str:
    return f"miti {name}"


def estimate_key(name: str) -> str:
    return f"estimated {name}"


def is_in_miti(figures: Mapping[str, Figure], scheme: str) -> bool:
    """Whether a session for which that scheme was chosen is shown in MITI."""
    return scheme == MITI.name and any(miti_key(name) in figures for name in MITI.formulas)


def as_shown(figures: Mapping[str, Figure], scheme: str) -> dict[str, Figure]:
    """A score that both schemes have is that of the session's own, as in its report."""
    if not is_in_miti(figures, scheme):
        return dict(figures)
    own = {name: figures[miti_key(name)] for name in MITI.formulas if miti_key(name) in figures}
    return {name: figure for name, figure in figures.items() if name not in MITI.formulas} | own


def miti_figures(reviewed: Reviewed) -> dict[str, Figure]:
    """None of the scores, unless the coder or a person gave MITI codes."""
    lines, found = reviewed.scored(), {}
    if MITI.can_score(lines):
        for name, score in summarise(lines, timed=reviewed.timed, scheme=MITI)[MITI.rules[0]].scores.items():
            if score.value is not None:
                counted = score.top + score.rest
                few = counted < FEWEST_FOR_A_BAND and score.formula.form != "total"
                found[miti_key(name)] = Figure(score.value, score.counts_text, few, score.range, counted)
    estimates = estimated_ratings(MITI, lines)
    for name, mean in MITI.rating_means.items():
        if name not in reviewed.global_means and estimates.keys() >= set(mean.ratings):
            parts = [(estimates[part].value, *estimates[part].range) for part in mean.ratings]
            value, low, high = map(fmean, zip(*parts, strict=True))
            found[estimate_key(name)] = Figure(value, range=(low, high))
    return found
