"""Each recent session's goal, and whether it was reached."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QFrame, QGridLayout

from mi_observer.app.widgets import button, label
from mi_observer.observer_core.library.trends import GoalAttempt
from mi_observer.observer_core.review.goals import VERDICTS, goal_words

MOST_SHOWN = 6
_SIGNS = {True: "✓", False: "→", None: "?"}


class GoalHistory(QFrame):
    def __init__(self, open_session: Callable[[str], object]) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.setAccessibleName("Goals")
        self.attempts: Sequence[GoalAttempt] = ()
        grid = QGridLayout(self)
        grid.setContentsMargins(12, 8, 12, 8)
        grid.setVerticalSpacing(1)
        grid.setHorizontalSpacing(18)
        grid.setColumnStretch(2, 1)
        grid.addWidget(label("Your goals, and how they went", "title"), 0, 0, 1, 3)
        self._open_session = open_session
        self.rows = [
            (button("", partial(self._open, place), "link"), label(), label(wrap=True)) for place in range(MOST_SHOWN)
        ]
        for place, parts in enumerate(self.rows, 1):
            for across, part in enumerate(parts):
                grid.addWidget(part, place, across)

    def show_attempts(self, attempts: Sequence[GoalAttempt]) -> None:
        self.attempts = attempts
        self.setVisible(bool(attempts))
        for place, parts in enumerate(self.rows):
            for part in parts:
                part.setVisible(place < len(attempts))
        for (day, verdict, goal), attempt in zip(self.rows, attempts, strict=False):
            day.setText(f"{attempt.card.facts.details.date:%d %b %y}")
            verdict.setText(f"{_SIGNS[attempt.reached]} {VERDICTS[attempt.reached]}")
            goal.setText(goal_words(attempt.goal))

    def _open(self, place: int) -> None:
        self._open_session(self.attempts[place].card.facts.id)
