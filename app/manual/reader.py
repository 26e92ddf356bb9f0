"""The manual, in a window of its own beside the work. It holds nothing from any session."""

import re
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QImage, QResizeEvent, QTextBlock, QTextCursor, QTextDocument, QTextFormat
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from mi_observer import assets
from mi_observer.app import theme
from mi_observer.app.manual.glossary import GLOSSARY
from mi_observer.app.widgets import column, label, lay_out_page, row

CONTENTS = assets.MANUAL / "README.md"


def chapters() -> dict[str, Path]:
    """By title, in the order in which the first page lists them."""
    listed = re.findall(r"^\d+\. \[(.+?)\]\((.+?\.md)\)", CONTENTS.read_text(encoding="utf-8"), re.MULTILINE)
    return {"Contents": CONTENTS} | {title: assets.MANUAL / name for title, name in listed}


def anchor_of(heading: str) -> str:
    """As a web page made from the same Markdown would have it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class ChapterView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("The manual's text")
        self.setProperty("kind", "card")
        self.document().setDocumentMargin(theme.scaled(16))

    def show_chapter(self, path: Path) -> None:
        self.setMarkdown(path.read_text(encoding="utf-8"))
        for block in self._blocks():
            shape = block.blockFormat()
            if not QTextCursor(block).currentTable():
                shape.setTopMargin(theme.scaled(18 if shape.headingLevel() > 1 else 3))
                shape.setBottomMargin(theme.scaled(6))
                QTextCursor(block).setBlockFormat(shape)
        self._fit_pictures()

    def go_to(self, anchor: str) -> None:
        """Marks that heading, and puts it at the top."""
        for block in self._blocks():
            if block.blockFormat().headingLevel() and anchor_of(block.text()) == anchor:
                cursor = QTextCursor(block)
                cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
                self.setTextCursor(cursor)
                self.document().size()  # finishes the layout, which a long text otherwise does bit by bit
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top) - theme.scaled(10))
                return

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """Only the manual's own pictures, smoothly reduced: Qt would drop pixels."""
        picture, ratio = QImage(assets.MANUAL / QUrl(name).path()), self.devicePixelRatioF()
        width = min(picture.width(), self.viewport().width() - 2 * round(self.document().documentMargin()) - 20)
        picture = picture.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_pictures()

    def _fit_pictures(self) -> None:
        document, image = self.document(), QTextDocument.ResourceType.ImageResource
        for each in document.allFormats():
            if each.isImageFormat():
                name = QUrl(each.stringProperty(QTextFormat.Property.ImageName))
                document.addResource(image, name, self.loadResource(image.value, name))
        document.markContentsDirty(0, document.characterCount())

    def _blocks(self) -> list[QTextBlock]:
        return [self.document().findBlockByNumber(number) for number in range(self.document().blockCount())]


class ManualReader(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        self._paths = list(chapters().values())
        self.contents, self.text = QListWidget(), ChapterView()
        self.search = QLineEdit(placeholderText="Find in the manual")
        self.outcome = label(kind="muted", wrap=True)
        self.search.setAccessibleName("Find in the manual")
        self.contents.setAccessibleName("Chapters")
        self.contents.setProperty("kind", "card")
        self.contents.addItems(list(chapters()))
        side = QWidget()
        side.setLayout(column(self.search, self.outcome, self.contents))
        side.setFixedWidth(theme.scaled(200))
        lay_out_page(self, row(side, self.text, grow=self.text))
        self.resize(QSize(theme.scaled(980), theme.scaled(660)).boundedTo(parent.size().expandedTo(QSize(980, 660))))
        self.outcome.hide()
        self.contents.currentRowChanged.connect(lambda place: self.text.show_chapter(self._paths[place]))
        self.text.anchorClicked.connect(self._follow)
        self.search.returnPressed.connect(self._find)

    @property
    def chapter(self) -> Path:
        return self._paths[self.contents.currentRow()]

    def show_chapter(self, name: str = CONTENTS.name, anchor: str = "") -> None:
        self.show()
        self.contents.doItemsLayout()  # its rows were measured before the style sheet reached them
        self.raise_()
        self.activateWindow()
        self.contents.setCurrentRow(self._paths.index(assets.MANUAL / name))
        self.text.go_to(anchor)
        self.text.setFocus()

    def show_term(self, name: str) -> None:
        self.show_chapter(GLOSSARY.name, anchor_of(name or "Glossary"))

    def _follow(self, link: QUrl) -> None:
        self.show_chapter(link.path() or self.chapter.name, link.fragment())

    def _find(self) -> None:
        """The next place, in this chapter or a later one, and then from the start."""
        words, here = " ".join(self.search.text().split()), self.contents.currentRow()
        found = self.text.find(words)
        for step in range(1, len(self._paths) + 1):
            place = (here + step) % len(self._paths)
            if not found and words.casefold() in " ".join(self._paths[place].read_text("utf-8").split()).casefold():
                self.contents.setCurrentRow(place)
                self.text.moveCursor(QTextCursor.MoveOperation.Start)
                found = self.text.find(words)
        self.outcome.setText("Those words are not in the manual.")
        self.outcome.setVisible(bool(words) and not found)


def reader_for(widget: QWidget) -> ManualReader:
    """One for each window, since a dialog blocks the main window's."""
    window = widget.window()
    if isinstance(window, ManualReader):
        return window
    return window.findChild(ManualReader, options=Qt.FindChildOption.FindDirectChildrenOnly) or ManualReader(window)
