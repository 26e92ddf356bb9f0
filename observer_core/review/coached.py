"""The coaching of a reviewed session, with how its goal went and which goal comes next."""

from dataclasses import dataclass
from datetime import datetime
from weakref import WeakKeyDictionary

from mi_observer.observer_core.coaching.advice import Coaching, coach
from mi_observer.observer_core.review.entries import Entry
from mi_observer.observer_core.review.goals import (
    StepGoal,
    goal_outcome,
    goal_words,
    has_lapsed,
    is_reached,
    step_outcome,
)
from mi_observer.observer_core.review.measures import figures
from mi_observer.observer_core.review.miti_figures import as_shown, miti_figures
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes.scheme import Scheme

_COACHED: WeakKeyDictionary[Reviewed, dict[Scheme, Coaching]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Goals:
    this_time: str = ""  # the one that the clinician had for this session
    outcome: str = ""
    next_time: str = ""  # a person's. Where there is none, the next step is the goal
    set_by: str = ""


def coaching_of(reviewed: Reviewed, scheme: Scheme) -> Coaching:
    """Worked out once for each state of a session: the panel, the goal and the index all ask."""
    known = _COACHED.setdefault(reviewed, {})
    if scheme not in known:
        target, gaps = reviewed.analysis.target, reviewed.not_understood
        known[scheme] = coach(reviewed.counted, timed=reviewed.timed, scheme=scheme, target=target, gaps=gaps)
    return known[scheme]


def goals_of(reviewed: Reviewed, scheme: Scheme, earlier: Entry | None, made: datetime) -> Goals:
    """`earlier` stood when the session was `made`."""
    outcome, coming = "", reviewed.goal
    if isinstance(earlier, StepGoal):
        coaching = coaching_of(reviewed, scheme)
        outcome = step_outcome(earlier, coaching.mended.get(earlier.choice), coaching.figures[earlier.choice])
    elif earlier:
        found = as_shown(figures(reviewed) | miti_figures(reviewed), scheme.name)
        outcome = goal_outcome(earlier, found)
        coming = coming or (None if is_reached(earlier, found, {}) or has_lapsed(earlier, made) else earlier)
    return Goals(
        goal_words(earlier) if earlier else "",
        outcome,
        goal_words(coming) if coming else "",
        coming.author.name if coming else "",
    )
