"""One trainee's sessions, and a search through their lines. One click on either opens it."""

from itertools import islice

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QStackedWidget, QTableWidget, QTableWidgetItem, QWidget

from mi_observer.app import theme
from mi_observer.app.cohort.tables import ink, set_up, tip
from mi_observer.app.widgets import AnyIndex, button, column, label, row
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.cohorts import FoundLine, lines_with
from mi_observer.observer_core.cohort.overview import Trainee, awaits_review, review_words
from mi_observer.observer_core.cohort.standing import LEVEL_HUES, day_words, mark_of
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.review.goals import goal_words

_MOST_LINES = 100


class History(QWidget):
    closed = Signal()

    def __init__(self, link: WorkspaceLink) -> None:
        super().__init__()
        self._link, self._noted = link, set[str]()
        self.trainee: Trainee | None = None
        self.found: list[FoundLine] = []
        self.name, self.why = label(kind="title"), label(wrap=True)
        self.search = QLineEdit(placeholderText="Find a line by its words", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a line")
        self.search.setMinimumWidth(theme.scaled(240))
        self.sessions, self.lines, self._lists = QTableWidget(), QListWidget(), QStackedWidget()
        set_up(self.sessions, "The trainee's sessions")
        self.sessions.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.sessions.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.sessions.setAlternatingRowColors(True)
        self.sessions.horizontalHeader().setStretchLastSection(True)
        self.sessions.verticalHeader().setDefaultSectionSize(theme.scaled(26))
        self.lines.setProperty("kind", "card")
        self.lines.setAccessibleName("Lines found")
        self.lines.setWordWrap(True)
        for each in (self.sessions, self.lines):
            self._lists.addWidget(each)
            each.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
            each.clicked.connect(self._open)
            each.activated.connect(self._open)
        self._lists.setMinimumHeight(theme.scaled(100))
        self._typing = QTimer(self, interval=350, singleShot=True)
        self._typing.timeout.connect(self._find)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.search.returnPressed.connect(self._find)
        self.plots = button("Large plots", self._show_plots)
        hint, close = label("Click a session or a line to open it", "muted"), button("Close", self.closed.emit)
        head = row(self.name, hint, None, self.search, self.plots, close)
        self.setLayout(column(head, self.why, self._lists, grow=self._lists))

    def show_trainee(self, trainee: Trainee) -> None:
        if not (same := self.trainee and self.trainee.name == trainee.name):
            self.search.clear()
        self.trainee, place = trainee, self.sessions.currentRow() if same else 0
        self.name.setText(self.fontMetrics().elidedText(trainee.name, Qt.TextElideMode.ElideRight, theme.scaled(300)))
        about = trainee.cards[-1].facts.details if trainee.cards else None
        goal = self._link.workspace.listing.goal_of(about.clinician) if about else None
        why = " ".join(f"{reason}." for reason in trainee.reasons) or "Nothing stands out."
        self.why.setText(why + (f" Goal: {goal_words(goal)}" if goal else ""))
        self.plots.setEnabled(bool(about))
        self._list_sessions(trainee)
        self.sessions.setCurrentCell(min(max(place, 0), len(trainee.cards) - 1), 0)
        self._find()

    def _list_sessions(self, trainee: Trainee) -> None:
        columns, table = [standing.column for standing in trainee.scores.values()], self.sessions
        headings = ["Date", "Client", "Review", "Lines reviewed", *(each.heading for each in columns)]
        table.clear()
        table.setColumnCount(len(headings))
        table.setHorizontalHeaderLabels(headings)
        table.setRowCount(len(trainee.cards))
        for place, card in enumerate(reversed(trainee.cards)):
            about, share = card.facts.details, f"{int(100 * card.reviewed_share)}%"
            items = [*map(QTableWidgetItem, [day_words(about.date), about.client or "–", review_words(card), share])]
            items[2].setForeground(ink("red" if card.problem else "orange" if awaits_review(card) else "grey"))
            for mark in (mark_of(each, card) for each in columns):
                items.append(QTableWidgetItem(f"{mark.value_text}  {mark.level}".strip() if mark else "–"))
                if mark:
                    items[-1].setForeground(ink(LEVEL_HUES.get(mark.level, "grey")))
                    items[-1].setToolTip(tip(mark.words))
            for number, item in enumerate(items):
                table.setItem(place, number, item)
        for number, width in enumerate([100, 80, 125, 100, *(156 if each.levels else 80 for each in columns)]):
            table.setColumnWidth(number, theme.scaled(width))

    def _find(self) -> None:
        self._typing.stop()
        query, self.found = self.search.text().strip(), []
        self._lists.setCurrentWidget(self.lines if query else self.sessions)
        self.lines.clear()
        if not (query and self.trainee):
            return
        try:
            self.found = [*islice(lines_with(self._link.workspace, self.trainee, query, self._noted), _MOST_LINES)]
            last = "No line has all these words." if not self.found else "There may be more. Add a word."
        except ObserverError as error:
            last = str(error)
        self.lines.addItems([f"{day_words(each.date)}  ·  {each.role.title()}: {each.text}" for each in self.found])
        self.lines.addItems([last] * (len(self.found) in (0, _MOST_LINES)))

    def _open(self, index: AnyIndex) -> None:
        if not (self.trainee and self.isVisible()):  # on some desktops one click is both signals
            return
        if self._lists.currentWidget() is self.sessions:
            self._link.review_wanted.emit(self.trainee.cards[-1 - index.row()].facts.id, False)
        elif index.row() < len(self.found):
            self._link.open_review(self.found[index.row()].session_id, row=self.found[index.row()].row)

    def _show_plots(self) -> None:
        if self.trainee and self.trainee.cards:
            about = self.trainee.cards[-1].facts.details
            self._link.open_page("Trends", clinician=about.clinician, kind=about.kind)
