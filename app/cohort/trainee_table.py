"""A row for each trainee. Its cells are painted, and say the same in words to a screen reader."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from mi_observer.app import theme
from mi_observer.app.cohort.tables import ink, set_up, tip
from mi_observer.app.manual.terms import meaning
from mi_observer.app.widgets import AnyIndex, paint_empty_state
from mi_observer.observer_core.cohort.overview import Trainee
from mi_observer.observer_core.cohort.small_plot import SmallPlot, small_plot
from mi_observer.observer_core.cohort.standing import ARROWS, LEVEL_HUES, CohortColumn, Standing, day_words
from mi_observer.observer_core.review.entries import plain_name

_Role = Qt.ItemDataRole
NAME, WHY, AWAITING, FIRST_SCORE = range(4)
_HEADINGS = ["Trainee\nand sessions", "Attention\nand why", "Await\nreview"]
_WIDTHS = {"name": 168, "why": 236, "awaiting": 56, "score": 156, "total": 66}


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.trainees: list[Trainee] = []
        self.columns: Sequence[CohortColumn] = ()

    def rowCount(self, parent: AnyIndex | None = None) -> int:
        return len(self.trainees)

    def columnCount(self, parent: AnyIndex | None = None) -> int:
        return FIRST_SCORE + len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        if section < FIRST_SCORE:
            return _HEADINGS[section] if role == _Role.DisplayRole else None
        column = self.columns[section - FIRST_SCORE]
        return meaning(column.label) if role == _Role.ToolTipRole else column.two_lines

    def data(self, index: AnyIndex, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        lines = self._words(self.trainees[index.row()], index.column())
        return tip(*lines) if role == _Role.ToolTipRole else ". ".join(filter(None, lines))

    def standing(self, trainee: Trainee, place: int) -> Standing:
        return trainee.scores[self.columns[place - FIRST_SCORE].name]

    def _words(self, trainee: Trainee, place: int) -> list[str]:
        if place == NAME:
            return [trainee.name, trainee.summary]
        if place == WHY:
            return [f"Attention {trainee.attention}", *trainee.reasons] if trainee.why else ["Nothing stands out"]
        if place == AWAITING:
            return [f"Sessions that await review: {len(trainee.awaiting_review)}"]
        standing = self.standing(trainee, place)
        if not (latest := standing.latest):
            return ["No session has this score"]
        return [f"{day_words(latest.date)}: {latest.words}", standing.change_words]


class _Cells(QStyledItemDelegate):
    def __init__(self, view: "TraineeTable") -> None:
        super().__init__(view)
        self._rows = view.rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        colours, trainee, place, cell = theme.current(), self._rows.trainees[index.row()], index.column(), option.rect
        text, muted, tint = QColor(colours.text), QColor(colours.muted), QColor(colours.accent)
        painter.save()
        painter.fillRect(cell, QColor(colours.surface))
        if option.state & QStyle.StateFlag.State_Selected:
            tint.setAlpha(60 if option.state & QStyle.StateFlag.State_HasFocus else 32)
            painter.fillRect(cell, tint)
        painter.setPen(QColor(colours.window))
        painter.drawLine(cell.bottomLeft(), cell.bottomRight())
        area = cell.adjusted(4, 2, -4, -2)
        if place == NAME:
            _two_lines(painter, area, (trainee.name, text), (trainee.summary, muted))
        elif place == WHY and trainee.why:
            more = f" (+{len(trainee.why) - 1})" * (len(trainee.why) > 1)
            first, rest = trainee.reasons[0].partition(": ")[::2]
            colour = ink("red" if trainee.attention == "first" else "orange")
            _two_lines(painter, area, (trainee.attention.title(), colour))
            beside = area.adjusted(theme.scaled(40), 0, 0, 0)
            _two_lines(painter, beside, (first, text), ((rest + more).strip(), muted), bold=False)
        elif place == AWAITING and trainee.awaiting_review:
            _two_lines(painter, area, (str(len(trainee.awaiting_review)), text), bold=False)
        elif place >= FIRST_SCORE and (latest := (standing := self._rows.standing(trainee, place)).latest):
            value = f"{latest.value_text} {ARROWS.get(standing.change, '')}"
            _two_lines(painter, area, (value, text), (latest.level, ink(LEVEL_HUES.get(latest.level, "grey"))))
            if plot := small_plot(standing):
                _paint_plot(painter, QRectF(area).adjusted(theme.scaled(74), 3, -theme.scaled(10), -3), plot)
        else:
            _two_lines(painter, area, ("–", muted), bold=False)
        painter.restore()


def _two_lines(painter: QPainter, area: QRect, *lines: tuple[str, QColor], bold: bool = True) -> None:
    usual = QFont(painter.font())
    for place, (text, colour) in enumerate(lines):
        font = QFont(usual)
        font.setBold(bold and not place)
        metrics = QFontMetrics(font)
        painter.setFont(font)
        painter.setPen(colour)
        top = area.center().y() + (place - 1) * metrics.height() + 1
        shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        left = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute
        painter.drawText(QRect(area.left(), top, area.width(), metrics.height()), left, shown)
    painter.setFont(usual)


def _paint_plot(painter: QPainter, area: QRectF, plot: SmallPlot) -> None:
    def at(x: float, y: float) -> QPointF:
        return QPointF(area.left() + x * area.width(), area.bottom() - y * area.height())

    colours, unit = theme.current(), theme.scaled(10) / 10
    colour = QColor(colours.accent if plot.moved else colours.muted)
    colour.setAlpha(255 if plot.moved else 170)
    pale = QColor(colour)
    pale.setAlpha(55)
    painter.setPen(QPen(QColor(colours.muted), 1, Qt.PenStyle.DotLine))
    for level in plot.levels:
        painter.drawLine(at(0, level), at(1, level))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(pale, 3 * unit, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap))
    for dot in plot.dots:
        painter.drawLine(at(dot.x, dot.low), at(dot.x, dot.high))
    painter.setPen(QPen(colour, (1.6 if plot.moved else 0.9) * unit))
    for one, other in plot.lines:
        painter.drawLine(at(one.x, one.y), at(other.x, other.y))
    for dot in plot.dots:
        painter.setBrush(QColor(colours.surface) if dot.hollow else colour)
        painter.drawEllipse(at(dot.x, dot.y), 1.9 * unit, 1.9 * unit)


class TraineeTable(QTableView):
    moved = Signal()  # to another trainee

    def __init__(self) -> None:
        super().__init__()
        self.rows, self.empty_text = _Model(), ""
        self._by_urgency: Sequence[Trainee] = ()
        self.setModel(self.rows)
        self.setItemDelegate(_Cells(self))
        set_up(self, "Trainees")
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().setDefaultSectionSize(theme.scaled(41))
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicator(WHY, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(lambda: self.show_trainees(self._by_urgency, self.rows.columns))
        self.selectionModel().currentRowChanged.connect(self.moved)

    @property
    def chosen(self) -> Trainee | None:
        return self.rows.trainees[index.row()] if (index := self.currentIndex()).isValid() else None

    def show_trainees(self, trainees: Sequence[Trainee], columns: Sequence[CohortColumn]) -> None:
        """The chosen trainee stays chosen."""
        chosen, place, scrolled = self.chosen, max(self.currentIndex().column(), 0), self.verticalScrollBar().value()
        self.rows.beginResetModel()
        self._by_urgency, self.rows.columns = trainees, columns
        self.rows.trainees = self._sorted()
        self.rows.endResetModel()
        for row, trainee in enumerate(self.rows.trainees):
            if chosen and trainee.name == chosen.name:
                self.setCurrentIndex(self.rows.index(row, min(place, self.rows.columnCount() - 1)))
        self.verticalScrollBar().setValue(scrolled)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows.trainees:
            paint_empty_state(self, self.empty_text)

    def _sorted(self) -> list[Trainee]:
        """A first click on a heading brings those who need most to the top. Those with no such score go last."""
        header, trainees = self.horizontalHeader(), list(self._by_urgency)
        place, turned = header.sortIndicatorSection(), header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        if place == NAME:
            trainees.sort(key=lambda each: plain_name(each.name))
        elif place == AWAITING:
            trainees.sort(key=lambda each: -len(each.awaiting_review))
        elif FIRST_SCORE <= place < self.rows.columnCount():
            values = {each: self.rows.standing(each, place).value for each in trainees}
            return sorted(trainees, key=lambda each: (values[each] is None, (values[each] or 0) * (-1) ** turned))
        return trainees[::-1] if turned else trainees

    def _fit(self) -> None:
        kinds = ["name", "why", "awaiting", *("score" if each.levels else "total" for each in self.rows.columns)]
        widths = [theme.scaled(_WIDTHS[kind]) for kind in kinds]
        widths[WHY] += max(self.viewport().width() - sum(widths), 0)
        for place, width in enumerate(widths):
            self.setColumnWidth(place, width)
