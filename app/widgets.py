"""Small widgets that every view uses."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from mi_observer.app import theme
from mi_observer.app.fitting import WrappingRow
from mi_observer.observer_core.errors import ObserverError

AnyIndex = QModelIndex | QPersistentModelIndex


def label(text: str = "", kind: str = "", *, wrap: bool = False) -> QLabel:
    """Always plain text: by default Qt would draw anything that looks like HTML."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("kind", kind)
    made.setWordWrap(wrap)
    return made


def button(text: str, action: Callable[[], object], kind: str = "", shortcut: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setProperty("kind", kind)
    made.clicked.connect(lambda: action())
    if shortcut:
        made.setShortcut(shortcut)
        made.setToolTip(shortcut)
    return made


def menu_button(text: str, menu: QMenu, kind: str = "", *, name: str = "") -> QPushButton:
    made = QPushButton(f"{text} ▾")
    made.setProperty("kind", kind)
    made.setAccessibleName(name or text)
    made.setMenu(menu)
    return made


class _Choice(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a rating must not change it


def choice(name: str, options: Mapping[str, Any], chosen: object = None) -> QComboBox:
    made = _Choice()
    made.setAccessibleName(name)
    fill(made, options, chosen)
    return made


def fill(box: QComboBox, options: Mapping[str, Any], chosen: object = None) -> None:
    """Without a signal. With nothing chosen, the choice stays as it was if it can."""
    chosen = box.currentData() if chosen is None else chosen
    box.blockSignals(True)
    box.clear()
    for text, value in options.items():
        box.addItem(text, value)
    box.setCurrentIndex(next((place for place, value in enumerate(options.values()) if value == chosen), 0))
    box.blockSignals(False)


def row(*parts: QWidget | QLayout | None, grow: QWidget | QLayout | None = None) -> QBoxLayout:
    """None is a gap that stretches. What does not fit goes on a further line."""
    return _filled(WrappingRow(), parts, grow)


def column(*parts: QWidget | QLayout | None, grow: QWidget | QLayout | None = None) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, grow)


def _filled(box: QBoxLayout, parts: tuple[QWidget | QLayout | None, ...], grow: object) -> QBoxLayout:
    box.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, int(part is grow))
        else:
            box.addWidget(part, int(part is grow))
    return box


def card(layout: QLayout) -> QFrame:
    made = QFrame()
    made.setProperty("kind", "card")
    layout.setContentsMargins(12, 8, 12, 8)
    made.setLayout(layout)
    return made


def centred(box: QWidget, width: int) -> QBoxLayout:
    """In the middle of a page, and that wide at ordinary text size if there is room."""
    box.setMaximumWidth(theme.scaled(width))
    across = row(None, box, None)
    across.setStretch(1, 1000)
    return column(None, across, None)


def scrolling(layout: QLayout, name: str) -> QScrollArea:
    made, inside = QScrollArea(), QWidget()
    inside.setLayout(layout)
    made.setWidget(inside)
    made.setWidgetResizable(True)
    made.setFrameShape(QFrame.Shape.NoFrame)
    made.setAccessibleName(name)
    return made


def lay_out_page(page: QWidget, layout: QLayout) -> None:
    layout.setContentsMargins(14, 10, 14, 10)
    layout.setSpacing(8)
    page.setLayout(layout)


def paint_empty_state(view: QAbstractItemView, text: str) -> None:
    with QPainter(view.viewport()) as painter:
        painter.setPen(QColor(theme.current().muted))
        centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(view.viewport().rect().adjusted(30, 0, -30, 0), centred, text)


class Meter(QProgressBar):
    def __init__(self, name: str) -> None:
        super().__init__(textVisible=False)
        self.setAccessibleName(name)
        self.setFixedWidth(90)

    def show_level(self, peak: float) -> None:
        self.setValue(min(round(100 * peak**0.4), 100))  # nearer to loudness than a straight line is


class Flash(QLabel):
    """A quiet acknowledgement that goes by itself."""

    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("kind", "muted")
        self._showing = QTimer(self, interval=2500, singleShot=True)
        self._showing.timeout.connect(self.clear)

    def say(self, text: str) -> None:
        self.setText(text)
        self._showing.start()


class Notice(QFrame):
    """A message that stays until it is dismissed. A dialog would get in the way of a session."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("kind", "notice")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        line = QHBoxLayout(self)
        line.setContentsMargins(12, 6, 6, 6)
        line.addWidget(self.message, 1)
        line.addWidget(button("Dismiss", self.hide))
        self.hide()

    def say(self, message: str | None) -> None:
        self.message.setText(message or "")
        self.setVisible(bool(message))

    @contextmanager
    def catching(self) -> Iterator[None]:
        try:
            yield
        except ObserverError as error:
            self.say(str(error))
