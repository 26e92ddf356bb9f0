"""The ways from a term on the screen to its entry in the glossary."""

from html import escape
from textwrap import fill

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QCursor, QHelpEvent
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QHeaderView, QLabel, QToolTip, QWidget

from mi_observer.app.manual.glossary import terms_in

_LONGEST_NAME = 9  # words
_LINK = '<a href="{}" style="color: palette(window-text); text-underline-style: dotted">{}</a>'


class Explained(QLabel):
    """Its text is given and read as plain text. The glossary's terms in it are links."""

    def __init__(self) -> None:
        super().__init__()
        self._plain = ""
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.linkActivated.connect(self._open)
        self.linkHovered.connect(self._hint)

    def text(self) -> str:
        return self._plain

    def setText(self, text: str) -> None:
        if text != self._plain:
            self._show(text)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.textFormat() == Qt.TextFormat.RichText:
            self._show(self._plain)  # a link's colour is fixed when its text is read

    def _show(self, text: str) -> None:
        self._plain, done, parts = text, 0, []
        for start, end, term in terms_in(text):
            parts += [escape(text[done:start]), _LINK.format(escape(term.name), escape(text[start:end]))]
            done = end
        spacing = "pre-wrap" if self.wordWrap() else "pre"
        linked = f'<span style="white-space: {spacing}">{"".join(parts)}{escape(text[done:])}</span>'
        super().setText("")  # so that the old text is never read in the new format
        self.setTextFormat(Qt.TextFormat.RichText if parts else Qt.TextFormat.PlainText)
        super().setText(linked.replace("\n", "<br>") if parts else text)

    def _open(self, name: str) -> None:
        show_term(self, name)

    def _hint(self, name: str) -> None:
        QToolTip.showText(QCursor.pos(), meaning(name), self)


def explained(text: str = "", kind: str = "", *, wrap: bool = False) -> Explained:
    """As `widgets.label`. Its links are no stops for the Tab key, since F1 leads to the same glossary."""
    made = Explained()
    made.setProperty("kind", kind)
    made.setWordWrap(wrap)
    made.setText(text)
    return made


def meaning(text: str) -> str:
    """For a tooltip: what the terms in the text mean. Empty if it has none."""
    return "\n\n".join(fill(f"{term.name}: {term.meaning}", 70) for *_, term in terms_in(text))


def explain_on_hover(window: QWidget, event: QEvent) -> bool:
    """A tooltip that nothing else gave reaches the window, so any heading, cell or button can explain its terms."""
    if not isinstance(event, QHelpEvent) or not (under := window.childAt(event.pos())):
        return False
    if isinstance(view := under.parentWidget(), QHeaderView):
        words = view.model().headerData(view.logicalIndexAt(under.mapFrom(window, event.pos())), view.orientation())
    elif isinstance(view, QAbstractItemView):
        words = view.indexAt(under.mapFrom(window, event.pos())).data()
    else:
        words = "" if isinstance(under, Explained) else under.property("currentText") or under.property("text")
    is_a_name = isinstance(words, str) and len(words.split()) <= _LONGEST_NAME
    QToolTip.showText(event.globalPos(), meaning(" ".join(words.split())) if is_a_name else "", under)
    return True


def show_term(widget: QWidget, text: str) -> None:
    """Open the glossary at the first term in the text."""
    from mi_observer.app.manual.reader import reader_for

    reader_for(widget).show_term(next((term.name for *_, term in terms_in(text)), ""))


def words_of(widget: QWidget) -> str:
    """What a control says just now, in which F1 looks for a term."""
    said = [widget.property("text"), widget.accessibleName(), widget.toolTip()]
    if isinstance(widget, QAbstractItemView) and (index := widget.currentIndex()).isValid():
        heading = widget.model().headerData(index.column(), Qt.Orientation.Horizontal)
        said = [index.data(Qt.ItemDataRole.ToolTipRole), index.data(), heading]
    elif isinstance(widget, QComboBox):
        said = [widget.currentText(), widget.accessibleName()]
    return ". ".join(each for each in said if isinstance(each, str))
