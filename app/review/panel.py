"""What the tabs beside the transcript have in common."""

from collections.abc import Iterable

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from mi_observer.app.review.transcript import TranscriptList
from mi_observer.app.widgets import AnyIndex, Notice, paint_empty_state
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.review.reviewed import Reviewed

_QUOTED = 110
_PADDING = QSize(24, 16)


class Panel(QWidget):
    """Only the one on show is refreshed."""

    edited = Signal()
    line_wanted = Signal(int)  # highlight that row, and play it
    retake_wanted = Signal(int)
    page_wanted = Signal(str, object)  # its name, and keywords for it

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
    """Each item leads to a line of the transcript. Once it mirrors that, the two never highlight different lines."""

    chosen = Signal(int)

    def __init__(self, name: str, empty_text: str) -> None:
        super().__init__()
        self.rows: list[int] = []
        self._empty_text = empty_text
        self._transcript: TranscriptList | None = None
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

    def mirror(self, transcript: TranscriptList) -> None:
        self._transcript = transcript
        self.itemSelectionChanged.connect(self._lead)
        transcript.selectionModel().currentChanged.connect(self._follow)

    def show_items(self, items: Iterable[tuple[int, str]]) -> None:
        listed = list(items)
        self.rows, texts = [row for row, _ in listed], [text for _, text in listed]
        if texts != [self.item(place).text() for place in range(self.count())]:
            scrolled, current = self.verticalScrollBar().value(), self.currentRow()
            with QSignalBlocker(self):
                self.clear()
                self.addItems(texts)
                self.setCurrentRow(min(current, len(texts) - 1))
            self.verticalScrollBar().setValue(scrolled)
        self._follow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A line's keys work from here too, on the line that is highlighted in both places."""
        if self._transcript and self.selectedItems() and self._transcript.press(event):
            return
        super().keyPressEvent(event)

    def _lead(self) -> None:
        if self._transcript and self.selectedItems():
            self._transcript.go_to(self.rows[self.row(self.selectedItems()[0])])

    def _follow(self) -> None:
        if not self._transcript:
            return
        line, current = self._transcript.row, self.currentRow()
        with QSignalBlocker(self):
            if line not in self.rows:
                self.setCurrentRow(-1)
                self.clearSelection()
            else:
                self.setCurrentRow(current if current >= 0 and self.rows[current] == line else self.rows.index(line))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            paint_empty_state(self, self._empty_text)
