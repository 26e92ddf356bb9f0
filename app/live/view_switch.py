"""Full, glance, goal or hidden."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mi_observer.app.widgets import button, row
from mi_observer.observer_core.library.records import View

VIEWS: dict[str, View] = {
    "Hidden: only a recording sign (suggested)": "hidden",
    "Goal: only your goal, in a small window": "goal",
    "Glance: two figures in a small window": "glance",
    "Full: the words, codes and scores": "full",
}


class ViewSwitch(QWidget):
    wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.buttons = {
            view: button(view.title(), partial(self.wanted.emit, view), "key") for view in reversed(VIEWS.values())
        }
        for meaning, view in VIEWS.items():
            self.buttons[view].setCheckable(True)
            self.buttons[view].setAccessibleName(f"{view.title()} view")
            self.buttons[view].setToolTip(meaning.removesuffix(" (suggested)"))
        self.setLayout(line := row(*self.buttons.values()))
        line.setSpacing(3)

    def show_view(self, shown: View) -> None:
        for view, each in self.buttons.items():
            each.setChecked(view == shown)
