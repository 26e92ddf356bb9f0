"""A reviewed session's scores, whole or as they stood at some moment, and the lines behind each."""

from mi_observer.observer_core.review.measures import change_talk_reflected
from mi_observer.observer_core.review.moments import answers_to_change_talk
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.scores.summary import summarise

REFLECTED, TALK_SHARE = "change_talk_reflected", "therapist_talk_share"  # measures that no formula gives


class Scoreboard:
    def __init__(self, reviewed: Reviewed, until: int | None = None) -> None:
        self.lines = {row: line for row, line in reviewed.counted.items() if until is None or line.end <= until}
        self.summaries = summarise(list(self.lines.values()), timed=reviewed.timed)
        self.change_talk_reflected = change_talk_reflected(self.lines)

    def rows_behind(self, name: str) -> list[int]:
        """A measure, or a code."""
        lines = self.lines
        if name == REFLECTED:
            return [row for answer in answers_to_change_talk(lines) for row in answer.change_talk + answer.response]
        if formula := MISC.formulas.get(name):
            return [row for row, line in lines.items() if MISC.holds(formula.top + formula.rest, line)]
        if name == TALK_SHARE:
            return [row for row, line in lines.items() if line.role == "therapist"]
        return [row for row, line in lines.items() if line.code == name]
