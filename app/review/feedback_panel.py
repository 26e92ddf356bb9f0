"""The four MITI globals, strengths, one goal and notes. Typing is saved as it pauses."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QLineEdit, QPlainTextEdit

from mi_observer.app import theme
from mi_observer.app.form import add_field
from mi_observer.app.manual.terms import explained
from mi_observer.app.review.panel import Panel
from mi_observer.app.widgets import Notice, card, choice, column, fill, label, row, scrolling
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.review.entries import Entry
from mi_observer.observer_core.review.goals import goal_words
from mi_observer.observer_core.review.measures import MEASURES
from mi_observer.observer_core.schemes import MITI

_RATINGS = {"Not rated": 0, **{str(rating): rating for rating in range(1, 6)}}
_MEASURED_BY = {"Not measured": "", **{measure.label: name for name, measure in MEASURES.items()}}


class FeedbackPanel(Panel):
    def __init__(self, review: Review, notice: Notice) -> None:
        super().__init__(review, notice)
        self._changed: set[str] = set()
        self._saver = QTimer(self, interval=1200, singleShot=True)
        self._saver.timeout.connect(self.save)
        self.last_goal, self.means = label(wrap=True), label(kind="muted", wrap=True)
        self.ratings = {name: choice(title, _RATINGS) for name, title in MITI.ratings.items()}
        self.texts = {part: QPlainTextEdit(tabChangesFocus=True) for part in ("strengths", "notes")}
        self.others = {part: label(wrap=True) for part in (*self.texts, "goal")}
        self.goal = QLineEdit(placeholderText="One thing to try next time")
        self.measure = choice("Measure of the goal", _MEASURED_BY)
        self.target = QDoubleSpinBox(maximum=100, decimals=1)
        self.target.setSpecialValueText("No target")
        self.goal.setAccessibleName("Goal")
        self.target.setAccessibleName("Target of the goal")
        rated = QFormLayout()
        rated.setVerticalSpacing(3)
        for name, box in self.ratings.items():
            add_field(rated, MITI.ratings[name], box)
            box.activated.connect(partial(self._rate, name))
        for part, text in self.texts.items():
            text.setAccessibleName(part.title())
            text.setFixedHeight(theme.scaled(54))
            text.textChanged.connect(partial(self._typed, part))
        for signal in (self.goal.textEdited, self.measure.activated, self.target.valueChanged):
            signal.connect(lambda _: self._typed("goal"))
        earlier = card(column(label("The goal for this session", "title"), self.last_goal))
        strengths, notes = (column(label(p.title(), "title"), self.others[p], text) for p, text in self.texts.items())
        goal = column(label("One goal", "title"), self.others["goal"], self.goal, row(self.measure, self.target))
        globals_ = card(column(explained("Your global ratings", "title"), rated, self.means))
        self.setLayout(column(scrolling(column(earlier, strengths, goal, notes, globals_, None), "Feedback")))
        earlier.setVisible(review.earlier_goal is not None)

    def refresh(self) -> None:
        reviewed, me = self.reviewed, self.editor.author.id
        if self.review.earlier_goal:
            carried = self.review.goals
            self.last_goal.setText(f"{carried.this_time}\n{carried.outcome}")
        for name, box in self.ratings.items():
            fill(box, _RATINGS, reviewed.ratings_by(me).get(name, 0))
        means = []
        for name, mean in reviewed.global_means.items():
            fair, good = MITI.rating_means[name].levels
            means.append(f"{name}: {mean:.1f} (reference: fair {fair:g}, good {good:g})")
        if (rater := reviewed.rater) and rater.id != me:
            means.insert(0, f"The ratings that count are {rater.name}'s.")
        theirs = [
            f"{person.name}: {MITI.ratings[name]} {rating}"
            for person, ratings in reviewed.raters.items()
            for name, rating in ratings.items()
            if person.id != me
        ]
        self.means.setText("\n".join(means + theirs) or "Rate each from 1 to 5. They are never computed from counts.")
        for part, text in self.texts.items():
            entries = reviewed.feedback(part)
            self._show_others(part, [f"{e.author.name}: {e.text}" for e in entries if e.author.id != me])
            own = next((entry.text for entry in entries if entry.author.id == me), "")
            if part not in self._changed and text.toPlainText().strip() != own:
                text.setPlainText(own)
                self._changed.discard(part)
        goals = {entry.author.id: entry for entry in reviewed.of("goal")}.values()
        overruled = len(goals) > 1
        self._show_others("goal", [f"{e.author.name}: {goal_words(e)}" for e in goals if overruled and goal_words(e)])
        if "goal" not in self._changed:
            self._show_goal(reviewed.goal)

    @property
    def unsaved(self) -> bool:
        return bool(self._changed)

    def save(self) -> None:
        with self.notice.catching():
            for part in sorted(self._changed):
                if part == "goal":
                    self.editor.set_goal(self.goal.text(), self.measure.currentData(), self.target.value() or None)
                else:
                    self.editor.give_feedback(part, self.texts[part].toPlainText())
                self._changed.discard(part)

    def _show_goal(self, goal: Entry | None) -> None:
        if self.goal.text().strip() != (text := goal.text if goal else ""):
            self.goal.setText(text)
        fill(self.measure, _MEASURED_BY, goal.choice if goal else "")
        self.target.setValue((goal.number or 0) if goal else 0)
        self._changed.discard("goal")

    def _show_others(self, part: str, lines: list[str]) -> None:
        self.others[part].setText("\n".join(lines))
        self.others[part].setVisible(bool(lines))

    def _typed(self, part: str) -> None:
        self._changed.add(part)
        self._saver.start()

    def _rate(self, name: str, _place: int) -> None:
        with self.notice.catching():
            self.editor.rate(name, self.ratings[name].currentData() or None)
        self.edited.emit()
