"""One clinician's figures and goal, session after session."""

from collections.abc import Iterable
from dataclasses import dataclass

from mi_observer.observer_core.library.records import Card, Facts, SessionKind
from mi_observer.observer_core.review.entries import Entry, plain_name
from mi_observer.observer_core.review.measures import Figure


@dataclass(frozen=True)
class Point:
    card: Card
    figure: Figure | None
    new_model: bool  # a step from the point before may be the model's, not the clinician's


def clinicians(cards: Iterable[Card]) -> list[str]:
    names = {plain_name(card.facts.details.clinician): card.facts.details.clinician for card in cards}
    return [names[name] for name in sorted(names)]


def sessions_of(cards: Iterable[Card], clinician: str) -> list[Card]:
    theirs = (card for card in cards if plain_name(card.facts.details.clinician) == plain_name(clinician))
    return sorted(theirs, key=lambda card: card.facts.when)


def trend(cards: Iterable[Card], clinician: str, kind: SessionKind, measure: str) -> list[Point]:
    chosen = [card for card in sessions_of(cards, clinician) if card.facts.details.kind == kind and card.facts.analysed]
    return [
        Point(card, card.figures.get(measure), place > 0 and card.models != chosen[place - 1].models)
        for place, card in enumerate(chosen)
    ]


def standing_goal(cards: Iterable[Card], clinician: str, before: Facts | None = None) -> Entry | None:
    """The goal last set for this clinician; with `before`, the one she had when that session was made."""
    goals = [
        card.goal
        for card in sessions_of(cards, clinician)
        if card.goal and (before is None or (card.facts.when < before.when and card.goal.at <= before.created))
    ]
    return max(goals, key=lambda goal: goal.at, default=None)
