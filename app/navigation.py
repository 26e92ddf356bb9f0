"""The bar across the top of the window. Pages that only some people need unfold when their group is chosen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from mi_observer.app.pages import PAGES
from mi_observer.app.widgets import button, row


class NavigationBar(QFrame):
    def __init__(self, go: Callable[[str], object], *last: QWidget) -> None:
        super().__init__()
        self.setProperty("kind", "bar")
        self.tabs: dict[str, QPushButton] = {}
        self.groups: dict[str, QPushButton] = {}
        unfolding: list[QPushButton] = []
        for name, key in ({"Live": "Ctrl+1"} | {n: page.key for n, page in PAGES.items() if not page.under}).items():
            self.tabs[name] = tab = button(name, partial(go, name), "tab")
            tab.setCheckable(True)
            if key:  # a button's own shortcut would not work while it is folded away
                QShortcut(QKeySequence(key), self).activated.connect(tab.click)
                tab.setToolTip(key)
            if group := _group_of(name):
                if group not in self.groups:
                    self.groups[group] = button(f"{group} ›", tab.click, "tab")
                    self.groups[group].setAccessibleName(group)
                    unfolding.append(self.groups[group])
                unfolding.append(tab)
        first = [tab for name, tab in self.tabs.items() if name != "Settings" and tab not in unfolding]
        self.setLayout(row(*first, *unfolding, None, self.tabs["Settings"], *last))

    def mark(self, shown: str) -> None:
        for name, tab in self.tabs.items():
            tab.setChecked(name == shown)
            tab.setVisible(_group_of(name) in ("", _group_of(shown)))


def _group_of(name: str) -> str:
    return PAGES[name].menu if name in PAGES else ""
