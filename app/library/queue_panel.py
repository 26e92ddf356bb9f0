"""The queue of files and other slow work, with progress and cancel. It shows only while it has something to say."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QListWidget, QProgressBar, QWidget

from mi_observer.app import theme
from mi_observer.app.widgets import button, column, label, row
from mi_observer.observer_core.application.tasks import Task, TaskQueue


class QueuePanel(QWidget):
    def __init__(self, queue: TaskQueue) -> None:
        super().__init__()
        self._queue = queue
        self._shown: list[Task] = []
        self.title, self.progress, self.list = label(kind="title"), QProgressBar(), QListWidget()
        self.progress.setAccessibleName("Progress of the queue")
        self.progress.setTextVisible(False)
        self.list.setAccessibleName("Queue")
        self.list.setProperty("kind", "card")
        self.list.setWordWrap(True)
        self.list.setFixedHeight(40 + theme.scaled(64))
        self.cancel = button("Cancel this one", lambda: self._cancel(self._shown[self.list.currentRow() :][:1]))
        self.cancel_all = button("Cancel all", lambda: self._cancel(self._shown))
        clear = button("Clear finished", queue.forget_finished)
        head = row(self.title, self.progress, self.cancel, self.cancel_all, clear, grow=self.progress)
        self.setLayout(column(head, self.list))
        self._ticker = QTimer(self, interval=200)
        self._ticker.timeout.connect(self._refresh)
        self._ticker.start()
        self.hide()

    def _cancel(self, tasks: list[Task]) -> None:
        for task in tasks:
            task.cancelled = True

    def _refresh(self) -> None:
        tasks = list(self._queue.tasks)
        if tasks != self._shown:
            self._shown = tasks
            self.list.clear()
            self.list.addItems([""] * len(tasks))
        for place, task in enumerate(tasks):
            state = "Cancelling" if task.cancelled and not task.done else task.status
            self.list.item(place).setText(f"{task.name}: {state}" + (f" {task.fraction:.0%}" if task.fraction else ""))
        done, current = sum(task.done for task in tasks), self.list.currentRow()
        self.title.setText(f"Queue: {done} of {len(tasks)} finished")
        self.progress.setValue(round(100 * (done + sum(task.fraction or 0 for task in tasks)) / max(len(tasks), 1)))
        self.cancel.setEnabled(current >= 0 and not tasks[current].done)
        self.cancel_all.setEnabled(done < len(tasks))
        self.setVisible(bool(tasks))
