"""Read a PDF in a process of its own. PDFium is native code, and a crash in it would take a live session along."""

import sys
import threading
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from mi_observer.observer_core.application.separate_process import Crashed, Reporter, SeparateProcess
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.errors import NotATranscript
from mi_observer.observer_core.formats.reading import read_transcript
from mi_observer.observer_core.formats.transcript import Transcript

_LONGEST = 120  # seconds; the longest PDF that is allowed takes a fraction of it
_MOST_MEMORY = 400 * 2**20  # bytes, beyond what the process starts with


@dataclass(frozen=True)
class _Refusal:
    """Most of our errors take other arguments than they keep, and so would not unpickle."""

    kind: type[ObserverError]
    args: tuple[Any, ...]
    fields: dict[str, Any]

    def error(self) -> ObserverError:
        error = self.kind.__new__(self.kind, *self.args)
        vars(error).update(self.fields)
        return error


def read_apart(path: Path, columns: str | None = None) -> Transcript:
    process = SeparateProcess(partial(_read, path, columns))
    (deadline := threading.Timer(_LONGEST, process.cancel)).daemon = True
    deadline.start()
    advice = "It may be damaged. Print it to a new PDF, or save it as .docx."
    try:
        answers = list(process.reports())
    except Crashed as error:
        raise NotATranscript(f"{path.name} stopped the PDF reader. {advice}") from error
    finally:
        deadline.cancel()
    if not answers:
        raise NotATranscript(f"{path.name} was still not read after {_LONGEST} seconds. {advice}")
    if isinstance(answer := answers[0], _Refusal):
        raise answer.error()
    assert isinstance(answer, Transcript)
    return answer


def _read(path: Path, columns: str | None, report: Reporter) -> None:
    _limit_this_process()
    try:
        report(read_transcript(path, columns))
    except ObserverError as error:
        report(_Refusal(type(error), error.args, vars(error)))


def _limit_this_process() -> None:
    """Only Linux enforces a limit on memory. A core dump would hold the transcript."""
    if sys.platform == "linux":
        import resource

        room = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + _MOST_MEMORY
        if (hard := resource.getrlimit(resource.RLIMIT_AS)[1]) == resource.RLIM_INFINITY or room < hard:
            resource.setrlimit(resource.RLIMIT_AS, (room, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
