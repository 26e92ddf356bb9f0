"""One round of a drill: a few statements, and once more those that were missed."""

from collections.abc import Sequence

from mi_observer.observer_core.application.practice import Practice, Tally, short_id
from mi_observer.observer_core.drills.feedback import Feedback, feedback_on_choice
from mi_observer.observer_core.drills.judge import Exercise
from mi_observer.observer_core.drills.kinds import DRILLS, Drill
from mi_observer.observer_core.drills.records import Attempt, Item
from mi_observer.observer_core.drills.statements import TALK, Statement, Talk
from mi_observer.observer_core.drills.tasks import task_for


class Round:
    def __init__(self, practice: Practice, items: Sequence[Item], assignment: str = "") -> None:
        self.items, self.place, self.assignment = list(items), 0, assignment
        self.size = len(items)  # what follows these is there for the second time
        self._practice, self._statements = practice, practice.record.all_statements
        self._attempts: list[Attempt] = []
        self._helped = False  # its examples are on show
        self._settled = True  # this item need not come again in the round

    @property
    def finished(self) -> bool:
        return self.place >= len(self.items)

    @property
    def drill(self) -> Drill:
        return DRILLS[self._item.drill]

    @property
    def statement(self) -> Statement:
        return self._statements[self._item.statement]

    @property
    def examples(self) -> list[str]:
        """Less what is on the screen already."""
        return [
            each for each in self.drill.examples(self.statement) if each and each != self.drill.given(self.statement)
        ]

    @property
    def task(self) -> Exercise:
        used = [each.reply for each in self._attempts if each.item.statement != self._item.statement]
        return task_for(self.drill, self.statement, self.examples if self._helped else (), used)

    @property
    def tally(self) -> Tally:
        return Tally.of([each for each in self._attempts if each.first])

    @property
    def only_drill(self) -> Drill | None:
        """Of which there can be another round."""
        keys = {item.drill for item in self.items}
        return DRILLS[keys.pop()] if len(keys) == 1 and not self.assignment else None

    @property
    def summary(self) -> str:
        tally = self.tally
        mended = len({each.item for each in self._attempts if each.verdict == "good"}) - tally.passed
        parts = {
            f"You replied to {tally.tried} of {self.size}.": not tally.checked,
            f"{tally}, and {mended} more after that." if mended else f"{tally}.": tally.checked,
            "What you missed comes back tomorrow.": tally.passed < tally.checked and self._practice.is_saved,
            "Send your replies back from the list of drills.": self.assignment,
        }
        return " ".join(filter(parts.get, parts))

    @property
    def last_replies(self) -> list[tuple[Statement, Attempt]]:
        latest = {each.item: each for each in self._attempts}
        return [(self._statements[item.statement], attempt) for item, attempt in latest.items()]

    def show_examples(self) -> list[str]:
        self._helped = True
        return self.examples

    def note(self, reply: str, feedback: Feedback) -> None:
        item, first = self._item, all(each.item != self._item for each in self._attempts)
        day, helped = self._practice.today, self._helped
        self._attempts.append(Attempt(short_id(), item, day, feedback.verdict, reply, first, helped, self.assignment))
        self._settled = feedback.verdict in ("good", "unchecked")
        self._practice.note(self._attempts[-1])

    def choose(self, talk: Talk) -> Feedback:
        self.note(TALK[talk], feedback := feedback_on_choice(self.statement, talk))
        return feedback

    def go_on(self) -> None:
        if not self._settled and self.place < self.size:
            self.items.append(self._item)
        self.place, self._settled, self._helped = self.place + 1, True, False

    @property
    def _item(self) -> Item:
        return self.items[self.place]
