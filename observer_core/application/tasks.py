"""Slow work. Each step is worked out in a lane of its own, and takes effect back on the owning thread."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeVar, get_args

from mi_observer.observer_core.application.mailbox import Mailbox
from mi_observer.observer_core.errors import ObserverError, Unexpected
from mi_observer.observer_core.log import note_failure
from mi_observer.observer_core.progress import Progress, no_progress

QueueLane = Literal["disk", "models"]  # apart, so that files are saved while the models are missing or busy
Made = TypeVar("Made")


class Cancelled(Exception):
    pass


@dataclass(eq=False)
class Task:
    name: str
    progress: Progress = no_progress
    status: str = "Waiting"  # what it is doing, and then how it ended
    fraction: float | None = None
    session_id: str | None = None
    cancelled: bool = False  # anyone may set it; the work stops at its next report
    done: bool = False
    error: ObserverError | Cancelled | None = None
    ended: Callable[[], object] = lambda: None  # on the owning thread, however it ends

    def report(self, doing: str, fraction: float | None) -> None:
        if self.cancelled:
            raise Cancelled
        self.status, self.fraction = doing, fraction
        self.progress(doing, fraction)

    def raise_failure(self) -> None:
        if self.error:
            raise self.error


class TaskQueue:
    def __init__(self, mailbox: Mailbox, ended: Callable[[], object], *, inline: Progress | None = None) -> None:
        """With `inline`, which hears of the progress, a task is done by the time it is returned."""
        self.tasks: list[Task] = []
        self.closing = False
        self._mailbox, self._ended, self.progress = mailbox, ended, inline or no_progress
        self._lanes = {} if inline else {lane: ThreadPoolExecutor(1, lane) for lane in get_args(QueueLane)}

    def new(self, name: str) -> Task:
        self.tasks.append(Task(name, self.progress))
        return self.tasks[-1]

    def run(self, name: str, work: Callable[[Progress], str]) -> Task:
        """A task of one step on the disk, which returns what to tell the user."""
        task = self.new(name)
        self.step(task, "disk", partial(work, task.report), partial(self.finish, task))
        return task

    def step(
        self,
        task: Task,
        lane: QueueLane,
        work: Callable[[], Made],
        then: Callable[[Made], object],
        otherwise: Callable[[], object] = lambda: None,
    ) -> None:
        """`then` starts another step or finishes the task. If it or `work` fails, or is cancelled, `otherwise` runs."""

        def in_lane() -> None:
            try:
                if task.cancelled:
                    raise Cancelled
                made = work()
            except Exception as error:
                self._mailbox.post(partial(self._fail, task, error, otherwise))
            else:
                self._mailbox.post(partial(take_effect, made))

        def take_effect(made: Made) -> None:
            try:
                then(made)
            except Exception as error:
                self._fail(task, error, otherwise)

        if self.closing:
            self._fail(task, Cancelled(), otherwise)
        elif self._lanes:
            self._lanes[lane].submit(in_lane)
        else:
            in_lane()

    def finish(self, task: Task, outcome: str = "Done") -> None:
        task.status, task.fraction, task.done = outcome, None, True
        task.ended()
        self._ended()

    def forget_finished(self) -> None:
        self.tasks = [task for task in self.tasks if not task.done]

    def close(self) -> None:
        """Work that is cut short is due again the next time the library is unlocked."""
        self.closing = True
        for task in self.tasks:
            task.cancelled = True
        for lane in self._lanes.values():
            lane.shutdown()
        self._mailbox.deliver()

    def _fail(self, task: Task, error: Exception, otherwise: Callable[[], object]) -> None:
        task.error = _for_the_user(error)
        try:
            otherwise()
        except ObserverError as second:
            task.error = second
        self.finish(task, "Cancelled" if isinstance(task.error, Cancelled) else str(task.error))


def _for_the_user(error: Exception) -> ObserverError | Cancelled:
    """Without its frames, which would keep a session's keys and words in memory for as long as the task is listed."""
    if isinstance(error, ObserverError | Cancelled):
        error.__cause__ = error.__context__ = None
        return error.with_traceback(None)
    note_failure("A task failed", error)
    if isinstance(error, OSError) and error.strerror:
        return ObserverError(f"A file could not be used ({error.strerror}). Check that it is still there.")
    return Unexpected(error)
