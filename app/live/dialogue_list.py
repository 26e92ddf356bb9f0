"""The dialogue: one row for each utterance, with its role, its words and its code."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from mi_observer.app import theme
from mi_observer.app.widgets import paint_empty_state
from mi_observer.app.wording import ROLE_NAMES, code_words
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.formats.times import clock

AnyIndex = QModelIndex | QPersistentModelIndex
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
_PAD = 8


class DialogueModel(QAbstractListModel):
    def __init__(self, describe: Callable[[int], str]) -> None:
        super().__init__()
        self.utterances: Sequence[Utterance] = ()
        self._describe = describe

    def show(self, utterances: Sequence[Utterance]) -> None:
        self.layoutAboutToBeChanged.emit()
        self.utterances = utterances
        self.layoutChanged.emit()

    def rowCount(self, parent: AnyIndex | None = None) -> int:
        return len(self.utterances)

    def data(self, index: AnyIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.AccessibleTextRole or index.row() >= len(self.utterances):
            return None
        return self._describe(index.row())


class DialogueList(QListView):
    def __init__(self) -> None:
        super().__init__()
        self.lines = DialogueModel(self._describe)
        self.live, self.timed = True, True
        self.provisional = False  # the roles are an early guess
        self.notes: dict[int, str] = {}  # by row: shown under the words
        self.playing_row: int | None = None
        self.empty_text = ""
        self.setModel(self.lines)
        self.setItemDelegate(_Row(self))
        self.setProperty("kind", "card")
        self.setAccessibleName("Dialogue")
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # so that rows keep their width
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)

    def show_utterances(self, utterances: Sequence[Utterance]) -> None:
        """Follows the newest line, unless the user has scrolled back."""
        following = self.verticalScrollBar().value() >= self.verticalScrollBar().maximum() - _PAD
        self.lines.show(utterances)
        if following:
            self.scrollToBottom()

    def say_when_empty(self, text: str) -> None:
        if text != self.empty_text:
            self.empty_text = text
            self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.lines.utterances:
            paint_empty_state(self, self.empty_text)

    def _describe(self, row: int) -> str:
        line = self.lines.utterances[row]
        words = (
            f"{'Perhaps ' * self.provisional}{ROLE_NAMES[line.role]}: {line.text} {code_words(line, live=self.live)}"
        )
        return " ".join(filter(None, [words, "(reviewed)" * line.reviewed, self.notes.get(row)]))


class _Row(QStyledItemDelegate):
    def __init__(self, view: DialogueList) -> None:
        super().__init__(view)
        self._view = view
        self._heights: dict[str, int] = {}  # Qt asks for every row's height whenever one is added
        self._width = 0

    def _columns(self, row: QRect) -> list[QRect]:
        """Time, role, words and code."""
        measure = self._view.fontMetrics().horizontalAdvance
        time, role, code = (
            measure(widest) + 3 * _PAD for widest in ("0:00:00", "Therapist?", "Complex reflection (unsure)")
        )
        inner, columns = row.adjusted(_PAD, _PAD, -_PAD, -_PAD), []
        for width in (time, role, inner.width() - time - role - code - _PAD, code + _PAD):
            columns.append(QRect(inner.left(), inner.top(), width - _PAD, inner.height()))
            inner.setLeft(inner.left() + width)
        return columns

    def sizeHint(self, option: QStyleOptionViewItem, index: AnyIndex) -> QSize:
        if self._width != self._view.viewport().width():
            self._width, self._heights = self._view.viewport().width(), {}
        text = self._view.lines.utterances[index.row()].text
        if text not in self._heights:
            space = self._columns(QRect(0, 0, self._width, 10_000))[2]
            self._heights[text] = self._view.fontMetrics().boundingRect(space, _WRAPPED, text).height()
        note = self._view.fontMetrics().height() if index.row() in self._view.notes else 0
        return QSize(self._width, self._heights[text] + note + 2 * _PAD)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        lines, colours = self._view.lines.utterances, theme.current()
        line = lines[index.row()]
        time, role, words, code = self._columns(option.rect)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if line.role != "therapist":
            painter.fillRect(option.rect, QColor(colours.window))
        accent = QColor(colours.accent)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(accent.red(), accent.green(), accent.blue(), 36))
            painter.fillRect(option.rect.adjusted(0, 0, 4 - option.rect.width(), 0), accent)
        if note := self._view.notes.get(index.row()):
            painter.setPen(accent)
            shown = self._view.fontMetrics().elidedText(note, Qt.TextElideMode.ElideRight, code.right() - words.left())
            painter.drawText(words.united(code), Qt.AlignmentFlag.AlignBottom, shown)
        painter.setPen(QColor(colours.muted))
        when = clock(line.start) if self._view.timed else str(index.row() + 1)
        painter.drawText(time, _WRAPPED, when + " ►" * (index.row() == self._view.playing_row))
        painter.setPen(QColor(colours.text))
        painter.drawText(words, _WRAPPED, line.text)
        self._paint_code(painter, code, line)
        if index.row() == 0 or lines[index.row() - 1].role != line.role or option.rect.top() <= 0:
            guess = self._view.provisional
            painter.setPen(QColor(colours.muted if guess else colours.text))
            painter.setFont(QFont(painter.font().families(), painter.font().pointSize(), QFont.Weight.DemiBold, guess))
            painter.drawText(role, _WRAPPED, ROLE_NAMES[line.role] + "?" * guess)
        painter.restore()

    def _paint_code(self, painter: QPainter, space: QRect, line: Utterance) -> None:
        if line.code is None:
            return
        plain = line.substantive is False or (self._view.live and line.code == "MIN" and line.unsure)
        colour = theme.code_colour("FA" if plain else line.code)
        text = "✓ " * line.reviewed + code_words(line, live=self._view.live)
        metrics = self._view.fontMetrics()
        pill = QRectF(space.left(), space.top() - 2, metrics.horizontalAdvance(text) + 2 * _PAD, metrics.height() + 4)
        painter.setPen(QPen(colour, 1, Qt.PenStyle.DashLine) if line.unsure else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(QColor(colour.red(), colour.green(), colour.blue(), 0 if line.unsure else 34))
        painter.drawRoundedRect(pill, 9, 9)
        painter.setPen(colour)
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)
