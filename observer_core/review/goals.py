"""A goal in words, and how a session measures up to it."""

from collections.abc import Mapping

from mi_observer.observer_core.review.entries import Entry
from mi_observer.observer_core.review.measures import MEASURES, Figure


def goal_words(goal: Entry) -> str:
    if not (measure := MEASURES.get(goal.choice)):
        return goal.text
    bound = "at most" if measure.less_is_better else "at least"
    aim = measure.label + ("" if goal.number is None else f": {bound} {measure.text(goal.number)}")
    return f"{goal.text} ({aim})" if goal.text else aim


def goal_outcome(goal: Entry, figures: Mapping[str, Figure]) -> str:
    if not (measure := MEASURES.get(goal.choice)):
        return "No figure measures this goal: listen for it."
    if not (figure := figures.get(goal.choice)):
        return "This session has nothing to measure it on."
    basis = "; ".join(filter(None, [measure.range_text(figure), figure.counts]))
    outcome = f"This session: {measure.text(figure.value)}" + (f" ({basis})." if basis else ".")
    if (target := goal.number) is None:
        return outcome
    low, high = (
        end <= target if measure.less_is_better else end >= target for end in figure.range or [figure.value] * 2
    )
    if low != high:
        return f"{outcome} Too uncertain to say until more lines are reviewed."
    return f"{outcome} {'Reached' if low else 'Not yet reached'}{', on few counts' if figure.few else ''}."
