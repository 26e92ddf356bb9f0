"""The first thing in a review: how the goal went, two strengths and one next step, each with lines to hear."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from mi_observer.app.manual.terms import explained
from mi_observer.app.review.panel import Panel
from mi_observer.app.widgets import Notice, button, card, column, label, row, scrolling
from mi_observer.observer_core.application.replies import Replies
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.coaching.advice import NO_STEP, NO_STRENGTH, next_goal_words
from mi_observer.observer_core.coaching.points import CoachingPoint, Example
from mi_observer.observer_core.coaching.reasons import quoted

_WAITING = "Your strengths and your next step will appear here once the session has been analysed."
_BASIS = "This rests on a model's codes, which can be wrong. Correct a line, and the advice follows."
_QUOTED = {"client": 130, "therapist": 200}  # characters; the whole line is a click away


class PointView(QWidget):
    """One example at a time, so that all three points fit on the screen."""

    def __init__(self, panel: "CoachingPanel", title_kind: str) -> None:
        super().__init__()
        self._panel, self._place = panel, 0
        self.point: CoachingPoint | None = None
        self.title, self.finding = label(kind=title_kind, wrap=True), explained(wrap=True)
        self.another = button("", self._next_example, "link")
        self.quotes = QWidget()
        self.setLayout(whole := column(row(self.title, self.another, grow=self.title), self.finding, self.quotes))
        whole.setSpacing(2)
        self._whole = whole
        self._shown: list[tuple[int, str, str]] = []

    @property
    def example(self) -> Example | None:
        return self.point.examples[self._place] if self.point and self.point.examples else None

    def show_point(self, point: CoachingPoint | None) -> None:
        before, self.point = self.example, point
        self.setVisible(point is not None)
        if point:
            self._place = point.examples.index(before) if before in point.examples else 0
            self.title.setText(point.title)
            self.finding.setText(point.finding)
            self.another.setAccessibleName(f"Another example of: {point.title}")
            self._show_example(point)

    def _next_example(self) -> None:
        if self.point:
            self._place = (self._place + 1) % len(self.point.examples)
            self._show_example(self.point)

    def _show_example(self, point: CoachingPoint) -> None:
        self.another.setText(f"{self._place + 1} of {len(point.examples)} ›")
        self.another.setVisible(len(point.examples) > 1)
        passages = self.example.passages if self.example else []
        if (shown := [self._panel.passage(rows) for rows in passages]) == self._shown:
            return
        self._shown, grid = shown, QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(1)
        grid.setColumnStretch(1, 1)
        for place, (first, where, words) in enumerate(shown):
            play = button(where, partial(self._panel.line_wanted.emit, first), "link")
            play.setAccessibleName(f"Go to the line at {where.removeprefix('▶ ')}")
            grid.addWidget(play, place, 0, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
            grid.addWidget(label(words, "muted" * words.startswith("Client"), wrap=True), place, 1)
        old, self.quotes = self.quotes, QWidget()
        self.quotes.setLayout(grid)
        self._whole.replaceWidget(old, self.quotes)
        old.hide()
        old.deleteLater()


class CoachingPanel(Panel):
    def __init__(self, review: Review, notice: Notice) -> None:
        super().__init__(review, notice)
        self.strengths, self.step = [PointView(self, "title") for _ in range(2)], PointView(self, "heading")
        self.goal, self.outcome = label(kind="title", wrap=True), explained(wrap=True)
        self.written, self.no_strength = label(wrap=True), label(kind="muted", wrap=True)
        self.advice, self.figure = explained(wrap=True), explained(kind="muted", wrap=True)
        self.next_goal, self.basis = label(wrap=True), label(_BASIS, "muted", wrap=True)
        self.retry = button("Try that moment again", self._retry, "primary")
        self.practise = button("Practise this", self._practise)
        self.first_drill = button(
            "Try a drill", lambda: self.page_wanted.emit("Practice", {"drill": "spot"}), "primary"
        )
        self._goal_card = _card(column(self.goal, self.outcome))
        well = _card(column(label("What went well", "muted"), self.written, *self.strengths, self.no_strength))
        ahead = _card(column(label("Your next step", "muted"), self.step, self.advice, self.figure))
        self.page = scrolling(column(self._goal_card, well, ahead, self.next_goal, self.basis, None), "Next step")
        self.setLayout(column(self.page, row(self.first_drill, self.retry, self.practise, None), grow=self.page))

    def refresh(self) -> None:
        coaching, goals, facts = self.review.coaching, self.review.goals, self.review.facts
        step = coaching.step
        self._goal_card.setVisible(bool(goals.this_time) and facts.analysed)
        self.goal.setText(f"Your goal was: {goals.this_time}")
        self.outcome.setText(goals.outcome)
        for view, point in zip(self.strengths, (*coaching.strengths, None, None), strict=False):
            view.show_point(point)
        self.step.show_point(step)
        written = "\n".join(f"{entry.author.name}: {entry.text}" for entry in self.reviewed.feedback("strengths"))
        for part, text in (
            (self.written, written),
            (self.no_strength, "" if coaching.strengths or written else NO_STRENGTH if facts.analysed else _WAITING),
            (self.advice, step.advice if step else NO_STEP * facts.analysed),
            (self.figure, step.figure if step else ""),
            (self.next_goal, next_goal_words(goals.next_time, goals.set_by, step)),
            (self.basis, _BASIS * (facts.analysed and self.reviewed.reviewed_share < 1)),
        ):
            part.setText(text)
            part.setVisible(bool(text))
        has_coder = Replies(self.review.workspace, self.notice.say).has_coder
        self.first_drill.setVisible(not has_coder)  # the one that gives feedback with no model
        self.retry.setVisible(bool(step) and has_coder and not facts.words_expired)
        self.practise.setVisible(bool(step))

    def passage(self, rows: tuple[int, ...]) -> tuple[int, str, str]:
        """The row where it begins, what leads there, and who said what."""
        lines = [self.reviewed.lines[each].said for each in rows]
        words = quoted(" ".join(line.text for line in lines), _QUOTED[lines[0].role])
        who = "Client" if lines[0].role == "client" else "You"
        where = "▶ " * bool(self.review.session.sound.length) + self.where(rows[0])
        return rows[0], where, f"{who}: {'(words expired)' if self.review.facts.words_expired else words}"

    def _retry(self) -> None:
        if example := self.step.example:
            self.retake_wanted.emit(example.own[-1])

    def _practise(self) -> None:
        if self.step.point:
            self.page_wanted.emit("Practice", {"drill": self.step.point.key})


def _card(layout: QLayout) -> QWidget:
    layout.setSpacing(5)
    return card(layout)
