"""Work through a confirmed list of files. The list is in the library, so the next start carries on with it."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from msgspec import structs

from mi_observer.observer_core.application.access import Access
from mi_observer.observer_core.application.listeners import Listeners
from mi_observer.observer_core.application.sessions import Sessions
from mi_observer.observer_core.application.settling import previewed
from mi_observer.observer_core.application.tasks import Cancelled, Task, TaskQueue
from mi_observer.observer_core.cohort.planned import PlannedSession
from mi_observer.observer_core.cohort.reading import FileReading
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.adding import Addition
from mi_observer.observer_core.library.coded_files import is_wordless, read_marks
from mi_observer.observer_core.library.database import destroy
from mi_observer.observer_core.library.errors import Damaged, SessionBusy
from mi_observer.observer_core.library.locks import Claim
from mi_observer.observer_core.library.records import SessionDetails
from mi_observer.observer_core.library.waiting import SUFFIX, FileFate, Outcome, Waiting, WaitingList, lists_in
from mi_observer.observer_core.review.entries import new_id, plain_name
from mi_observer.observer_core.schemes import scheme_named

__all__ = ["ForAll", "Imports", "Outcome", "summary"]

_AT_ONCE = 100  # sessions that are saved, and held in memory until the models are free
_MOST_NAMED = 5
_LIST_LOST = "The list of files still to be added was damaged. Drop their folder again: what is in will be skipped."
_COUNTED: dict[FileFate, str] = {
    "added": "Sessions added",
    "joined": "Files of codes that joined a session",
    "known": "Already in",
    "left out": "Left out",
    "failed": "Failed",
}


@dataclass(frozen=True)
class ForAll:
    """What is said of every new session of an import."""

    target: str = ""
    scheme: str = ""  # by default the library's
    consent_to_record: datetime | None = None
    consent_to_share: datetime | None = None
    own_voice: bool = False  # for those that are filed under the library's owner

    def __post_init__(self) -> None:
        if self.scheme:
            scheme_named(self.scheme)


class Imports:
    def __init__(self, access: Access, queue: TaskQueue, sessions: Sessions, listeners: Listeners) -> None:
        self._access, self._queue, self._sessions, self._said = access, queue, sessions, listeners.said
        self._runs: dict[Path, _Run] = {}
        self.each: Callable[[Outcome], object] | None = None  # hears of every file, in place of a summary

    def start(self, rows: Sequence[PlannedSession], for_all: ForAll, *, guesses: bool = True) -> list[Outcome]:
        """The list that it returns fills as the files come in. Without `guesses`, a doubtful row is left out."""
        library = self._access.library
        ordered = sorted(rows, key=lambda row: (row.status == "joins", not row.item.sounds))
        listed = [self._listed(row, for_all, guesses) for row in ordered]
        path = library.folder / f"{new_id()[:12]}{SUFFIX}"
        claim = library.claim(path.stem)
        try:
            waiting = WaitingList.new(path, library.key, listed)
        except ObserverError:
            destroy(path)
            claim.release()
            raise
        return self._run(path, waiting, claim)

    def resume(self) -> list[Outcome]:
        """Every list that no running copy of the program is working through."""
        library, outcomes = self._access.library, []
        for path in lists_in(library.folder):
            if run := self._runs.get(path):
                run.carry_on()
                continue
            with suppress(SessionBusy):
                claim = library.claim(path.stem)
                try:
                    waiting = WaitingList.open(path, library.all_keys)
                    waiting.rows()
                except Damaged:
                    if path.exists():  # or else another process has just finished it
                        destroy(path)
                        self._said(_LIST_LOST)
                    claim.release()
                else:
                    outcomes += self._run(path, waiting, claim)
        return outcomes

    def _run(self, path: Path, waiting: WaitingList, claim: Claim) -> list[Outcome]:
        def end() -> None:
            if not self._access.locked:  # the summary names files, and so waits for the next unlock
                waiting.destroy()
                claim.release()
                del self._runs[path]
                if not self.each:
                    self._said(summary(run.outcomes))

        run = self._runs[path] = _Run(waiting, self._queue, self._sessions, self.each, end)
        try:
            run.carry_on()
        except BaseException:
            claim.release()
            self._runs.pop(path, None)
            raise
        return run.outcomes

    def _listed(self, row: PlannedSession, for_all: ForAll, guesses: bool) -> Waiting | Outcome:
        if row.status in ("refused", "unsettled"):
            return Outcome(row.path, "failed", row.note)
        if doubts := "" if guesses else " ".join(row.doubts or (row.follows.doubts if row.follows else ())):
            return Outcome(row.path, "left out", doubts)
        if not row.include:
            is_in = row.status == "known"
            return Outcome(row.path, "known" if is_in else "left out", row.note if is_in else "It was not ticked.")
        settings, reading = self._access.library.settings, row.reading or FileReading()
        scheme = for_all.scheme or reading.scheme or settings.scheme
        details = SessionDetails(row.client.strip(), row.trainee, row.date, row.kind, scheme=scheme)
        if row.status == "new":
            consents = {name: getattr(for_all, name) for name in ("consent_to_record", "consent_to_share")}
            details = structs.replace(details, target=for_all.target.strip() or reading.target, **consents)
        return Waiting(
            row.path,
            row.item.name.encode(errors="replace").decode(),
            Waiting.packed(row.item),
            details,
            frozenset(row.given.keys() & {"clinician", "date", "kind"}),
            row.coded_by,
            for_all.own_voice and plain_name(row.trainee) == plain_name(settings.name),
            row.settled,
            row.joins,
            comes_last=bool(row.follows),
        )


class _Run:
    """Each file is a task of its own in the queue, where it can be watched and cancelled."""

    def __init__(
        self,
        waiting: WaitingList,
        queue: TaskQueue,
        sessions: Sessions,
        each: Callable[[Outcome], object] | None,
        end: Callable[[], object],
    ) -> None:
        self._waiting, self._queue, self._sessions, self._each, self._end = waiting, queue, sessions, each, end
        self.outcomes: list[Outcome] = []
        self._due: deque[tuple[int, Waiting, Task]] = deque()
        self._running: dict[int, Waiting] = {}
        self._starting = False
        for number, row in waiting.rows().items():
            if isinstance(row, Waiting):
                self._due.append((number, row, queue.new(row.path)))
                continue
            self._note(row)
            if row.result == "failed":  # so that the queue lists everything that is not in
                task = queue.new(row.path)
                task.status, task.done = row.message, True

    def carry_on(self) -> None:
        if self._starting or self._queue.closing:  # without other threads, a task has ended by the time it is started
            return
        self._starting = True
        try:
            while self._due and len(self._running) < _AT_ONCE and not self._must_wait(self._due[0][1]):
                self._start(*self._due.popleft())
        finally:
            self._starting = False
        if not (self._due or self._running):
            self._end()

    def _must_wait(self, row: Waiting) -> bool:
        return row.comes_last and not all(each.comes_last for each in self._running.values())

    def _start(self, number: int, row: Waiting, task: Task) -> None:
        self._running[number], task.ended = row, partial(self._ended, number, task)
        self._queue.step(task, "disk", partial(_addition, row), partial(self._sessions.add, within=task))
        if self._lacks_models(task):  # every other file would fail too
            task.raise_failure()

    def _ended(self, number: int, task: Task) -> None:
        task.ended = lambda: None
        row = self._running.pop(number)
        if self._queue.closing or self._lacks_models(task):
            return
        self._note(outcome := Outcome(row.path, _result(row, task), task.status, task.session_id))
        with suppress(ObserverError):  # at worst it is tried again, and found to be in
            self._waiting.strike_off(number, outcome)
        self.carry_on()

    def _lacks_models(self, task: Task) -> bool:
        """Only a command or a program meets this, and each of those hears of every file."""
        if not (task.error and self._each):
            return False
        from mi_observer.observer_core.application.analyser import ModelsUnavailable

        return isinstance(task.error, ModelsUnavailable)

    def _note(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        if self._each:
            self._each(outcome)


def summary(outcomes: Sequence[Outcome], most: int = _MOST_NAMED) -> str:
    counts = Counter(each.result for each in outcomes)
    lines = [" ".join(f"{words}: {counts[result]}." for result, words in _COUNTED.items() if counts[result])]
    failed = [f"{each.path}: {each.message}" for each in outcomes if each.result == "failed"]
    more = [f"The other {len(failed) - most} are listed in the queue, under Sessions."] * (0 < most < len(failed))
    return "\n".join([*lines, *failed[:most], *more])


def _addition(row: Waiting) -> Addition:
    item, dialogue = row.item, None
    if item.transcript and is_wordless(item.transcript):
        marked = read_marks(item.transcript)
        return Addition(item, None, row.details, row.coded_by, joins=row.joins, marked=marked, in_a_batch=True)
    if item.transcript:
        preview = previewed(item.transcript, row.settled)
        if not (dialogue := preview.dialogue):
            raise ObserverError(f"It has changed since it was checked. {' '.join(preview.notes)}")
    return Addition(
        item, dialogue, row.details, row.coded_by, None, row.own_voice, row.stated, row.joins, in_a_batch=True
    )


def _result(row: Waiting, task: Task) -> FileFate:
    if task.error:
        return "left out" if isinstance(task.error, Cancelled) else "failed"
    return "added" if not row.joins or task.status == "Saved" else "joined"
