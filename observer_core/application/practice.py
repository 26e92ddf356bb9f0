"""A person's practice: what is due, what was assigned, and their own statements."""

import random
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from msgspec import structs

from mi_observer.observer_core.application.access import Access
from mi_observer.observer_core.drills import schedule
from mi_observer.observer_core.drills.kinds import DRILLS, Drill
from mi_observer.observer_core.drills.records import Assignment, Attempt, Item, PracticeRecord
from mi_observer.observer_core.drills.statements import Statement
from mi_observer.observer_core.drills.wording import LONGEST_REPLY, says_something
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import assignments, handover, practice
from mi_observer.observer_core.library.settings import Contact
from mi_observer.observer_core.review.entries import new_id

_LATELY = 20  # first tries


@dataclass(frozen=True)
class Tally:
    tried: int
    checked: int
    passed: int

    @classmethod
    def of(cls, attempts: Collection[Attempt]) -> "Tally":
        checked = sum(each.verdict != "unchecked" for each in attempts)
        return cls(len(attempts), checked, sum(each.passed for each in attempts))

    def __str__(self) -> str:
        return f"{self.passed} of {self.checked} good at the first try" if self.checked else ""


def short_id() -> str:
    return new_id()[:12]


class Practice:
    """It works with no library too, and saves what was done meanwhile once there is one."""

    LONGEST_TEXT, HAND_OVER = LONGEST_REPLY, handover.SUFFIX

    def __init__(self, access: Access, chance: random.Random | None = None) -> None:
        self.record, self.problem = PracticeRecord(), ""
        self._access, self._chance, self._unsaved = access, chance or random.Random(), PracticeRecord()
        self.refresh()

    @property
    def is_saved(self) -> bool:
        return not self._access.locked

    @property
    def today(self) -> date:
        return self._access.library.today if self.is_saved else date.today()

    def refresh(self) -> None:
        """A full disk or a damaged record does not stop the practice."""
        stored, self.problem = PracticeRecord(), ""
        try:
            if self.is_saved:
                stored = practice.read(self._access.library)
                if self._unsaved.attempts:
                    practice.add(self._access.library, self._unsaved)
                    stored, self._unsaved = stored.updated(self._unsaved), PracticeRecord()
        except ObserverError as error:
            self.problem = f"Your practice is not being saved. {error}"
        self.record = stored.updated(self._unsaved)

    def note(self, attempt: Attempt) -> None:
        self._unsaved = self._unsaved.updated(PracticeRecord((attempt,)))
        self.refresh()

    def erase(self, ids: Collection[str]) -> None:
        if self.is_saved:
            practice.erase(self._access.library, ids)
        self._unsaved = self._unsaved.without(ids)
        self.refresh()

    def erase_all(self) -> None:
        if self.is_saved:
            practice.erase_all(self._access.library)
        self._unsaved = PracticeRecord()
        self.refresh()

    def next_round(self, drill: Drill, setting: str = "") -> list[Item]:
        return schedule.next_round(drill, self.record, setting, self.today, self._chance)

    def due(self) -> list[Item]:
        return schedule.due_items(self.record, self.today)

    def lately(self, drill: Drill) -> Tally:
        return Tally.of(
            [each for each in self.record.attempts if each.first and each.item.drill == drill.key][-_LATELY:]
        )

    def is_mine_to_do(self, assignment: Assignment) -> bool:
        return assignment.trainee == self._access.library.me.id

    def other_person(self, assignment: Assignment) -> Contact | None:
        wanted = assignment.supervisor if self.is_mine_to_do(assignment) else assignment.trainee
        return next((each for each in self._access.library.settings.contacts if each.id == wanted), None)

    def replies_to(self, assignment: Assignment) -> list[Attempt]:
        return [*assignment.returned, *(each for each in self.record.attempts if each.assignment == assignment.id)]

    def tally_of(self, assignment: Assignment) -> Tally:
        return Tally.of(schedule.first_tries(self.replies_to(assignment)).values())

    def left_of(self, assignment: Assignment) -> list[Item]:
        done = schedule.first_tries(self.replies_to(assignment))
        return schedule.can_be_set((item for item in assignment.items if item not in done), self.record)

    def keep_statement(self, typed: Statement) -> None:
        """A new one if it has no id."""
        fields = structs.asdict(typed)
        texts = {name: " ".join(value.split()) for name, value in fields.items() if isinstance(value, str)}
        if not says_something(texts["says"]):
            raise ObserverError("Write what the client says: a sentence or two, in English.")
        if max(map(len, texts.values())) > self.LONGEST_TEXT:
            raise ObserverError(f"Keep each box to {self.LONGEST_TEXT} characters. A few sentences are enough.")
        if typed.talk and not texts["target"]:
            raise ObserverError("Name the change, such as “drinking less”. Talk leans only toward or away from one.")
        texts |= {"id": typed.id or short_id(), "author": self._access.library.me.name}
        practice.add(self._access.library, PracticeRecord(statements=(structs.replace(typed, **texts),)))
        self.refresh()

    def trainees(self) -> Sequence[Contact]:
        if not (contacts := self._access.library.settings.contacts):
            raise ObserverError("Pair with the trainee first, under Settings. That is done once.")
        return contacts

    def draft(
        self,
        to: Contact,
        drills: Sequence[str],
        each: int,
        setting: str,
        own: Collection[str],
        note: str,
        expires: date,
    ) -> Assignment:
        """`each` built-in statements for every drill, after those of one's `own` that suit it."""
        if not drills:
            raise ObserverError("Tick at least one drill.")
        if expires < date.today():
            raise ObserverError("That expiry date has passed. Choose a later one.")
        chosen = [statement for statement in self.record.statements if statement.id in own]
        if unused := [one for one in chosen if not any(DRILLS[key].suits(one) for key in drills)]:
            raise ObserverError(f"“{unused[0].says[:60]}” suits no ticked drill. Untick it, or tick another.")
        items: list[Item] = []
        for key in drills:
            items += schedule.items_for(DRILLS[key], chosen, "", self._chance)
            items += schedule.items_for(DRILLS[key], PracticeRecord().all_statements.values(), setting, self._chance)[
                :each
            ]
        if not items:
            raise ObserverError("That leaves nothing to practise. Ask for more statements, or tick some of your own.")
        return Assignment(short_id(), self._access.library.me.id, to.id, expires, (*items,), note.strip(), (*chosen,))

    def hand_over(self, assignment: Assignment, choose_place: Callable[[], Path]) -> tuple[Path, Contact]:
        """Out to the trainee or, for one's own to do, back to the supervisor."""
        if not (to := self.other_person(assignment)):
            raise ObserverError("You are no longer paired with that person. Add their code under Settings.")
        send = assignments.send_back if self.is_mine_to_do(assignment) else assignments.assign
        send(self._access.library, assignment, to, path := choose_place())
        self.refresh()
        return path, to
