"""A goal in words, and how a session measures up to it. A person sets one, or else it is the last next step."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from mi_observer.observer_core.coaching.steps import STEPS
from mi_observer.observer_core.review.entries import Entry, Person
from mi_observer.observer_core.review.measures import MEASURES, Figure

_LASTS = timedelta(weeks=4)
VERDICTS = {True: "Reached", False: "Not yet reached", None: "Too uncertain to say"}


class StepGoal(Entry, frozen=True):
    """Derived from an earlier session, and in no log. Its `choice` is the step's key."""

    last_time: str = ""  # the step's figure in that session


def step_goal(key: str, figure: str, at: datetime) -> StepGoal:
    return StepGoal(
        "goal", Person("", "your last report"), 0, choice=key, text=STEPS[key].title, at=at, last_time=figure
    )


def measure_of(goal: Entry) -> str:
    return STEPS[goal.choice].measure if isinstance(goal, StepGoal) else goal.choice


def has_lapsed(goal: Entry, by: datetime) -> bool:
    return by - goal.at > _LASTS


def goal_words(goal: Entry) -> str:
    if not (measure := MEASURES.get(goal.choice)):
        return goal.text
    bound = "at most" if measure.less_is_better else "at least"
    aim = measure.label + ("" if goal.number is None else f": {bound} {measure.text(goal.number)}")
    return f"{goal.text} ({aim})" if goal.text else aim


def is_reached(goal: Entry, figures: Mapping[str, Figure], mended: Mapping[str, bool]) -> bool | None:
    """None if nothing measures it, or the codes leave it in doubt. `mended` is as in `Coaching`."""
    if isinstance(goal, StepGoal):
        return mended.get(goal.choice)
    if not ((measure := MEASURES.get(goal.choice)) and (figure := figures.get(goal.choice))) or goal.number is None:
        return None
    ends = figure.range or [figure.value] * 2
    low, high = (end <= goal.number if measure.less_is_better else end >= goal.number for end in ends)
    return low if low == high else None


def goal_outcome(goal: Entry, figures: Mapping[str, Figure]) -> str:
    """Of a person's goal."""
    if not (measure := MEASURES.get(goal.choice)):
        return "No figure measures this goal: listen for it."
    if not (figure := figures.get(goal.choice)):
        return "This session has nothing to measure it on."
    basis = "; ".join(filter(None, [measure.range_text(figure), figure.counts]))
    outcome = f"This session: {measure.text(figure.value)}" + (f" ({basis})." if basis else ".")
    if goal.number is None:
        return outcome
    if (reached := is_reached(goal, figures, {})) is None:
        return f"{outcome} {VERDICTS[None]} until more lines are reviewed."
    return f"{outcome} {VERDICTS[reached]}{', on few counts' if figure.few else ''}."


def step_outcome(goal: StepGoal, mended: bool | None, figure: str) -> str:
    verdict = {
        True: f"{VERDICTS[True]}, going by the codes.",
        False: f"{VERDICTS[False]}: it came up again.",
        None: "It did not stand out this time, but the codes are too few or too unsure to call it reached.",
    }[mended]
    return (
        verdict
        + f" Last time: {goal.last_time}." * bool(goal.last_time and figure)
        + f" This time: {figure}." * bool(figure)
    )
