"""Why a trainee needs a supervisor's time, and how urgently. Only what holds across a figure's likely range counts."""

import datetime
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from mi_observer.observer_core.cohort.standing import Standing, day_words
from mi_observer.observer_core.library.records import Card

# One reason outweighs any number of lesser ones.
ARGUES, FELL, STAYS_LOW, IS_LOW, ABSENT, UNREADABLE = range(6, 0, -1)
_RECENT = 3  # sessions; an older figure no longer says how the trainee is doing
_LONG_GAP = datetime.timedelta(weeks=6)
_STEPS = {"arguing": "Argues with the client", "persuading": "Persuades without permission"}


class Concern(NamedTuple):
    weight: int
    text: str
    shortfall: float = 0.0  # below the fair level, as a share of it


def reasons_for(cards: Sequence[Card], standings: Sequence[Standing], usual: datetime.date | None) -> list[Concern]:
    """The weightiest first. `usual` is the day of the middle trainee's latest session."""
    scored = [card for card in cards if card.figures]
    found = [reason for each in standings for reason in _of_a_score(each, scored)]
    if scored and (habit := _STEPS.get(scored[-1].step)):
        found.append(Concern(ARGUES, f"{habit} in the latest session"))
    if cards and usual and usual - (last := cards[-1].facts.details.date) >= _LONG_GAP:
        found.append(Concern(ABSENT, f"No session since {day_words(last)}"))
    if damaged := sum(bool(card.problem) for card in cards):
        found.append(Concern(UNREADABLE, f"Sessions that cannot be opened: {damaged}"))
    return sorted(found, key=lambda reason: (-reason.weight, -reason.shortfall))


def _of_a_score(standing: Standing, scored: Sequence[Card]) -> Iterator[Concern]:
    column, latest = standing.column, standing.latest
    if not (latest and column.levels and any(card is latest.card for card in scored[-_RECENT:])):
        return
    subject = f"{column.label} {latest.value_text}" + f" on {day_words(latest.date)}" * (latest.card is not scored[-1])
    shortfall = max(1 - latest.figure.value / column.levels[0], 0)
    low = sum(1 for _ in takewhile(lambda mark: mark.level == "below fair", reversed(standing.marks)))
    if standing.change == "down" and standing.since and latest.level != "good":
        yield Concern(FELL, f"{subject}: down since {day_words(standing.since)}", shortfall)
    elif low > 1 and standing.change != "up":
        yield Concern(STAYS_LOW, f"{subject}: below fair {low} sessions running", shortfall)
    elif low:
        yield Concern(IS_LOW, f"{subject}: below fair" + ", but rising" * (standing.change == "up"), shortfall)
