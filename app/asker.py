"""Puts one question at a time to the engine, and brings its answer to the window's thread."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.engine.jobs import Job, Listener
from mi_observer.observer_core.engine.messages import Failed, Update


class Asker(QObject):
    answered = Signal(object)  # the job's last update
    failed = Signal(str)
    _reported = Signal(object, object)

    def __init__(self, parent: QObject, engine: Engine) -> None:
        super().__init__(parent)
        self._engine = engine
        self._job: Job | None = None
        self._reported.connect(self._apply)

    def ask(self, job_for: Callable[[Listener], Job]) -> None:
        """An earlier question is withdrawn, and its answer is never given."""

        def report(update: Update | Failed) -> None:
            """On the engine's thread."""
            with suppress(RuntimeError):  # whatever asked has been closed
                self._reported.emit(job, update)

        self.withdraw()
        self._job = job = job_for(report)
        job.live = True  # someone is waiting, so it goes before the queue of files
        self._engine.submit(job)

    def withdraw(self) -> None:
        if self._job:
            self._job.release()
            self._job = None

    def _apply(self, job: Job, update: Update | Failed) -> None:
        if job is not self._job:
            return
        if isinstance(update, Failed):
            self.withdraw()
            self.failed.emit(update.message)
        elif update.result or update.explanation or update.forecast:
            self.withdraw()
            self.answered.emit(update)
