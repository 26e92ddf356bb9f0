"""Who spoke when, the codes and the pins. A click anywhere asks to hear that moment."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QToolTip, QWidget

from mi_observer.app import theme
from mi_observer.app.marks import BREAK, PIN
from mi_observer.app.wording import ROLE_NAMES, code_words, unheard_words
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Unheard, Utterance
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.review.entries import Span
from mi_observer.observer_core.schemes import MISC

_LANES = {"therapist": 14, "client": 36, "other": 31}
_HEIGHT, _LEFT, _RIGHT = 18, 78, 8
_KEY_STEPS = {Qt.Key.Key_Left: -5 * SAMPLE_RATE, Qt.Key.Key_Right: 5 * SAMPLE_RATE}


class TimelineStrip(QWidget):
    sought = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.length, self.position, self.timed = 1, 0, True
        self._lines: Sequence[Utterance] = ()
        self.scheme = MISC
        self.breaks: Sequence[int] = ()
        self._pins: Sequence[int] = ()
        self._unscored: Sequence[Span] = ()
        self._unheard: Sequence[Unheard] = ()
        self._picture: QPixmap | None = None
        self._drawn_for: object = None
        self._zoom = theme.scaled(100) / 100
        self._left = theme.scaled(_LEFT)
        self.setFixedHeight(theme.scaled(58))
        self.setMinimumWidth(theme.scaled(240))
        self.setAccessibleName("Timeline")
        self.setAccessibleDescription("Left and right move five seconds.")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_session(
        self, lines: Sequence[Utterance], pins: Sequence[int], unscored: Sequence[Span], unheard: Sequence[Unheard]
    ) -> None:
        self._lines, self._pins, self._unscored, self._unheard, self._picture = lines, pins, unscored, unheard, None
        self.update()

    def x_of(self, position: int) -> float:
        return self._left + (self.width() - self._left - _RIGHT) * position / self.length

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.sought.emit(self._position_at(event.position().x()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _KEY_STEPS.get(Qt.Key(event.key())):
            self.sought.emit(min(max(self.position + step, 0), self.length))
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            at = self._position_at(event.x())
            said = [
                f"{ROLE_NAMES[u.role]}: {code_words(u, scheme=self.scheme)}"
                for u in self._lines
                if u.start <= at <= u.end
            ]
            said += [unheard_words(stretch) for stretch in self._unheard if stretch.start <= at <= stretch.end]
            QToolTip.showText(event.globalPos(), "  ".join([clock(at)] * self.timed + said))
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        if self._picture is None or self._drawn_for != (self.size(), colours):
            self._picture, self._drawn_for = self._draw(), (self.size(), colours)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setPen(QPen(QColor(colours.accent if self.hasFocus() else colours.text), 2))
            x = self.x_of(self.position)
            painter.drawLine(QPointF(x, 8), QPointF(x, self.height()))

    def _draw(self) -> QPixmap:
        picture, colours = QPixmap(self.size() * self.devicePixelRatioF()), theme.current()
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setFont(self.font())
            painter.setPen(QColor(colours.muted))
            for role in ("therapist", "client"):
                painter.fillRect(self._bar(0, self.length, _LANES[role], _HEIGHT), QColor(colours.surface))
                lane = QRectF(0, _LANES[role] * self._zoom, self._left, _HEIGHT * self._zoom)
                painter.drawText(lane, Qt.AlignmentFlag.AlignVCenter, role.title())
            painter.setPen(QColor(colours.surface))
            schemes = {role: self.scheme.for_role(role) for role in ROLE_NAMES}
            kinds = [schemes[line.role].behaviour_of(line) for line in self._lines]
            examples = dict(zip(kinds, self._lines, strict=True))
            inks = {kind: theme.code_colour(line, self.scheme) for kind, line in examples.items()}
            for line, kind in zip(self._lines, kinds, strict=True):
                bar = self._bar(line.start, line.end, _LANES[line.role], 6 if line.role == "other" else _HEIGHT)
                painter.fillRect(bar, inks[kind])
                name = kind.button if kind else ""
                if bar.width() > 16 and bar.width() > self.fontMetrics().horizontalAdvance(name) + 4:
                    painter.drawText(bar, Qt.AlignmentFlag.AlignCenter, name)
            for start, end in self._unscored:
                painter.fillRect(
                    self._bar(start, end, 14, 40), QBrush(QColor(colours.window), Qt.BrushStyle.Dense3Pattern)
                )
            painter.setPen(QPen(QColor(colours.muted), 1, Qt.PenStyle.DashLine))
            painter.setBrush(QColor(colours.notice))
            for stretch in self._unheard:
                painter.drawRect(bar := self._bar(stretch.start, stretch.end, 14, 39))
                painter.drawText(bar, Qt.AlignmentFlag.AlignCenter, "?" * (bar.width() > 8))
            painter.setPen(QColor(colours.accent))
            for sign, positions in ((BREAK, self.breaks), (PIN, self._pins)):
                for x in map(self.x_of, positions):
                    place = QRectF(x - 8 * self._zoom, -2, 16 * self._zoom, 16 * self._zoom)
                    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, sign)
            for x in map(self.x_of, self.breaks):
                painter.drawLine(QPointF(x, 14 * self._zoom), QPointF(x, self.height()))
        return picture

    def _bar(self, start: int, end: int, top: int, height: int) -> QRectF:
        width = max(self.x_of(end) - self.x_of(start) - 1, 1)
        return QRectF(self.x_of(start), top * self._zoom, width, height * self._zoom)

    def _position_at(self, x: float) -> int:
        return round(min(max((x - self._left) / (self.width() - self._left - _RIGHT), 0), 1) * self.length)
