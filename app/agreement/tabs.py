"""The page's figures: for whole sessions, for lines, and for each of a class."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mi_observer.app.agreement.confusion import Confusion
from mi_observer.app.agreement.table import TextTable
from mi_observer.app.manual.terms import explained
from mi_observer.app.widgets import button, choice, column, fill, label, row, scrolling
from mi_observer.observer_core.agreement import tables
from mi_observer.observer_core.agreement.calibration import Calibration, calibrate
from mi_observer.observer_core.agreement.comparison import Comparison, MeasureAgreement
from mi_observer.observer_core.review.coders import CONSENSUS
from mi_observer.observer_core.review.entries import Person


class MeasuresTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._measures: list[MeasureAgreement] = []
        self.table, self.remark = TextTable("Agreement on counts, scores and global ratings"), label(wrap=True)
        self.method = explained(kind="muted", wrap=True)
        self.table.selectionModel().currentChanged.connect(self._explain)
        self.setLayout(column(self.table, self.remark, self.method, grow=self.table))

    def show_comparison(self, comparison: Comparison) -> None:
        self._measures = list(comparison.measures.values())
        self.table.show_texts(tables.measure_table(comparison), self.table.row)
        self.method.setText(tables.method(comparison))

    def _explain(self) -> None:
        if self.table.row >= 0:
            chosen = self._measures[self.table.row]
            self.remark.setText(f"{chosen.measure.label}. {chosen.icc.remark or f'ICC {chosen.icc}.'}")


class LinesTab(QWidget):
    lines_wanted = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self._comparison: Comparison | None = None
        self.everyone, self.confusion = explained(wrap=True), Confusion(roomy=True)
        self.open_cell = button("Open the lines in this cell", self._open)
        self.confusion.changed.connect(self._show_everyone)
        self.confusion.cell_opened.connect(self._open)
        self.confusion.cell_chosen.connect(lambda: self.open_cell.setEnabled(bool(self.confusion.chosen)))
        self.setLayout(
            column(scrolling(column(self.everyone, self.confusion, None), "Lines"), row(self.open_cell, None))
        )

    def show_comparison(self, comparison: Comparison, pair: tuple[str, str] | None = None) -> None:
        self._comparison = comparison
        self.confusion.show_coders(comparison.coders, comparison.scheme, comparison.between, pair)

    def _show_everyone(self) -> None:
        if comparison := self._comparison:
            lines = comparison.lines[self.confusion.role.currentData()]
            self.everyone.setText(f"All {len(lines.coders)} coders: {tables.lines_words(lines)}")
            self.everyone.setVisible(len(lines.coders) > 2)

    def _open(self) -> None:
        if self.confusion.chosen:
            self.lines_wanted.emit(self.confusion.chosen)


class ClassTab(QWidget):
    pair_wanted = Signal(str, str)  # the ids of the reference, and of one of the class

    def __init__(self) -> None:
        super().__init__()
        self._comparison: Comparison | None = None
        self.members: list[Calibration] = []
        self.chooser, self.table = choice("Reference", {}), TextTable("Each coder against the reference")
        self.detail, self.about = TextTable("The chosen coder's figures"), label(kind="title")
        self.see_lines = button("See their confusion table", self._open)
        self.chooser.currentIndexChanged.connect(self._calibrate)
        self.table.selectionModel().currentChanged.connect(self._show_member)
        self.table.activated.connect(self._open)
        top = row(label("Reference"), self.chooser, label("Whoever is furthest from it comes first.", "muted"), None)
        self.setLayout(layout := column(top, self.table, row(self.about, None, self.see_lines), self.detail))
        for table, share in ((self.table, 3), (self.detail, 2)):
            layout.setStretchFactor(table, share)

    @property
    def reference(self) -> Person | None:
        coders = self._comparison.coders if self._comparison else ()
        return next((coder for coder in coders if coder.id == self.chooser.currentData()), None)

    def show_comparison(self, comparison: Comparison, own_id: str) -> None:
        self._comparison, ids = comparison, comparison.names.keys()
        usual = next((each for each in (self.chooser.currentData(), CONSENSUS.id, own_id) if each in ids), None)
        fill(self.chooser, {coder.name: coder.id for coder in comparison.coders}, usual)
        self._calibrate()

    def _calibrate(self) -> None:
        if self._comparison and (reference := self.reference):
            self.members = calibrate(self._comparison, reference)
            self.table.show_texts(tables.class_table(self.members), self.table.row)

    def _show_member(self) -> None:
        if self.table.row >= 0:
            member = self.members[self.table.row]
            self.about.setText(" against ".join(reversed(member.comparison.names.values())))
            self.detail.show_texts(tables.measure_table(member.comparison))

    def _open(self) -> None:
        if self.table.row >= 0:
            self.pair_wanted.emit(*self.members[self.table.row].comparison.names)
