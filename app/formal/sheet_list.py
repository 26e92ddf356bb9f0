"""The sample's lines, each with the coder's own code, and a bracket down each of the clinician's volleys."""

from collections.abc import Sequence
from dataclasses import replace
from heapq import merge

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyleOptionViewItem

from mi_observer.app import theme
from mi_observer.app.live.dialogue_rows import PAD, RowPainter
from mi_observer.app.review.transcript import TranscriptList
from mi_observer.app.widgets import AnyIndex
from mi_observer.observer_core.application.formal import key_name
from mi_observer.observer_core.dialogue import Unheard, Utterance
from mi_observer.observer_core.review.lines import uncoded
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.review.sheet import SheetLine
from mi_observer.observer_core.schemes import MITI


def code_text(line: SheetLine) -> str:
    if line.code:
        return f"✓ {key_name(line.code)}"
    if len(line.suggested) == 1:
        return f"{key_name(line.suggested[0])}?"
    return "To code" * line.to_code


def note_on(line: SheetLine, comments: int) -> str:
    notes = {
        "Not MI, so left out": line.left_out,
        "Not counted: the volley has this code already, or one that outranks it": line.repeats,
        "In passing: the volley goes on": line.utterance.role == "client" and line.volley and not line.left_out,
        "A new volley begins here": line.opens_volley,
        f"{comments} comment{'s' * (comments > 1)}": comments,
    }
    return " · ".join(note for note, applies in notes.items() if applies)


class SheetList(TranscriptList):
    """The list is given no line with a code on it, so nothing of the model's can reach a tooltip or a screen reader."""

    def __init__(self) -> None:
        super().__init__()
        self.sheet: dict[int, SheetLine] = {}
        self.scheme, self.painter = MITI, _SheetPainter(self)
        self.setItemDelegate(self.painter)
        self.setSelectionMode(QListView.SelectionMode.SingleSelection)
        self.setAccessibleName("The sample's lines")

    def show_sheet(
        self, reviewed: Reviewed, sheet: Sequence[SheetLine], comments: Sequence[int], *, wordless: bool
    ) -> None:
        """`comments` has the row of each."""
        was, lines = self.current, [uncoded(line.said, line.said.role) for line in reviewed.lines]
        lines = [replace(line, text="(words expired)") for line in lines] if wordless else lines
        unheard = [each for each in reviewed.not_understood if reviewed.in_sample(each)]
        self.sheet, self.timed, self.takes_words = {line.index: line for line in sheet}, reviewed.timed, not wordless
        notes = {line.index: note for line in sheet if (note := note_on(line, comments.count(line.index)))}
        rows: Sequence[int | Unheard] = list(self.sheet)
        places = list(merge(rows, unheard, key=lambda each: (each if isinstance(each, Unheard) else lines[each]).start))
        moved, resized = (
            (places, lines) != (self.lines.places, self.lines.utterances),
            notes.keys() != self.notes.keys(),
        )
        self.notes = notes
        if moved:
            self.lines.beginResetModel()
            self.lines.utterances, self.lines.not_understood, self.lines.places = lines, unheard, places
            self.lines.endResetModel()
            if places:
                before = (each for each in reversed(places) if was and self.said_at(each).start <= was.start)
                self.go_to(next(before, places[0]))
        elif resized:
            self.doItemsLayout()
        self.viewport().update()

    def said_at(self, shown: int | Unheard) -> Utterance | Unheard:
        return shown if isinstance(shown, Unheard) else self.lines.utterances[shown]

    def _explain(self, row: int) -> str:
        return ""

    def _describe(self, shown: int | Unheard) -> str:
        line = None if isinstance(shown, Unheard) else self.sheet.get(shown)
        return f"{super()._describe(shown)} {code_text(line) if line else ''}".strip()


class _SheetPainter(RowPainter):
    def __init__(self, view: SheetList) -> None:
        super().__init__(view)
        self._list = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        super().paint(painter, option, index)
        shown = self._list.lines.at(index)
        if isinstance(shown, int) and (line := self._list.sheet.get(shown)):
            painter.save()
            painter.setFont(self._list.font())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_bracket(painter, option.rect, line)
            self._paint_pill(painter, self._columns(option.rect)[3], line)
            painter.restore()

    def _paint_bracket(self, painter: QPainter, place: QRect, line: SheetLine) -> None:
        if line.volley is not None:
            before, after = (self._list.sheet.get(line.index + step) for step in (-1, 1))
            opens, closes = (not (other and other.volley == line.volley) for other in (before, after))
            bar = QRect(place.right() - 5, place.top(), 3, place.height()).adjusted(0, 5 * opens, 0, -5 * closes)
            painter.fillRect(bar, QColor(theme.current().accent))

    def _paint_pill(self, painter: QPainter, space: QRect, line: SheetLine) -> None:
        if not (text := code_text(line)):
            return
        key = line.code or (line.suggested[0] if len(line.suggested) == 1 else None)
        colour = theme.code_colour(MITI.with_key(line.utterance, key) if key and not line.repeats else None, MITI)
        metrics = self._list.fontMetrics()
        pill = QRectF(space.left(), space.top() - 2, metrics.horizontalAdvance(text) + 2 * PAD, metrics.height() + 4)
        painter.setPen(QPen(Qt.PenStyle.NoPen) if line.code else QPen(colour, 1, Qt.PenStyle.DashLine))
        painter.setBrush(QColor(colour.red(), colour.green(), colour.blue(), 34 if line.code else 0))
        painter.drawRoundedRect(pill, 9, 9)
        painter.setPen(colour)
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)
