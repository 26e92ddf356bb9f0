"""Slow work, off the window's thread. Files are saved in one lane and analysed in another, which needs no key."""

import queue
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from mi_observer.observer_core.audio.recording import Recording
from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.engine.jobs import AudioJob, Job, TextJob
from mi_observer.observer_core.engine.messages import Failed, Update
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.session import Session

if TYPE_CHECKING:
    from mi_observer.observer_core.library.adding import Addition


class Cancelled(Exception):
    pass


@dataclass(eq=False)
class Task:
    name: str
    state: str = "Waiting"
    fraction: float | None = None
    session_id: str | None = None
    cancelled: bool = False
    done: bool = False
    on_cancel: Callable[[], object] | None = None

    def report(self, doing: str, fraction: float | None) -> None:
        if self.cancelled:
            raise Cancelled
        self.state, self.fraction = doing, fraction


class EngineModels:
    def __init__(self, engine: Engine, task: Task, enrolled: Samples | None = None, own_call: bool = False) -> None:
        self._engine, self._task, self._enrolled, self._own_call = engine, task, enrolled, own_call
        self._updates: queue.SimpleQueue[Update | Failed] = queue.SimpleQueue()

    def hear(self, recording: Recording) -> Analysis:
        job = AudioJob(recording, self._updates.put, live=False, enrolled=self._enrolled, own_call=self._own_call)
        return self._wait(job, lambda: job.cursor / max(recording.length, 1))

    def code(self, utterances: Sequence[Utterance], duration: int | None) -> Analysis:
        return self._wait(TextJob(utterances, duration, self._updates.put), lambda: None)

    def _wait(self, job: Job, fraction: Callable[[], float | None]) -> Analysis:
        self._engine.submit(job)
        try:
            while True:
                self._task.report("Analysing", fraction())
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


class WorkQueue(QObject):
    finished = Signal()

    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self.tasks: list[Task] = []
        self.enrolled: Samples | None = None  # kept through a lock, as the sessions in the queue are
        self._engine = engine
        self._closing = False
        self._disk, self._models = ThreadPoolExecutor(1, "saving"), ThreadPoolExecutor(1, "analysing")

    def run(self, name: str, work: Callable[[Task], str]) -> Task:
        self._submit(self._disk, task := self._task(name), work)
        return task

    def voice_for(self, session: Session) -> Samples | None:
        return self.enrolled if session.facts.own_voice else None

    def complete(self, session: Session) -> Task:
        """Whatever a saved session still lacks. Cancelling a better pass keeps the live results for good."""
        if task := self._task_for(session.id):
            return task
        better = session.facts.awaits_better_pass
        task = self._task("Better pass for " * better + _name(session))
        task.on_cancel = (lambda: session.change(awaits_better_pass=False)) if better else None
        self.analyse(session, again=better, task=task)
        return task

    def analyse(self, session: Session, *, again: bool = False, task: Task | None = None) -> None:
        def work(task: Task) -> str:
            from mi_observer.observer_core.library.adding import finish

            finish(session, EngineModels(self._engine, task, self.voice_for(session), session.own_call), again=again)
            return "Done"

        task = task or self._task(_name(session))
        task.session_id, task.state, task.fraction = session.id, "Waiting to be analysed", None
        session.database.close()  # a long queue must not hold a file open for each
        self._submit(self._models, task, work)

    def add(self, library: Library, addition: "Addition") -> None:
        from mi_observer.observer_core.library.adding import add

        def work(task: Task) -> str | None:
            while library.locked:
                task.report("Waiting for the library to be unlocked", None)
                time.sleep(0.2)
            added = add(library, addition, EngineModels(self._engine, task), task.report)
            if not added.is_new:
                return added.message
            session_id = added.session.id
            task.on_cancel = lambda: library.delete(session_id)
            self.analyse(added.session, task=task)
            return None

        self._submit(self._models if addition.needs_hearing else self._disk, self._task(addition.item.name), work)

    def holds(self, session_id: str) -> bool:
        return self._task_for(session_id) is not None

    def _task_for(self, session_id: str) -> Task | None:
        return next((task for task in self.tasks if task.session_id == session_id and not task.done), None)

    def cancel_session(self, session_id: str) -> None:
        for task in self.tasks:
            if task.session_id == session_id:
                task.on_cancel, task.cancelled = None, True

    def forget_finished(self) -> None:
        self.tasks = [task for task in self.tasks if not task.done]

    def close(self) -> None:
        """What is saved stays, and is analysed the next time the library is unlocked."""
        self._closing = True
        for task in self.tasks:
            task.cancelled = True
        self._disk.shutdown()
        self._models.shutdown()

    def _task(self, name: str) -> Task:
        self.tasks.append(Task(name))
        return self.tasks[-1]

    def _submit(self, lane: ThreadPoolExecutor, task: Task, work: Callable[[Task], str | None]) -> None:
        """`work` returns its outcome, or None if it passed the task on."""

        def run() -> None:
            outcome: str | None = "Something unexpected went wrong. Try again."
            try:
                task.report("Starting", None)
                outcome = work(task)
            except Cancelled:
                outcome = "Cancelled"
                if task.on_cancel and not self._closing:
                    task.on_cancel()
            except ObserverError as error:
                outcome = str(error)
            except OSError as error:
                outcome = f"A file could not be used ({error.strerror}). Check that it is still there."
            finally:
                if outcome:
                    task.state, task.fraction, task.done = outcome, None, True
                self.finished.emit()

        if not self._closing:
            lane.submit(run)


def _name(session: Session) -> str:
    return f"{session.facts.details.client or 'Session'} of {session.facts.details.date}"
