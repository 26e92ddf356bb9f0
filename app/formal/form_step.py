"""Everyone's work side by side, and the form of any one of them."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from mi_observer.app import theme
from mi_observer.app.formal.step import FormalStep
from mi_observer.app.importing.exporting import export_session
from mi_observer.app.widgets import Notice, button, choice, column, fill, label, row
from mi_observer.observer_core.application.formal import FORM_FORMATS, ComparedRow, Formal
from mi_observer.observer_core.review.entries import Person

_VIEWS = {"Ratings, scores and feedback": "overview", "Codes and comments": "lines", "Where people differ": "differ"}


class FormStep(FormalStep):
    line_wanted = Signal(int)

    def __init__(self, formal: Formal, notice: Notice) -> None:
        super().__init__(formal, notice)
        self._rows: list[ComparedRow] = []
        self.whose, self.view = choice("Whose form", {}), choice("What to compare", _VIEWS)
        self.save = button("Save the MITI form…", lambda: self.attempt(self._save), "primary")
        self.table, self.about = QTableWidget(), label(kind="muted")
        self.whose.setSizeAdjustPolicy(self.whose.SizeAdjustPolicy.AdjustToContents)
        self.table.setAccessibleName("Everyone's work, side by side")
        self.table.setProperty("kind", "card")
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.table.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.table.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.table.setStyleSheet("QTableView::item { padding: 3px; }")
        self.table.setTabKeyNavigation(False)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setMinimumSectionSize(theme.scaled(22))
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setMinimumSectionSize(theme.scaled(150))
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        top = row(self.view, self.about, None, label("Form of"), self.whose, self.save)
        self.setLayout(column(top, self.table, grow=self.table))
        self.setFocusProxy(self.save)
        self.view.currentIndexChanged.connect(self.refresh)
        self.table.activated.connect(lambda index: self._hear(self._rows[index.row()]))

    def refresh(self) -> None:
        authors, overview, lines = self.formal.side_by_side()
        view, codings = self.view.currentData(), self.formal.every_coding()
        self._rows = overview if view == "overview" else [line for line in lines if view == "lines" or line.differs]
        fill(self.whose, {self._name(coding.coder): coding.coder.id for coding in codings})
        self.save.setEnabled(bool(codings))
        self.about.setText("" if view == "overview" else f"Lines: {len(self._rows)}. Enter plays one.")
        self.table.setRowCount(len(self._rows))
        self.table.setColumnCount(len(authors) + 1)
        self.table.setHorizontalHeaderLabels(["", *map(self._name, authors)])
        for down, each in enumerate(self._rows):
            for across, text in enumerate([each.title, *each.cells]):
                self.table.setItem(down, across, cell := QTableWidgetItem("≠ " * (each.differs and not across) + text))
                cell.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
                if each.differs:
                    cell.setBackground(QColor(theme.current().notice))
        self._fit()

    def choose_own(self) -> None:
        self.whose.setCurrentIndex(max(self.whose.findData(self.formal.editor.author.id), 0))

    def clear(self) -> None:
        self.table.clear()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """A line's words get the room of two people."""
        if columns := self.table.columnCount():
            shares, header = 1 + (self.view.currentData() != "overview"), self.table.horizontalHeader()
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
            header.resizeSection(0, self.width() * shares // (columns - 1 + shares))
        self.table.resizeRowsToContents()

    def _name(self, person: Person) -> str:
        return person.name + ", you" * (person.id == self.formal.editor.author.id)

    def _hear(self, chosen: ComparedRow) -> None:
        if chosen.line is not None:
            self.line_wanted.emit(chosen.line)

    def _save(self) -> None:
        write = partial(self.formal.save_form, self.whose.currentData(), overwrite=True)
        if path := export_session(self, FORM_FORMATS, write, name="MITI form"):
            self.notice.say(f"Saved the form to {path}.")
