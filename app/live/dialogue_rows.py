"""How the dialogue's places are measured and drawn."""

from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from mi_observer.app import theme
from mi_observer.app.widgets import AnyIndex
from mi_observer.app.wording import ROLE_NAMES, code_words, is_withheld, unheard_words
from mi_observer.observer_core.dialogue import Unheard, Utterance
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.schemes.scheme import Scheme

if TYPE_CHECKING:
    from mi_observer.app.live.dialogue_list import DialogueList

_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
PAD = 8
_LEAST_FOR_COLUMNS = "n" * 78
_PLAY, _STOP, _ADD = "► Play", "■ Stop", "Add the words…"


@cache
def _longest_name(scheme: Scheme) -> str:
    return max((each.name for each in scheme.behaviours.values()), key=len)


class RowPainter(QStyledItemDelegate):
    def __init__(self, view: "DialogueList") -> None:
        super().__init__(view)
        self._view = view
        self._heights: dict[str, int] = {}  # Qt asks for every row's height whenever one is added
        self._measured_for = 0, ""  # a width, and the longest name of a code

    @property
    def _heading(self) -> int:
        """In a list too narrow for four columns, the words go under the rest, which then takes this height."""
        metrics = self._view.fontMetrics()
        narrow = self._view.viewport().width() < metrics.horizontalAdvance(_LEAST_FOR_COLUMNS)
        return metrics.height() + PAD if narrow else 0

    def buttons(self, place: QRect) -> list[QRect]:
        """Of a stretch that was not understood: to play it, and where words can be added, to add them."""
        measure, code = self._view.fontMetrics().horizontalAdvance, self._columns(place)[3].adjusted(0, -4, 0, 4)
        play = QRect(code.left(), code.top(), measure(self._view.why_not_play or _STOP) + 2 * PAD, code.height())
        add = QRect(play.right() + PAD // 2, code.top(), measure(_ADD) + 2 * PAD, code.height())
        return [play, add] if self._view.takes_words else [play]

    def sizeHint(self, option: QStyleOptionViewItem, index: AnyIndex) -> QSize:
        width = self._view.viewport().width()
        if self._measured_for != (width, longest := _longest_name(self._view.scheme)):
            self._measured_for, self._heights = (width, longest), {}
        shown = self._view.lines.places[index.row()]
        text = unheard_words(shown) if isinstance(shown, Unheard) else self._view.lines.utterances[shown].text
        if text not in self._heights:
            space = self._columns(QRect(0, 0, width, 10_000))[2]
            self._heights[text] = self._view.fontMetrics().boundingRect(space, _WRAPPED, text).height()
        note = self._view.fontMetrics().height() if shown in self._view.notes else 0
        return QSize(width, self._heights[text] + note + 2 * PAD + self._heading)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        shown, colours = self._view.lines.places[index.row()], theme.current()
        painter.save()
        painter.setFont(self._view.font())  # as measured; some systems give the viewport another
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if isinstance(shown, Unheard):
            painter.fillRect(option.rect, QColor(colours.notice))
        elif self._view.lines.utterances[shown].role != "therapist":
            painter.fillRect(option.rect, QColor(colours.window))
        focused = isinstance(shown, Unheard) and option.state & QStyle.StateFlag.State_HasFocus
        if focused or option.state & QStyle.StateFlag.State_Selected:
            accent = QColor(colours.accent)
            painter.fillRect(option.rect, QColor(accent.red(), accent.green(), accent.blue(), 36))
            painter.fillRect(option.rect.adjusted(0, 0, 4 - option.rect.width(), 0), accent)
        if isinstance(shown, Unheard):
            self._paint_stretch(painter, option.rect, shown)
        else:
            self._paint_line(painter, option.rect, shown, self._view.lines.places[max(index.row() - 1, 0)])
        painter.restore()

    def _columns(self, place: QRect) -> list[QRect]:
        """Time, role, words and code."""
        measure = self._view.fontMetrics().horizontalAdvance
        time, role, code = (
            measure(widest) + 3 * PAD
            for widest in ("0:00:00", "Therapist?", f"{_longest_name(self._view.scheme)} (unsure)")
        )
        inner, columns = place.adjusted(PAD, PAD, -PAD, -PAD), []
        if heading := self._heading:
            time = measure("00:00 ►") + PAD
            top = QRect(inner.left(), inner.top(), inner.width(), heading - PAD)
            return [
                top,
                top.adjusted(time, 0, 0, 0),
                inner.adjusted(0, heading, 0, 0),
                top.adjusted(time + role - PAD, 0, 0, 0),
            ]
        for width in (time, role, inner.width() - time - role - code - PAD, code + PAD):
            columns.append(QRect(inner.left(), inner.top(), width - PAD, inner.height()))
            inner.setLeft(inner.left() + width)
        return columns

    def _paint_stretch(self, painter: QPainter, place: QRect, stretch: Unheard) -> None:
        (time, _, words, _), colours, view = self._columns(place), theme.current(), self._view
        play = view.why_not_play or (_STOP if stretch == view.playing else _PLAY)
        for text, button in zip((play, _ADD), self.buttons(place), strict=False):
            off = text == view.why_not_play
            painter.setPen(QColor(colours.border))
            painter.setBrush(QColor(colours.window if off else colours.surface))
            painter.drawRoundedRect(button, 6, 6)
            painter.setPen(QColor(colours.muted if off else colours.accent))
            painter.drawText(button, Qt.AlignmentFlag.AlignCenter, text)
        painter.setPen(QColor(colours.muted))
        painter.drawText(time, _WRAPPED, clock(stretch.start))
        painter.setPen(QColor(colours.text))
        painter.setFont(QFont(painter.font().families(), painter.font().pointSize(), italic=True))
        painter.drawText(words, _WRAPPED, unheard_words(stretch))

    def _paint_line(self, painter: QPainter, place: QRect, row: int, before: int | Unheard) -> None:
        lines, colours = self._view.lines.utterances, theme.current()
        line, (time, role, words, code) = lines[row], self._columns(place)
        if note := self._view.notes.get(row):
            painter.setPen(QColor(colours.accent))
            shown = self._view.fontMetrics().elidedText(note, Qt.TextElideMode.ElideRight, code.right() - words.left())
            painter.drawText(words.united(code), Qt.AlignmentFlag.AlignBottom, shown)
        painter.setPen(QColor(colours.muted))
        when = clock(line.start) if self._view.timed else str(row + 1)
        painter.drawText(time, _WRAPPED, when + " ►" * (row == self._view.playing))
        painter.setPen(QColor(colours.text))
        painter.drawText(words, _WRAPPED, line.text)
        self._paint_code(painter, code, line)
        if row == 0 or isinstance(before, Unheard) or lines[before].role != line.role or place.top() <= 0:
            guess = self._view.provisional
            painter.setPen(QColor(colours.muted if guess else colours.text))
            painter.setFont(QFont(painter.font().families(), painter.font().pointSize(), QFont.Weight.DemiBold, guess))
            painter.drawText(role, _WRAPPED, ROLE_NAMES[line.role] + "?" * guess)

    def _paint_code(self, painter: QPainter, space: QRect, line: Utterance) -> None:
        if line.code is None:
            return
        scheme, live = self._view.scheme.for_role(line.role), self._view.live
        colour = theme.code_colour(None if is_withheld(line, live=live, scheme=scheme) else line, scheme)
        text, unsure = (
            "✓ " * scheme.is_persons(line) + code_words(line, live=live, scheme=scheme),
            scheme.is_unsure(line),
        )
        metrics = self._view.fontMetrics()
        pill = QRectF(space.left(), space.top() - 2, metrics.horizontalAdvance(text) + 2 * PAD, metrics.height() + 4)
        painter.setPen(QPen(colour, 1, Qt.PenStyle.DashLine) if unsure else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(QColor(colour.red(), colour.green(), colour.blue(), 0 if unsure else 34))
        painter.drawRoundedRect(pill, 9, 9)
        painter.setPen(colour)
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)
