"""What the tabs beside the transcript have in common."""

from collections.abc import Iterable

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from mi_observer.app.widgets import AnyIndex, Notice, paint_empty_state
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.review.reviewed import Reviewed

_QUOTED = 110
_PADDING = QSize(24, 16)


class Panel(QWidget):
    """Only the one on show is refreshed."""

    edited = Signal()
    line_wanted = Signal(int)

    def __init__(self, review: Review, notice: Notice) -> None:
        super().__init__()
        self.review, self.editor, self.notice = review, review.editor, notice

    @property
    def reviewed(self) -> Reviewed:
        return self.review.reviewed

    def refresh(self) -> None:
        raise NotImplementedError

    def where(self, row: int) -> str:
        return clock(self.reviewed.lines[row].said.start) if self.reviewed.timed else f"Line {row + 1}"

    def quote(self, row: int) -> str:
        text = "(words expired)" if self.review.facts.words_expired else self.reviewed.lines[row].said.text
        return text if len(text) <= _QUOTED else text[:_QUOTED].rstrip() + "…"

    def line_list(self, name: str, empty_text: str) -> "LineList":
        made = LineList(name, empty_text)
        made.chosen.connect(self.line_wanted)
        return made


class _WholeText(QStyledItemDelegate):
    """Qt wraps an item's text without allowing for its padding, and then cuts off the last line."""

    def __init__(self, listing: QListWidget) -> None:
        super().__init__(listing)
        self._listing = listing

    def sizeHint(self, option: QStyleOptionViewItem, index: AnyIndex) -> QSize:
        width = self._listing.viewport().width()
        space = QRect(0, 0, width - _PADDING.width(), 10_000)
        text = self._listing.fontMetrics().boundingRect(space, Qt.TextFlag.TextWordWrap, index.data())
        return QSize(width, text.height() + _PADDING.height())


class LineList(QListWidget):
    """Each item leads to a line of the transcript."""

    chosen = Signal(int)

    def __init__(self, name: str, empty_text: str) -> None:
        super().__init__()
        self.rows: list[int] = []
        self._empty_text = empty_text
        self.setAccessibleName(name)
        self.setProperty("kind", "card")
        self.setWordWrap(True)
        self.setItemDelegate(_WholeText(self))
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for signal in (self.clicked, self.activated):
            signal.connect(lambda index: self.chosen.emit(self.rows[index.row()]))

    def show_items(self, items: Iterable[tuple[int, str]]) -> None:
        listed = list(items)
        self.rows, texts = [row for row, _ in listed], [text for _, text in listed]
        if texts != [self.item(place).text() for place in range(self.count())]:
            scrolled, current = self.verticalScrollBar().value(), self.currentRow()
            self.clear()
            self.addItems(texts)
            self.setCurrentRow(min(current, len(texts) - 1))
            self.verticalScrollBar().setValue(scrolled)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            paint_empty_state(self, self._empty_text)
