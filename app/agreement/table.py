"""A table of plain texts, to read and to choose from."""

from collections.abc import Sequence
from html import escape
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from mi_observer.app.manual.terms import meaning
from mi_observer.app.widgets import AnyIndex, paint_empty_state


class _Texts(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.headings: Sequence[str] = ()
        self.rows: Sequence[Sequence[str]] = ()

    def rowCount(self, parent: AnyIndex | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: AnyIndex | None = None) -> int:
        return len(self.headings)

    def data(self, index: AnyIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        text = self.rows[index.row()][index.column()]
        if role == Qt.ItemDataRole.ToolTipRole and index.column() == len(self.headings) - 1:  # it may be cut short
            return f"<p>{escape(text)}</p>" if text else None
        return text if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headings):
            return None
        if role == Qt.ItemDataRole.ToolTipRole:
            return meaning(self.headings[section])
        return self.headings[section] if role == Qt.ItemDataRole.DisplayRole else None


class TextTable(QTableView):
    def __init__(self, name: str, empty_text: str = "") -> None:
        super().__init__()
        self.texts, self.empty_text = _Texts(), empty_text
        self.setModel(self.texts)
        self.setAccessibleName(name)
        self.setProperty("kind", "card")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        header.setResizeContentsPrecision(200)

    @property
    def row(self) -> int:
        """-1 if none is chosen."""
        return self.currentIndex().row()

    def show_texts(self, texts: Sequence[Sequence[str]], row: int = 0) -> None:
        """The headings come first."""
        self.texts.beginResetModel()
        self.texts.headings, self.texts.rows = texts[0] if texts[1:] else (), texts[1:]
        self.texts.endResetModel()
        header = self.horizontalHeader()
        header.resizeSections(QHeaderView.ResizeMode.ResizeToContents)
        for place in range(header.count() - 1):
            header.resizeSection(place, header.sectionSize(place) + self.fontMetrics().height() // 2)
        self.setCurrentIndex(self.texts.index(min(max(row, 0), len(texts) - 2), 0))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.texts.rows:
            paint_empty_state(self, self.empty_text)
