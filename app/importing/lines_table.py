"""A table of a transcript's lines, only to be read."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

MOST_LINES = 300


class LinesTable(QTableWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)

    def fill(self, headings: list[str], rows: Sequence[Sequence[str]]) -> None:
        """Columns with nothing in them are hidden."""
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)  # or each cell has all measured again
        self.setRowCount(0)
        self.setColumnCount(len(headings))
        self.setHorizontalHeaderLabels(headings)
        self.setRowCount(len(rows))
        for number, texts in enumerate(rows):
            for place, text in enumerate(texts):
                self.setItem(number, place, QTableWidgetItem(" ".join(text[:1000].split())))
        for place, heading in enumerate(headings):
            longest = max((len(texts[place]) for texts in rows if place < len(texts)), default=0)
            self.setColumnHidden(place, not longest)
            self.setColumnWidth(
                place, (min(max(longest, len(heading)), 30) + 5) * self.fontMetrics().averageCharWidth()
            )
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
