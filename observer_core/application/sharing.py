"""Everything that leaves the library or comes back to it: exports, hand-overs and backups."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import partial
from pathlib import Path

from mi_observer.observer_core.application.access import Access
from mi_observer.observer_core.application.listeners import Listeners
from mi_observer.observer_core.application.tasks import Task, TaskQueue
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats import export
from mi_observer.observer_core.formats.annotations import writing as annotations
from mi_observer.observer_core.library import assignments, backup, handover
from mi_observer.observer_core.library.exporting import as_coded, for_export
from mi_observer.observer_core.library.records import Copy
from mi_observer.observer_core.library.restore import restore
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.library.settings import Contact
from mi_observer.observer_core.review.entries import Span

_TIMED = (".vtt", ".eaf")


class Sharing:
    NOT_ENCRYPTED, SCORE_FORMATS = export.NOT_ENCRYPTED, export.RESEARCH_FORMATS
    HAND_OVER, BACKUP = handover.SUFFIX, backup.SUFFIX

    def __init__(self, access: Access, queue: TaskQueue, listeners: Listeners) -> None:
        self._access, self._queue, self._listeners = access, queue, listeners

    def formats_for(self, session: Session) -> Mapping[str, str]:
        """Their names, by suffix."""
        if not session.facts.analysed:
            raise ObserverError("This session is still being analysed. Export it when that has finished.")
        formats = {**export.FORMATS, ".eaf": annotations.FORMATS[".eaf"]}
        return {suffix: name for suffix, name in formats.items() if session.analysis.timed or suffix not in _TIMED}

    def export(self, session: Session, path: Path, *, overwrite: bool) -> None:
        if path.suffix.lower() in annotations.FORMATS:
            self.export_codes(session, path, overwrite=overwrite)
        else:
            theirs = self._access.library.cards(session.facts.details.clinician)
            export.export(path, *for_export(session, theirs), overwrite=overwrite)
            self._note_export(session, path)

    def export_codes(
        self, session: Session, path: Path, coded_by: str = "", scheme: str = "", *, overwrite: bool
    ) -> None:
        annotations.export_codes(path, as_coded(session), coded_by, scheme, overwrite=overwrite)
        self._note_export(session, path)

    def _note_export(self, session: Session, path: Path) -> None:
        session.note_copy(Copy("export", str(path.resolve())))
        self._access.library.note("exported", session.id)

    def export_scores(self, session_ids: Sequence[str], path: Path, identified: bool) -> None:
        sessions = [for_export(self._access.library.open(each)) for each in session_ids]
        export.export_research(path, sessions, identified=identified, overwrite=True)
        self._access.library.note_each("exported", session_ids)

    def recipients(self, session: Session) -> list[Contact]:
        loan = session.facts.loan
        found = [each for each in self._access.library.settings.contacts if not loan or each.id == loan.owner]
        if not found:
            raise ObserverError("Pair with the other person first, under Settings. That is done once.")
        return found

    def hand_over(
        self, session: Session, to: Contact, expires: date, excerpt: Span | None, choose_place: Callable[[], Path]
    ) -> Path:
        """The place is asked for only once the session may go."""
        handover.check_can_go(session, to, expires)
        handover.hand_over(self._access.library, session, to, path := choose_place(), expires, excerpt)
        self._listeners.sessions_changed()
        return path

    def receive(self, path: Path) -> handover.Received:
        take_in = assignments.receive if assignments.holds_drills(path) else handover.receive
        received = take_in(self._access.library, path)
        self._listeners.sessions_changed()
        return received

    def back_up(self, path: Path) -> Task:
        def tell(done: backup.BackedUp) -> None:
            self._queue.finish(task, str(done))
            if done.damaged or not done.practice_sound:
                self._listeners.said(str(done))

        task = self._queue.new(path.name)
        self._queue.step(task, "disk", partial(backup.back_up, self._access.library, path, task.report), tell)
        return task

    def restore(self, path: Path, recovery_key: str) -> Task:
        library = self._access.library
        return self._queue.run(path.name, lambda progress: str(restore(library, path, recovery_key, progress)))
