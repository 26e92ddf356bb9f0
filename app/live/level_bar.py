"""A score against its reference levels. The levels are there from the start, and the figure joins them."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from mi_observer.app import theme
from mi_observer.app.wording import levels_words
from mi_observer.observer_core.scores.summary import Score

_RATIO_SCALE = 3.0


class LevelBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.score: Score | None = None
        self.setAccessibleName("Reference levels")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_score(self, score: Score) -> None:
        """One that is counted by the rule of the manual that gives its levels."""
        self.score = score
        self.setAccessibleDescription(levels_words(score))
        self.setVisible(score.levels is not None)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(theme.scaled(120), theme.scaled(14))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not ((score := self.score) and score.levels):
            return
        colours, middle = theme.current(), self.height() / 2
        top = 100 if score.formula.is_percent else _RATIO_SCALE

        def x_of(value: float) -> float:
            return middle + (self.width() - 2 * middle) * min(value / top, 1)

        def stripe(low: float, high: float) -> QRectF:
            return QRectF(x_of(low), middle * 0.6, x_of(high) - x_of(low), middle * 0.8)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(stripe(0, top), QColor(colours.border))
            painter.setPen(QPen(QColor(colours.muted), 1.5))
            for level in score.levels:
                painter.drawLine(QPointF(x_of(level), 1), QPointF(x_of(level), self.height() - 1))
            if score.value is not None and score.range and not score.could_be_anything:
                pale = QColor(colours.accent)
                pale.setAlpha(90)
                painter.fillRect(stripe(*score.range), pale)
                painter.setPen(QPen(QColor(colours.accent), 1.5))
                painter.setBrush(QColor(colours.accent) if score.band else Qt.BrushStyle.NoBrush)
                painter.drawEllipse(QPointF(x_of(score.value), middle), middle * 0.65, middle * 0.65)
