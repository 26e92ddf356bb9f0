"""The models, as the library's use-cases need them: in the engine for a window, or in this process (`Analyser`)."""

import queue
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from mi_observer.observer_core.audio.recording import Recording
from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.engine.jobs import AudioJob, Job, LaterPassJob, TextJob
from mi_observer.observer_core.engine.messages import Failed, Update
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.progress import Progress
from mi_observer.observer_core.setting import Setting


class ModelRunner(Protocol):
    """Every call blocks."""

    def hear(self, recording: Recording, setting: Setting | None = None, original: Path | None = None) -> Analysis:
        """`original` is the file that the recording was just saved from, for a runner that reads files."""

    def code(self, utterances: Sequence[Utterance], duration: int | None, target: str = "") -> Analysis:
        """Each line from those before it, as live."""

    def code_session(self, utterances: Sequence[Utterance], duration: int | None, target: str = "") -> Analysis:
        """The pass after a session. Given no target, it may propose one."""


class EngineRunner:
    def __init__(self, engine: Engine, progress: Progress) -> None:
        self._engine, self._progress = engine, progress
        self._updates: queue.SimpleQueue[Update | Failed] = queue.SimpleQueue()

    def hear(self, recording: Recording, setting: Setting | None = None, original: Path | None = None) -> Analysis:
        job = AudioJob(recording, self._updates.put, live=False, setting=setting)
        return self._wait(job, lambda: job.cursor / max(recording.length, 1))

    def code(self, utterances: Sequence[Utterance], duration: int | None, target: str = "") -> Analysis:
        return self._wait(TextJob(utterances, duration, self._updates.put, target), lambda: None)

    def code_session(self, utterances: Sequence[Utterance], duration: int | None, target: str = "") -> Analysis:
        job = LaterPassJob(utterances, duration, self._updates.put, target)
        return self._wait(job, lambda: job.lines_coded / max(len(utterances), 1))

    def _wait(self, job: Job, fraction: Callable[[], float | None]) -> Analysis:
        self._engine.submit(job)
        try:
            while True:
                self._progress("Analysing", fraction())
                try:
                    update = self._updates.get(timeout=0.1)
                except queue.Empty:
                    continue
                if isinstance(update, Failed):
                    raise ObserverError(update.message)
                if update.result:
                    return update.result
        finally:
            job.release()
