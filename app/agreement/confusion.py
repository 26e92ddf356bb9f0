"""Kappa and a confusion table for two coders."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from mi_observer.app.manual.terms import explained
from mi_observer.app.widgets import choice, column, fill, label, row
from mi_observer.observer_core.agreement.comparison import Comparison, Judged, LineAgreement
from mi_observer.observer_core.agreement.measures import roles_of
from mi_observer.observer_core.agreement.tables import lines_words
from mi_observer.observer_core.agreement.work import code_names
from mi_observer.observer_core.review.entries import Person
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.schemes.scheme import Scheme

_SHORT = {"PERSUADE": "PERS", "EMPHASIZE": "EMPH", "CONFRONT": "CONF"}


class Confusion(QWidget):
    changed, cell_chosen, cell_opened = Signal(), Signal(), Signal()

    def __init__(self, *, roomy: bool) -> None:
        """A `roomy` one has every code, with its name. The other has just those that the two used."""
        super().__init__()
        self.result = LineAgreement("therapist", (), ("", ""))
        self._roomy, self._scheme, self._codes = roomy, MISC, list[str]()
        self._people: dict[str, Person] = {}
        self._compare: Callable[[Person, Person], Comparison] | None = None
        self.first, self.second = choice("Coder in the rows", {}), choice("Coder in the columns", {})
        self.role, self.table = choice("Whose lines", {}), QTableWidget()
        self.kappa, self.detail = explained(kind="heading"), explained(kind="muted", wrap=True)
        self.table.setAccessibleName("Confusion table")
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.table.setTabKeyNavigation(False)
        self.table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.setStyleSheet("QHeaderView::section { padding: 1px 3px; }")
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setMinimumSectionSize(self.fontMetrics().horizontalAdvance("EMPH") + 8)
        self.table.verticalHeader().setMinimumSectionSize(self.fontMetrics().height())
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + (8 if roomy else 3))
        self.table.currentCellChanged.connect(lambda: self.cell_chosen.emit())
        self.table.cellActivated.connect(lambda: self.cell_opened.emit())
        for box in (self.first, self.second, self.role):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.currentIndexChanged.connect(self._show)
        named = (label("Rows"), self.first, label("Columns"), self.second) if roomy else (self.first, self.second)
        self.setLayout(column(row(*named, self.role, None), self.kappa, self.detail, self.table))

    @property
    def chosen(self) -> list[Judged]:
        """The lines in the chosen cell."""
        down, across = self.table.currentRow(), self.table.currentColumn()
        is_chosen = 0 <= down < len(self._codes) and 0 <= across < len(self._codes)
        return self.result.cells.get((self._codes[down], self._codes[across]), []) if is_chosen else []

    def show_coders(
        self,
        coders: Sequence[Person],
        scheme: Scheme,
        compare: Callable[[Person, Person], Comparison],
        pair: tuple[str, str] | None = None,
    ) -> None:
        """Without the ids of a `pair`, the two stay as they were if they can."""
        self._people, self._scheme, self._compare = {coder.id: coder for coder in coders}, scheme, compare
        options = {coder.name: coder.id for coder in coders}
        fill(self.first, options, pair and pair[0])
        fill(self.second, options, pair and pair[1])
        if self.first.currentData() == self.second.currentData():
            fill(self.second, options, next((each for each in self._people if each != self.first.currentData()), None))
        fill(self.role, {f"{role.title()}'s lines": role for role in roles_of(scheme)})
        self.role.setVisible(self.role.count() > 1)
        self._show()

    def _show(self) -> None:
        first, second, role = self.first.currentData(), self.second.currentData(), self.role.currentData()
        self.result, about = LineAgreement(role, (), ("", "")), "Choose two different coders."
        if self._compare and first != second:
            self.result = self._compare(self._people[first], self._people[second]).lines[role]
            about = lines_words(self.result) + " Rows: {}. Columns: {}.".format(*self.result.coders) * (not self._roomy)
        kappa = self.result.kappa.value
        self.kappa.setText("No kappa yet" if kappa is None else f"Kappa {kappa:.2f}")
        self.detail.setText(about)
        used = {code for pair in self.result.confusion for code in pair}
        self._fill({code: name for code, name in code_names(self._scheme, role).items() if self._roomy or code in used})
        self.changed.emit()
        self.cell_chosen.emit()

    def _fill(self, names: dict[str, str]) -> None:
        table, counts, self._codes = self.table, self.result.confusion, list(names)
        short = [_SHORT.get(code, code) for code in names]
        table.setRowCount(len(names))
        table.setColumnCount(len(names))
        table.setHorizontalHeaderLabels(short)
        named = [f"{name} ({code})" for name, code in zip(names.values(), short, strict=True)]
        table.setVerticalHeaderLabels(named if self._roomy else short)
        bars = table.horizontalHeader().sizeHint().height()
        bars += 0 if self._roomy else table.horizontalScrollBar().sizeHint().height()
        table.setVisible(bool(names))
        table.setFixedHeight(table.verticalHeader().length() + bars + 2 * table.frameWidth())
        for down, one in enumerate(names):
            for across, other in enumerate(names):
                cell = QTableWidgetItem(str(counts.get((one, other), "")))
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                cell.setToolTip(f"{names[one]} against {names[other]}")
                if one == other:
                    cell.setBackground(self.palette().alternateBase())
                table.setItem(down, across, cell)
