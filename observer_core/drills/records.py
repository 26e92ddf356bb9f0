"""What is kept of practice."""

import datetime as dt
from collections.abc import Collection, Iterable
from typing import NamedTuple, Self, TypeVar

from msgspec import Struct, structs

from mi_observer.observer_core.drills.feedback import ReplyVerdict
from mi_observer.observer_core.drills.statements import Statement, shipped


class Item(NamedTuple):
    drill: str
    statement: str  # its id


class Attempt(Struct, frozen=True, omit_defaults=True):
    id: str
    item: Item
    day: dt.date
    verdict: ReplyVerdict
    reply: str = ""  # empty once it has expired
    first: bool = True  # in its round; later tries are made in the light of the feedback
    helped: bool = False  # an example was on show
    assignment: str = ""  # its id

    @property
    def passed(self) -> bool:
        return self.verdict == "good" and not self.helped


class Assignment(Struct, frozen=True, omit_defaults=True):
    id: str
    supervisor: str  # a contact's id, as is the next
    trainee: str
    expires: dt.date
    items: tuple[Item, ...]
    note: str = ""
    statements: tuple[Statement, ...] = ()  # those of the supervisor's own among the items
    returned: tuple[Attempt, ...] = ()  # in the supervisor's copy, what the trainee has sent back


Kept = TypeVar("Kept", bound=Attempt | Assignment | Statement)


class PracticeRecord(Struct, frozen=True, omit_defaults=True):
    attempts: tuple[Attempt, ...] = ()  # oldest first
    statements: tuple[Statement, ...] = ()  # written here
    assignments: tuple[Assignment, ...] = ()

    @property
    def all_statements(self) -> dict[str, Statement]:
        lent = (each for assignment in self.assignments for each in assignment.statements)
        return shipped() | {each.id: each for each in (*lent, *self.statements)}

    @property
    def ids(self) -> set[str]:
        return {each.id for kind in (self.attempts, self.statements, self.assignments) for each in kind}

    def updated(self, newer: "PracticeRecord") -> "PracticeRecord":
        """Where both hold a thing, the newer one's stands."""
        attempts = sorted(_joined(self.attempts, newer.attempts), key=lambda attempt: attempt.day)
        statements, assignments = (
            _joined(self.statements, newer.statements),
            _joined(self.assignments, newer.assignments),
        )
        return PracticeRecord(tuple(attempts), statements, assignments)

    def without(self, ids: Collection[str]) -> "PracticeRecord":
        assignments = (structs.replace(one, statements=_less(one.statements, ids)) for one in self.assignments)
        return PracticeRecord(_less(self.attempts, ids), _less(self.statements, ids), _less(assignments, ids))

    def expired(self, today: dt.date, words_days: int) -> Self:
        """Replies lose their words, as sessions do, and keep their verdicts. An assignment goes whole."""

        def aged(attempts: Iterable[Attempt]) -> tuple[Attempt, ...]:
            return tuple(
                structs.replace(each, reply="") if 0 < words_days <= (today - each.day).days else each
                for each in attempts
            )

        left = [structs.replace(one, returned=aged(one.returned)) for one in self.assignments if today <= one.expires]
        return structs.replace(self, attempts=aged(self.attempts), assignments=tuple(left))


def _joined(older: Iterable[Kept], newer: Iterable[Kept]) -> tuple[Kept, ...]:
    return tuple({each.id: each for each in (*older, *newer)}.values())


def _less(things: Iterable[Kept], ids: Collection[str]) -> tuple[Kept, ...]:
    return tuple(each for each in things if each.id not in ids)
