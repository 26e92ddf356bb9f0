"""The trends page: a plot for each measure, for one clinician and one kind of session."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from mi_observer.app import theme
from mi_observer.app.manual.terms import explained
from mi_observer.app.trends.goal_history import MOST_SHOWN, GoalHistory
from mi_observer.app.trends.plot import Plot
from mi_observer.app.widgets import card, choice, column, fill, label, lay_out_page, row, scrolling
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.review.goals import goal_words, measure_of
from mi_observer.observer_core.review.measures import MEASURES

_KEY = (
    "●  a session; click to open it     ▮  its likely range     ○  too few counts to lean on     "
    "┊  the model or scheme changed     - -  reference level"
)
_EMPTY = "No analysed sessions of this kind yet.\nRecord or add some, or choose another clinician or kind."


class TrendsView(QWidget):
    def __init__(self, link: WorkspaceLink) -> None:
        super().__init__()
        self._link = link
        self.clinician = choice("Clinician", {})
        self.clinician.setMinimumWidth(180)
        self.kind = choice("Kind", {"Real sessions": "real", "Role-plays": "role-play"})
        self.goal, self.empty = label(wrap=True), label(_EMPTY, "muted")
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.plots = {name: Plot(measure) for name, measure in MEASURES.items()}
        grid, across = QGridLayout(), 3 if theme.scaled(100) < 125 else 2
        grid.setContentsMargins(0, 0, 0, 0)
        for place, (name, plot) in enumerate(self.plots.items()):
            title = row(explained(MEASURES[name].label, "title"), None, explained(MEASURES[name].basis, "muted"))
            grid.addWidget(card(column(title, plot, grow=plot)), *divmod(place, across))
            grid.setColumnStretch(place % across, 1)
            plot.chosen.connect(lambda session_id: link.review_wanted.emit(session_id, False))
        self.history = GoalHistory(lambda session_id: link.review_wanted.emit(session_id, False))
        self._grid = scrolling(column(self.history, grid, grow=grid), "Plots")
        body = row(self._grid, self.empty)
        top = row(self.clinician, self.kind, self.goal, grow=self.goal)
        lay_out_page(self, column(top, body, label(_KEY, "muted", wrap=True), grow=body))
        for signal in (self.clinician.currentIndexChanged, self.kind.currentIndexChanged, link.sessions_changed):
            signal.connect(self.refresh)

    def arrive(self, clinician: str, kind: str) -> None:
        self.clinician.setCurrentIndex(max(self.clinician.findData(clinician, flags=Qt.MatchFlag.MatchFixedString), 0))
        self.kind.setCurrentIndex(self.kind.findData(kind))

    def refresh(self) -> None:
        if self._link.workspace.locked or not self.isVisible():
            return
        listing = self._link.workspace.listing
        listing.catch_up()
        fill(self.clinician, {name or "No name given": name for name in listing.clinicians()})
        name = self.clinician.currentData() or ""
        for measure, plot in self.plots.items():
            plot.show_points(listing.trend(name, self.kind.currentData(), measure))
        goal, some = listing.goal_of(name), any(plot.points for plot in self.plots.values())
        self.goal.setText(f"Current goal: {goal_words(goal)}" if goal else "")
        self.history.show_attempts(listing.attempts(name, self.kind.currentData(), MOST_SHOWN))
        for measure, plot in self.plots.items():
            plot.mark_goal(goal if goal and measure_of(goal) == measure else None)
        self._grid.setVisible(some)
        self.empty.setVisible(not some)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
