"""The list of sessions, and what is read across them."""

import time
from functools import partial

from mi_observer.observer_core.application.access import Access
from mi_observer.observer_core.application.tasks import Task, TaskQueue
from mi_observer.observer_core.library import trends
from mi_observer.observer_core.library.history import Happening
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.records import Card, Facts, SessionKind
from mi_observer.observer_core.progress import Progress
from mi_observer.observer_core.review.entries import Entry

_INDEXED_AT_ONCE = 5  # sessions; the window waits while these are read


class Listing:
    def __init__(self, access: Access, queue: TaskQueue) -> None:
        self._access, self._queue = access, queue
        self._indexing: Task | None = None

    def cards(self, query: str = "") -> list[Card]:
        """Without waiting for a lost index, which is rebuilt in the queue."""
        self.catch_up()
        return self.matching(query)

    def matching(self, query: str, clinician: str | None = None) -> list[Card]:
        """This and the next four go by the index as it stands."""
        found = self._access.library.indexed(query)
        return found if clinician is None else trends.sessions_of(found, clinician)

    def clinicians(self) -> list[str]:
        return trends.clinicians(self._access.library.indexed())

    def trend(self, clinician: str, kind: SessionKind, measure: str) -> list[trends.Point]:
        return trends.trend(self._access.library.indexed(), clinician, kind, measure)

    def goal_of(self, clinician: str, before: Facts | None = None) -> Entry | None:
        return trends.standing_goal(self._access.library.indexed(), clinician, before)

    def attempts(self, clinician: str, kind: SessionKind, most: int) -> list[trends.GoalAttempt]:
        return trends.attempts(self._access.library.indexed(), clinician, kind, most)

    def history(self, session_id: str | None = None) -> list[Happening]:
        return self._access.library.history(session_id)

    def catch_up(self) -> bool:
        """Whether the index is up to date."""
        if self._indexing and not self._indexing.done:
            return False
        if left := self._access.library.catch_up(_INDEXED_AT_ONCE):
            self._indexing = self._queue.run("The list of sessions", partial(_index, self._access.library, left))
        return not left or bool(self._indexing and self._indexing.done)


def _index(library: Library, sessions: int, progress: Progress) -> str:
    for done in range(0, sessions, _INDEXED_AT_ONCE):
        progress("Reading the sessions again", done / sessions)
        time.sleep(0.005)  # the window's turn with the library
        library.catch_up(_INDEXED_AT_ONCE)
    library.catch_up()  # what changed meanwhile, or could not be written to a full disk
    return "Done"
