"""The log of failures. It has each error's type and frames, and never its message, which may quote a session."""

import logging
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import LiteralString

from mi_observer.observer_core.errors import ObserverError, Unexpected

_LARGEST = 500_000  # bytes; one older file is kept beside it
_log = logging.getLogger("mi_observer")
_log.addHandler(logging.NullHandler())
_log.propagate = False


class _LogFile(RotatingFileHandler):
    """Makes nothing on the disk until there is something to write."""

    def _open(self) -> TextIOWrapper:
        path = Path(self.baseFilename)
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.touch(0o600)
        return super()._open()

    def handleError(self, record: logging.LogRecord) -> None:
        """Such as a full disk. The default would print the error being handled, with its message."""


def start_log(path: Path, tell: Callable[[str], object]) -> None:
    """From now on an error that nothing catches, on any thread, is logged and then told to the user on that thread."""
    handler = _LogFile(path, maxBytes=_LARGEST, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s process %(process)d: %(message)s"))
    _log.handlers = [handler]

    def uncaught(error: BaseException | None) -> None:
        if isinstance(error, Exception):
            note_failure("Nothing caught this", error)
            with suppress(Exception):  # or Python would print both errors in full
                tell(str(error if isinstance(error, ObserverError) else Unexpected(error)))

    if not sys.flags.dev_mode:  # with PYTHONDEVMODE=1, a developer gets Python's own tracebacks
        sys.excepthook = lambda _type, error, _frames: uncaught(error)
        threading.excepthook = lambda failure: uncaught(failure.exc_value)
        sys.unraisablehook = lambda failure: note_failure("Python could not raise this", failure.exc_value)


def note_failure(what: LiteralString, error: BaseException | None = None) -> None:
    note_trace(what, trace_of(error) if error else "")


def note_trace(what: LiteralString, trace: str) -> None:
    """For what `trace_of` gave in another process."""
    _log.error("%s\n%s", what, trace)


def trace_of(error: BaseException) -> str:
    """Its type and frames, and those of each error that led to it."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link and link not in chain:
        chain.append(link)
        link = link.__cause__ or link.__context__
    return "\nwhich came from ".join(map(_described, chain))


def _described(error: BaseException) -> str:
    kind = f"{type(error).__module__}.{type(error).__qualname__}"
    number = f" (errno {error.errno})" if isinstance(error, OSError) and isinstance(error.errno, int) else ""
    frames = [
        f"  {'/'.join(Path(frame.f_code.co_filename).parts[-2:])}:{line} in {frame.f_code.co_qualname}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    return "\n".join([kind + number, *frames])
