"""The tabs beside the transcript. A few always show, and any other joins them for as long as it is open."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QMenu, QTabWidget, QWidget

from mi_observer.app import theme
from mi_observer.app.widgets import menu_button


class SideTabs(QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Review")
        self.tabBar().setAccessibleName("Review")
        self.others = QMenu(self)
        self._tucked_away: list[QWidget] = []
        self.setCornerWidget(menu_button("More", self.others, "link", name="More tabs"))
        self.currentChanged.connect(self._show_tabs)

    def add(self, panel: QWidget, title: str, *, always: bool) -> None:
        self.addTab(panel, title)
        if not always:
            self._tucked_away.append(panel)
            self.others.addAction(title, partial(self.setCurrentWidget, panel))
            self._show_tabs()

    def hasHeightForWidth(self) -> bool:
        """Its panels scroll, so they ask for no height."""
        return False

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.scaled(290), theme.scaled(160))

    def _show_tabs(self) -> None:
        for panel in self._tucked_away:
            if self.isTabVisible(place := self.indexOf(panel)) != (panel is self.currentWidget()):
                self.setTabVisible(place, panel is self.currentWidget())
