"""What the steps of a formal coding have in common."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mi_observer.app.widgets import Notice
from mi_observer.observer_core.application.formal import Formal


class FormalStep(QWidget):
    """Only the one on show is refreshed. Its focus proxy is where the work begins."""

    edited, done = Signal(), Signal()

    def __init__(self, formal: Formal, notice: Notice) -> None:
        super().__init__()
        self.formal, self.notice = formal, notice
        self.setContentsMargins(0, 8, 0, 0)

    def refresh(self) -> None:
        raise NotImplementedError

    def attempt(self, work: Callable[[], object]) -> None:
        self.notice.say(None)
        with self.notice.catching():
            work()
        self.edited.emit()
