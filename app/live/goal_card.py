"""The clinician's goal, and the one figure that bears on it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame

from mi_observer.app.widgets import column, label
from mi_observer.observer_core.coaching.hearing import Hearing
from mi_observer.observer_core.coaching.steps import STEPS
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.review.entries import Entry
from mi_observer.observer_core.review.goals import StepGoal, goal_words, measure_of
from mi_observer.observer_core.schemes.scheme import Scheme

_NONE = "No goal yet. This session's report will give you one."


class GoalCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.setAccessibleName("Your goal")
        self.title, self.cue, self.so_far = (
            label(kind="title", wrap=True),
            label(wrap=True),
            label(kind="muted", wrap=True),
        )
        self.setLayout(inside := column(self.title, self.cue, self.so_far))
        inside.setContentsMargins(12, 8, 12, 8)
        self.show_goal(None)

    def show_goal(self, goal: Entry | None) -> None:
        self._goal = goal
        self.title.setText(goal_words(goal) if goal else _NONE)
        self.cue.setText(STEPS[goal.choice].cue if isinstance(goal, StepGoal) else "")
        self.cue.setVisible(bool(self.cue.text()))
        self.so_far.hide()

    def follow(self, lines: Sequence[Utterance], scheme: Scheme) -> None:
        measure = measure_of(self._goal) if self._goal and lines else ""
        figure = measure and Hearing(dict(enumerate(lines)), True, scheme, "", ()).figure(measure)
        self.so_far.setText(f"So far: {figure}.")
        self.so_far.setVisible(bool(figure))
