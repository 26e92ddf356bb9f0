"""Work in a separate process, with its reports brought to the window's thread."""

import threading

from PySide6.QtCore import QObject, Signal

from mi_observer.observer_core.application.separate_process import SeparateProcess, Work
from mi_observer.observer_core.errors import ObserverError


class ProcessLink(QObject):
    reported = Signal(object)
    ended = Signal(object)  # the error, or None
    _over = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.cancelled = False
        self._running: tuple[SeparateProcess, threading.Thread] | None = None
        self._over.connect(self._end)

    @property
    def running(self) -> bool:
        return self._running is not None

    def start(self, work: Work) -> None:
        process = SeparateProcess(work)
        thread = threading.Thread(target=self._follow, args=(process,), name="separate process", daemon=True)
        self._running, self.cancelled = (process, thread), False
        thread.start()

    def cancel(self) -> None:
        if self._running:
            self.cancelled = True
            process, thread = self._running
            process.cancel()
            thread.join()

    def _follow(self, process: SeparateProcess) -> None:
        try:
            for report in process.reports():
                self.reported.emit(report)
        except ObserverError as error:
            self._over.emit(error)
        else:
            self._over.emit(None)

    def _end(self, error: ObserverError | None) -> None:
        self._running = None
        self.ended.emit(error)
