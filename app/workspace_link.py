"""The application layer in a window: its news as signals, its mailbox on the window's thread, and the idle lock."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from mi_observer.app.library.activity import Activity
from mi_observer.observer_core.application.listeners import Listeners
from mi_observer.observer_core.application.live_workspace import LiveWorkspace
from mi_observer.observer_core.models.options import ModelOptions

_A_LONG_QUEUE = 10  # tasks


class WorkspaceLink(QObject):
    said, live_failed = Signal(str), Signal(str)
    unlocked, sessions_changed, engine_changed = Signal(), Signal(), Signal()
    live_replaced, live_moved, live_heard = Signal(), Signal(), Signal()
    gate_wanted, idle, locked_out = Signal(), Signal(), Signal()
    review_wanted = Signal(str, bool)  # a session's id, and whether to code it blind
    line_wanted = Signal(str, object, object)  # a session's id, and a row or else a position
    page_wanted = Signal(str, object)  # its name, and keywords for it
    _woken = Signal()

    def __init__(self, parent: QObject, options: ModelOptions) -> None:
        super().__init__(parent)
        self._soon = QTimer(self, interval=1000, singleShot=True)
        self._soon.timeout.connect(self.sessions_changed)
        listeners = Listeners(
            said=self.said.emit,
            unlocked=self._unlocked,
            locked_out=self.locked_out.emit,
            sessions_changed=self._changed,
            engine_changed=self.engine_changed.emit,
            live_replaced=self.live_replaced.emit,
            live_moved=self.live_moved.emit,
            live_heard=self.live_heard.emit,
            live_failed=self.live_failed.emit,
        )
        self.workspace = LiveWorkspace(options, listeners, self._woken.emit)
        self.next_step: Callable[[], object] | None = None  # for when the library has been unlocked
        self.activity = Activity(self)
        self._clock = QTimer(self, interval=1000)
        self._clock.timeout.connect(self._tick)
        self._woken.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def when_unlocked(self, step: Callable[[], object]) -> None:
        self.workspace.unlock_unasked(create=True)
        if self.workspace.locked:
            self.next_step = step
            self.gate_wanted.emit()
        else:
            step()

    def open_page(self, name: str, **keywords: object) -> None:
        self.page_wanted.emit(name, keywords)

    def open_review(self, session_id: str, *, row: int | None = None, position: int | None = None) -> None:
        """With that line highlighted."""
        self.line_wanted.emit(session_id, row, position)

    def close(self) -> None:
        self._clock.stop()
        self.blockSignals(True)  # what is still in the mailbox is saved, and need not be shown
        self.workspace.close()

    def _deliver(self) -> None:
        self.workspace.mailbox.deliver()

    def _changed(self) -> None:
        """A large import changes the library several times for each file, and a page reads all of it each time."""
        if sum(not task.done for task in self.workspace.queue.tasks) < _A_LONG_QUEUE:
            self._soon.stop()
            self.sessions_changed.emit()
        elif not self._soon.isActive():
            self._soon.start()

    def _unlocked(self) -> None:
        step, self.next_step = self.next_step, None
        self.activity.note()
        self._clock.start()
        self.unlocked.emit()
        if step:
            step()

    def _tick(self) -> None:
        self.workspace.tick()
        if 0 < 60 * self.workspace.lock_minutes < self.activity.idle_seconds():
            self.activity.note()
            self.idle.emit()
