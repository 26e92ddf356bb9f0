"""What to practise next. All of it is derived from the attempts."""

import random
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from mi_observer.observer_core.drills.kinds import DRILLS, Drill
from mi_observer.observer_core.drills.records import Attempt, Item, PracticeRecord
from mi_observer.observer_core.drills.statements import Statement

ROUND = 5
_MOST_OLD = 3  # in a round, so that it always has something new
_GAPS = (1, 3, 7)  # days until an item comes back: after a miss, and after each success since


def coming_back(attempts: Iterable[Attempt]) -> dict[Item, date]:
    """Missed items, each with the day that it is due. One is done with after three successes in a row."""
    learning: dict[Item, tuple[int, date]] = {}
    for attempt in attempts:
        if not attempt.first or attempt.verdict == "unchecked":
            continue
        successes, due = learning.get(attempt.item, (len(_GAPS), date.min))
        if attempt.passed and attempt.day < due:  # too soon to show that it has been learnt
            continue
        successes = successes + 1 if attempt.passed else 0
        if successes < len(_GAPS):
            learning[attempt.item] = successes, attempt.day + timedelta(_GAPS[successes])
        else:
            learning.pop(attempt.item, None)
    return {item: due for item, (_, due) in learning.items()}


def can_be_set(items: Iterable[Item], record: PracticeRecord) -> list[Item]:
    """A statement may have been erased or changed since, or come from a newer release."""
    known = record.all_statements
    return [
        item
        for item in items
        if item.drill in DRILLS and item.statement in known and DRILLS[item.drill].suits(known[item.statement])
    ]


def due_items(record: PracticeRecord, today: date) -> list[Item]:
    """The longest overdue first."""
    days = coming_back(record.attempts)
    return can_be_set(sorted((item for item in days if days[item] <= today), key=days.__getitem__), record)


def items_for(drill: Drill, statements: Iterable[Statement], setting: str, chance: random.Random) -> list[Item]:
    """Shuffled. A person's own statements belong to every setting."""
    items = [
        Item(drill.key, each.id)
        for each in statements
        if drill.suits(each) and (not setting or each.setting in (setting, ""))
    ]
    return chance.sample(items, len(items))


def next_round(drill: Drill, record: PracticeRecord, setting: str, today: date, chance: random.Random) -> list[Item]:
    """What is due, then what has not been seen, then what was seen longest ago."""
    items = items_for(drill, record.all_statements.values(), setting, chance)
    due = [item for item in due_items(record, today) if item in items][:_MOST_OLD]
    last_seen = {attempt.item: place for place, attempt in enumerate(record.attempts)}
    rest = sorted((item for item in items if item not in due), key=lambda item: last_seen.get(item, -1))
    return [*due, *rest][:ROUND]


def first_tries(attempts: Sequence[Attempt]) -> dict[Item, Attempt]:
    """The earliest for each item."""
    return {attempt.item: attempt for attempt in reversed(attempts) if attempt.first}
