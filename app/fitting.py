"""How a page fits a small window or large text: a row wraps, and what is still too big scrolls."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLayout, QLayoutItem, QPushButton, QScrollArea, QStackedWidget


class WrappingRow(QHBoxLayout):
    """An ordinary row for as long as its parts fit side by side."""

    def minimumSize(self) -> QSize:
        side_by_side, margins = super().minimumSize(), self.contentsMargins()
        widest = max((item.minimumSize().width() for item, _ in self._parts()), default=0)
        return side_by_side.boundedTo(QSize(widest + margins.left() + margins.right(), side_by_side.height()))

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return super().heightForWidth(width) if self._fits(width) else self._wrapped_height(width)

    def minimumHeightForWidth(self, width: int) -> int:
        if not self._fits(width):
            return self._wrapped_height(width)
        least = super().minimumHeightForWidth(width)
        return least if least >= 0 else super().minimumSize().height()  # none of its parts wraps

    def setGeometry(self, rect: QRect) -> None:
        if self._fits(rect.width()):
            super().setGeometry(rect)
            return
        QLayout.setGeometry(self, rect)
        inside, lines = rect.marginsRemoved(self.contentsMargins()), self._lines(rect.width())
        growing = [any(item.expandingDirections() & Qt.Orientation.Vertical for item, _ in line) for line in lines]
        spare, top = max(rect.height() - self._wrapped_height(rect.width()), 0), inside.top()
        for line, grows in zip(lines, growing, strict=True):
            left, height = inside.left(), _height_of(line) + (spare // sum(growing) if grows else 0)
            for item, width in line:
                item.setGeometry(QRect(left, top, width, height))
                left += width + self._gap
            top += height + self._gap

    @property
    def _gap(self) -> int:
        return max(self.spacing(), 4)

    def _fits(self, width: int) -> bool:
        return width >= super().minimumSize().width()

    def _parts(self) -> list[tuple[QLayoutItem, bool]]:
        """Those on show, and whether each takes what room is left."""
        items = ((self.itemAt(place), self.stretch(place) > 0) for place in range(self.count()))
        return [(item, grows) for item, grows in items if item and not item.isEmpty()]

    def _lines(self, width: int) -> list[list[tuple[QLayoutItem, int]]]:
        room = width - self.contentsMargins().left() - self.contentsMargins().right()
        lines: list[list[tuple[QLayoutItem, int, bool]]] = []
        left = 0
        for item, grows in self._parts():
            wanted = max(min(item.sizeHint().width(), room), item.minimumSize().width())
            if not lines or wanted > left:
                lines.append([])
                left = room
            lines[-1].append((item, wanted, grows))
            left -= wanted + self._gap
        filled = []
        for line in lines:
            spare = max(room - sum(wanted for _, wanted, _ in line) - self._gap * (len(line) - 1), 0)
            takers = [
                grows or (len(line) == 1 and not isinstance(item.widget(), QPushButton)) for item, _, grows in line
            ]
            shares = [spare // sum(takers) if takes else 0 for takes in takers]
            filled.append([(item, wanted + share) for (item, wanted, _), share in zip(line, shares, strict=True)])
        return filled

    def _wrapped_height(self, width: int) -> int:
        lines, margins = self._lines(width), self.contentsMargins()
        return sum(map(_height_of, lines)) + self._gap * (len(lines) - 1) + margins.top() + margins.bottom()


def _height_of(line: list[tuple[QLayoutItem, int]]) -> int:
    return max(item.heightForWidth(w) if item.hasHeightForWidth() else item.sizeHint().height() for item, w in line)


class PageStack(QStackedWidget):
    """It needs only as much room as the page on show cannot do without."""

    def __init__(self) -> None:
        super().__init__()
        self.currentChanged.connect(self.updateGeometry)

    def minimumSizeHint(self) -> QSize:
        return page.minimumSizeHint() if (page := self.currentWidget()) else QSize(0, 0)

    def heightForWidth(self, width: int) -> int:
        layout = page.layout() if (page := self.currentWidget()) else None
        return layout.totalMinimumHeightForWidth(width) if layout and layout.hasHeightForWidth() else -1


def scrolling_pages(stack: PageStack) -> QScrollArea:
    holder = QScrollArea(widgetResizable=True)
    holder.setFrameShape(QFrame.Shape.NoFrame)
    holder.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # it scrolls to whatever the Tab key reaches
    holder.setWidget(stack)
    return holder
