"""Kappa and a confusion table between any two coders."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from mi_observer.app.review.panel import Panel
from mi_observer.app.widgets import Notice, choice, column, fill, label, row
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.codes import ROLE_CODES
from mi_observer.observer_core.review.agreement import MODEL, Agreement, agreement, coders
from mi_observer.observer_core.schemes import MISC

_NOTHING = "These two have coded no line in common. Choose Code blind, under More, to code without seeing any codes."


class AgreementPanel(Panel):
    def __init__(self, review: Review, notice: Notice) -> None:
        super().__init__(review, notice)
        self.result = Agreement({}, 0)
        self.first, self.second = choice("Coder in the rows", {}), choice("Coder in the columns", {})
        self.role = choice("Role", {"Therapist": "therapist", "Client": "client"})
        self.kappa, self.detail, self.table = label(kind="heading"), label(kind="muted", wrap=True), QTableWidget()
        self.lines = self.line_list("Lines in the chosen cell", "Choose a cell to see its lines.")
        self.lines.setMinimumHeight(50)
        self.table.setAccessibleName("Confusion table")
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setTabKeyNavigation(False)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.setStyleSheet("QHeaderView::section { padding: 1px 3px; }")
        self.table.verticalHeader().setMinimumSectionSize(20)
        self.table.verticalHeader().setDefaultSectionSize(22)
        self.table.currentCellChanged.connect(self._list_cell)
        for box in (self.first, self.second, self.role):
            box.currentIndexChanged.connect(self.refresh)
        who = row(self.first, self.second, self.role)
        self.setLayout(column(who, self.kappa, self.detail, self.table, self.lines, grow=self.lines))

    def refresh(self) -> None:
        people = {person.id: person for person in coders(self.reviewed)}
        names = [person.name for person in people.values()]
        options = {p.name + f" ({p.id[:4]})" * (names.count(p.name) > 1): p.id for p in people.values()}
        fill(self.first, options, None if self.first.count() > 1 else self.editor.author.id)
        fill(self.second, options, self.second.currentData() or MODEL.id)
        first, second, role = (
            people[self.first.currentData()],
            people[self.second.currentData()],
            self.role.currentData(),
        )
        result = self.result = agreement(self.reviewed, first, second, role) if first != second else Agreement({}, 0)
        self.kappa.setText("No kappa yet" if result.kappa is None else f"Kappa {result.kappa:.2f}")
        self.detail.setText(
            f"The same code on {result.same} of {result.lines} lines; {result.blind} were coded blind. "
            f"Trained people reach about 0.3 to 0.7. Rows: {first.name}. Columns: {second.name}."
            if result.lines
            else _NOTHING
        )
        codes = ROLE_CODES[role]
        self.table.setRowCount(len(codes))
        self.table.setColumnCount(len(codes))
        self.table.setHorizontalHeaderLabels(codes)
        self.table.setVerticalHeaderLabels(codes)
        self.table.setFixedHeight(22 * len(codes) + self.table.horizontalHeader().sizeHint().height() + 4)
        for down, one in enumerate(codes):
            for across, other in enumerate(codes):
                cell = QTableWidgetItem(str(len(result.table.get((one, other), ())) or ""))
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                cell.setToolTip(f"{MISC.names[one]} against {MISC.names[other].lower()}")
                if one == other:
                    cell.setBackground(self.palette().alternateBase())
                self.table.setItem(down, across, cell)
        self._list_cell()

    def _list_cell(self) -> None:
        codes, down, across = ROLE_CODES[self.role.currentData()], self.table.currentRow(), self.table.currentColumn()
        chosen = 0 <= down < len(codes) and 0 <= across < len(codes)
        rows = self.result.table.get((codes[down], codes[across]), []) if chosen else []
        self.lines.show_items((at, f"{self.where(at)}  {self.quote(at)}") for at in rows)
