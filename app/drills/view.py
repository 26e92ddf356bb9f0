"""The Practice page: the list of drills, a round of one, and how the round went."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from mi_observer.app import theme
from mi_observer.app.drills.drill_list import DrillList
from mi_observer.app.drills.round_view import RoundView
from mi_observer.app.widgets import Notice, button, card, column, label, lay_out_page, row
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.drill_round import Round
from mi_observer.observer_core.application.practice import Practice
from mi_observer.observer_core.drills.feedback import VERDICTS
from mi_observer.observer_core.drills.kinds import Drill, drill_for
from mi_observer.observer_core.drills.records import Item
from mi_observer.observer_core.drills.schedule import ROUND


class PracticeView(QWidget):
    def __init__(self, link: WorkspaceLink) -> None:
        super().__init__()
        self._link, self.practice, self.notice = link, Practice(link.workspace.access), Notice()
        self.problem, self.setting = label(kind="warning", wrap=True), ""
        self.shown: QWidget = QWidget()
        self._middle = QWidget()
        self._middle.setMaximumWidth(theme.scaled(820))
        self._places = column(self.problem, self.notice, self.shown, grow=self.shown)
        self._middle.setLayout(self._places)
        centred = QHBoxLayout()
        centred.addStretch(1)
        centred.addWidget(self._middle, 100)
        centred.addStretch(1)
        lay_out_page(self, centred)
        link.unlocked.connect(self._refresh)
        self.show_list()

    def arrive(self, drill: str = "") -> None:
        """`drill` is a drill's key, or that of a report's next step."""
        if drill:
            self.start_drill(drill_for(drill))

    def show_list(self) -> None:
        self.practice.refresh()
        drills = DrillList(self._link, self.practice, self.notice, self.setting)
        drills.drill_wanted.connect(self.start_drill)
        drills.items_wanted.connect(self._start)
        drills.setting_chosen.connect(partial(setattr, self, "setting"))
        drills.changed.connect(self.show_list)
        self._show(drills)

    def start_drill(self, drill: Drill) -> None:
        self._start(self.practice.next_round(drill, self.setting))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if isinstance(self.shown, DrillList) and self.isVisible():
            self.show_list()

    def _start(self, items: Sequence[Item], assignment: str = "") -> None:
        self.notice.say(None)
        view = RoundView(self._link.workspace, round := Round(self.practice, items, assignment))
        view.left.connect(self.show_list)
        view.noted.connect(self._show_problem)
        view.ended.connect(partial(self._sum_up, round))
        self._show(view)
        view.take_focus()

    def _sum_up(self, round: Round) -> None:
        summary, back = QWidget(), button("All drills", self.show_list, "" if round.only_drill else "primary")
        buttons = [back]
        if drill := round.only_drill:
            buttons.insert(0, button("Another round", partial(self.start_drill, drill), "primary"))
        recap = [
            column(
                label(f"“{said.says}”", "muted", wrap=True), label(f"{VERDICTS[own.verdict]}: {own.reply}", wrap=True)
            )
            for said, own in round.last_replies[-ROUND:]
        ]
        for each in recap:
            each.setSpacing(2)
        heading, words = label("Round finished", "heading"), label(round.summary, wrap=True)
        page = column(heading, words, row(*buttons, None), *map(card, recap), None)
        page.setSpacing(12)
        summary.setLayout(page)
        self._show(summary)
        buttons[0].setAutoDefault(True)
        buttons[0].setFocus()

    def _show(self, page: QWidget) -> None:
        self._places.replaceWidget(self.shown, page)
        self.shown.hide()
        self.shown.deleteLater()
        self.shown = page
        page.show()
        self._show_problem()

    def _show_problem(self) -> None:
        self.problem.setText(self.practice.problem)
        self.problem.setVisible(bool(self.practice.problem))
