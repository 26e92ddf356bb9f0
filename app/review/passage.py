"""A few lines of a session in a dialog, with some of their words marked."""

from collections.abc import Sequence

from PySide6.QtGui import QColor, QFont, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from mi_observer.app import theme
from mi_observer.app.wording import ROLE_NAMES
from mi_observer.observer_core.coding.opinions import Evidence
from mi_observer.observer_core.dialogue import Utterance


class PassageView(QTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setProperty("kind", "card")
        self.setMinimumHeight(230)
        self.document().setDocumentMargin(8)
        self.verticalScrollBar().rangeChanged.connect(self._scroll_to_the_end)

    def show_lines(self, lines: Sequence[Utterance], evidence: Sequence[Evidence] = ()) -> None:
        """The last line stands out."""
        self.clear()
        cursor, colours, paragraph = QTextCursor(self.document()), theme.current(), QTextBlockFormat()
        indent = self.fontMetrics().horizontalAdvance("Therapist") + 16
        self.setTabStopDistance(indent)
        paragraph.setLeftMargin(indent)
        paragraph.setTextIndent(-indent)
        paragraph.setBottomMargin(5)
        cursor.setBlockFormat(paragraph)
        for row, line in enumerate(lines):
            if row:
                cursor.insertBlock()
            plain = _ink(colours.text if row == len(lines) - 1 else colours.muted)
            cursor.insertText(f"{ROLE_NAMES[line.role]}\t", _ink(colours.muted))
            done = 0
            for word in sorted((each for each in evidence if each.utterance == row), key=lambda each: each.offset):
                cursor.insertText(line.text[done : word.offset], plain)
                cursor.insertText(word.word, _marked(word.weight / max(each.weight for each in evidence)))
                done = word.offset + len(word.word)
            cursor.insertText(line.text[done:], plain)

    def _scroll_to_the_end(self, _least: int, most: int) -> None:
        self.verticalScrollBar().setValue(most)


def _ink(colour: str) -> QTextCharFormat:
    ink = QTextCharFormat()
    ink.setForeground(QColor(colour))
    return ink


def _marked(strength: float) -> QTextCharFormat:
    mark, tint = _ink(theme.current().text), QColor(theme.current().accent)
    tint.setAlphaF(0.14 + 0.26 * strength)
    mark.setBackground(tint)
    mark.setFontWeight(QFont.Weight.DemiBold)
    return mark
