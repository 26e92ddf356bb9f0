"""One piece of work in a process of its own, where it may import model libraries, be stopped at once, or crash."""

import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from mi_observer.observer_core.engine.messages import Failed
from mi_observer.observer_core.errors import ObserverError

Reporter = Callable[[Any], None]
Work = Callable[[Reporter], None]  # it must pickle, and so must what it reports
_TIDYING_SECONDS = 2


class Crashed(ObserverError):
    pass


class SeparateProcess:
    def __init__(self, work: Work) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe(duplex=False)
        self._process = context.Process(target=_run, args=(work, far_end), name="observer-work", daemon=True)
        self._process.start()
        self._cancelled = False
        far_end.close()

    def reports(self) -> Iterator[Any]:
        """Until the work ends or is cancelled. Its failure is raised here."""
        try:
            while (report := self._pipe.recv()) is not None:
                if isinstance(report, Failed):
                    report.log()
                    raise (Crashed if report.trace else ObserverError)(report.message)
                yield report
        except (EOFError, OSError) as error:
            if not self._cancelled:
                raise Crashed("That stopped unexpectedly. Close other programs, and try again.") from error
        finally:
            self.cancel()
            self._pipe.close()

    def cancel(self) -> None:
        """From any thread."""
        self._cancelled = True
        self._process.terminate()
        self._process.join(_TIDYING_SECONDS)
        self._process.kill()
        self._process.join()


def _run(work: Work, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # whoever started it decides when it ends
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that half-written files are removed
    with suppress(ConnectionError):
        try:
            work(pipe.send)
        except Exception as error:
            pipe.send(Failed.of(error))
        else:
            pipe.send(None)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
