"""What the cohort's tables have in common."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from mi_observer.app import theme
from mi_observer.observer_core.formats.colours import INKS
from mi_observer.observer_core.schemes.scheme import Hue


def set_up(table: QTableView, name: str) -> None:
    table.setProperty("kind", "card")
    table.setAccessibleName(name)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setShowGrid(False)
    table.setTabKeyNavigation(False)
    table.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    table.verticalHeader().hide()
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    table.horizontalHeader().setHighlightSections(False)


def tip(*lines: str) -> str:
    """A tooltip cannot be told to be plain text."""
    return f"<qt>{'<br>'.join(escape(line) for line in lines if line)}</qt>" if any(lines) else ""


def ink(hue: Hue) -> QColor:
    return QColor(INKS[hue].on_dark if theme.current() is theme.DARK else INKS[hue].on_light)
