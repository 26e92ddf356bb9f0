"""One measure across sessions, against its reference levels."""

import math
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from mi_observer.app import theme
from mi_observer.observer_core.library.trends import Point
from mi_observer.observer_core.review.entries import Entry
from mi_observer.observer_core.review.measures import Measure

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Plot(QWidget):
    chosen = Signal(str)  # a session's id

    def __init__(self, measure: Measure) -> None:
        super().__init__()
        self.points: list[Point] = []
        self.goal: Entry | None = None
        self._measure = measure
        self.setMinimumHeight(110)
        self.setAccessibleName(measure.label)
        self.setMouseTracking(True)

    def show_points(self, points: list[Point]) -> None:
        self.points = points
        self.setAccessibleDescription(" ".join(map(self._words, points)))
        self.update()

    def mark_goal(self, goal: Entry | None) -> None:
        """The current one, if this is its measure."""
        self.goal = goal
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.points:
            self.setToolTip(self._words(self._nearest(event)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.points:
            self.chosen.emit(self._nearest(event).card.facts.id)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, area, measure = theme.current(), self._area(), self._measure
        values = {place: point.figure for place, point in enumerate(self.points) if point.figure}
        top = (
            100.0
            if measure.is_percent
            else math.ceil(max([5 if measure.is_rating else 3, *(max(f.range or [f.value]) for f in values.values())]))
        )
        bottom = float(measure.is_rating)

        def y_of(value: float) -> float:
            return area.bottom() - area.height() * (value - bottom) / (top - bottom)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.muted))
            if not values:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "No session has this figure yet")
                return
            for value in (bottom, top):
                painter.drawText(QRectF(0, y_of(value) - 9, area.left() - 6, 18), _RIGHT, measure.text(value))
            dates = QRectF(area.left(), area.bottom() + 5, area.width(), 18)
            for point, side in ((self.points[0], Qt.AlignmentFlag.AlignLeft), (self.points[-1], _RIGHT)):
                painter.drawText(dates, side, f"{point.card.facts.details.date:%d %b %y}")
            for name, level, lift in zip(("fair", "good"), measure.levels or (), (4, 14), strict=False):
                painter.setPen(QPen(QColor(colours.muted), 1, Qt.PenStyle.DashLine))
                painter.drawLine(QPointF(area.left(), y_of(level)), QPointF(area.right(), y_of(level)))
                painter.drawText(QRectF(area.right() + 5, y_of(level) - lift, 70, 18), f"{name} {level:g}")
            if self.goal:
                painter.setPen(QPen(QColor(colours.accent), 1.6))
                painter.drawText(QRectF(area.left() + 6, 0, area.width(), area.top() + 18), "Your goal")
                if (aim := self.goal.number) is not None and bottom <= aim <= top:
                    painter.drawLine(QPointF(area.left(), y_of(aim)), QPointF(area.right(), y_of(aim)))
            painter.setPen(QColor(colours.border))
            painter.drawLine(area.bottomLeft(), area.bottomRight())
            painter.drawLine(area.bottomLeft(), area.topLeft())
            changes = [place for place, point in enumerate(self.points) if point.new_model and not measure.is_rating]
            painter.setPen(QPen(QColor(colours.text), 1, Qt.PenStyle.DotLine))
            for place in changes:
                x = (self._x(place - 1) + self._x(place)) / 2
                painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
            dots = {place: QPointF(self._x(place), y_of(figure.value)) for place, figure in values.items()}
            pale = QColor(colours.accent)
            pale.setAlpha(80)
            painter.setPen(QPen(pale, 5, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap))
            for place, figure in values.items():
                if figure.range:
                    low, high = (QPointF(self._x(place), y_of(end)) for end in figure.range)
                    painter.drawLine(low, high)
            painter.setPen(QPen(QColor(colours.accent), 1.6))
            for one, other in pairwise(dots):
                if not any(one < change <= other for change in changes):
                    painter.drawLine(dots[one], dots[other])
            for place, dot in dots.items():
                painter.setBrush(QColor(colours.surface if values[place].few else colours.accent))
                painter.drawEllipse(dot, 3.5, 3.5)

    def _area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(44, 14, -66, -24)

    def _x(self, place: int) -> float:
        return self._area().left() + self._area().width() * (place + 0.5) / len(self.points)

    def _nearest(self, event: QMouseEvent) -> Point:
        return self.points[min(range(len(self.points)), key=lambda place: abs(self._x(place) - event.position().x()))]

    def _words(self, point: Point) -> str:
        figure, card, measure = point.figure, point.card, self._measure
        said = [measure.text(figure.value), measure.range_text(figure), figure.counts] if figure else ["no figure"]
        said += [f"{card.reviewed_share:.0%} of lines reviewed", "the model or scheme changed here" * point.new_model]
        return f"{card.facts.details.date}: {'; '.join(filter(None, said))}."
