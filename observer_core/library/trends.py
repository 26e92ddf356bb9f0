"""One clinician's figures and goal, session after session."""

from collections.abc import Iterable
from dataclasses import dataclass

from mi_observer.observer_core.library.records import Card, Facts, SessionKind
from mi_observer.observer_core.review.entries import Entry, plain_name
from mi_observer.observer_core.review.goals import has_lapsed, is_reached, step_goal
from mi_observer.observer_core.review.measures import Figure
from mi_observer.observer_core.review.miti_figures import as_shown, is_in_miti
from mi_observer.observer_core.schemes import MITI


@dataclass(frozen=True)
class Point:
    card: Card
    figure: Figure | None
    new_model: bool  # a step from the point before may be the model's or the scheme's, not the clinician's


@dataclass(frozen=True)
class GoalAttempt:
    card: Card
    goal: Entry
    reached: bool | None


def clinicians(cards: Iterable[Card]) -> list[str]:
    names = {plain_name(card.facts.details.clinician): card.facts.details.clinician for card in cards}
    return [names[name] for name in sorted(names)]


def sessions_of(cards: Iterable[Card], clinician: str) -> list[Card]:
    theirs = (card for card in cards if plain_name(card.facts.details.clinician) == plain_name(clinician))
    return sorted(theirs, key=lambda card: card.facts.when)


def trend(cards: Iterable[Card], clinician: str, kind: SessionKind, measure: str) -> list[Point]:
    chosen = [card for card in sessions_of(cards, clinician) if card.facts.details.kind == kind and card.facts.analysed]
    bases = [
        (card.models, measure in MITI.formulas and is_in_miti(card.figures, card.facts.details.scheme))
        for card in chosen
    ]
    return [
        Point(card, _shown(card).get(measure), place > 0 and bases[place] != bases[place - 1])
        for place, card in enumerate(chosen)
    ]


def standing_goal(cards: Iterable[Card], clinician: str, before: Facts | None = None) -> Entry | None:
    """With `before`, the one she had when that session was made.

    A person's goal stands until a session reaches it or it lapses. Then the latest next step takes its place.
    """
    earlier = [card for card in sessions_of(cards, clinician) if before is None or card.facts.when < before.when]
    goals = (card.goal for card in earlier if card.goal and (before is None or card.goal.at <= before.created))
    given = max(goals, key=lambda goal: goal.at, default=None)
    since = [card for card in earlier if not (given and card.facts.created < given.at)]
    latest = next((card for card in reversed(since) if card.step), None)
    lapsed = given and latest and has_lapsed(given, latest.facts.created)
    if not latest or (given and not lapsed and not any(_reached(given, card) for card in since)):
        return given
    return step_goal(latest.step, latest.step_figure, latest.facts.created)


def attempts(cards: Iterable[Card], clinician: str, kind: SessionKind, most: int) -> list[GoalAttempt]:
    """The latest sessions that had a goal, oldest first."""
    theirs = sessions_of(cards, clinician)
    shown = [card for card in theirs if card.facts.details.kind == kind and card.facts.analysed and not card.blind]
    goals = ((card, standing_goal(theirs, clinician, card.facts)) for card in shown[-most:])
    return [GoalAttempt(card, goal, _reached(goal, card)) for card, goal in goals if goal]


def _reached(goal: Entry, card: Card) -> bool | None:
    return is_reached(goal, _shown(card), card.mended)


def _shown(card: Card) -> dict[str, Figure]:
    return as_shown(card.figures, card.facts.details.scheme)
