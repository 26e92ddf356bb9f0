"""One therapist's turn on a card: each utterance with its code and the reason beneath it."""

from collections.abc import Sequence

from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit, QWidget

from mi_observer.app import theme
from mi_observer.app.widgets import column, label
from mi_observer.app.wording import code_words
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes.scheme import Scheme


class CodedTurn(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.text = QTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName(title)
        self.text.setProperty("kind", "card")
        self.text.setMinimumHeight(130)
        self.text.setMaximumHeight(theme.scaled(160))
        self.text.document().setDocumentMargin(8)
        self.setLayout(column(label(title, "title"), self.text))

    def say(self, text: str) -> None:
        self.text.setPlaceholderText(text)

    def show_lines(self, lines: Sequence[Utterance], scheme: Scheme, reasons: Sequence[str]) -> None:
        self.text.clear()
        cursor, code = QTextCursor(self.text.document()), QTextCharFormat()
        (muted := QTextCharFormat()).setForeground(QColor(theme.current().muted))
        code.setFontWeight(QFont.Weight.DemiBold)
        for row, line in enumerate(lines):
            code.setForeground(theme.code_colour(line, scheme))
            cursor.insertText("\n\n" * bool(row) + f"{line.text}\n", QTextCharFormat())
            cursor.insertText("✓ " * line.reviewed + code_words(line, scheme=scheme), code)
            if reasons[row]:
                cursor.insertText(f"\n{reasons[row]}", muted)
