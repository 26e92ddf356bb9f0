"""Bring in a cohort's files, and see how its trainees stand."""

import datetime
from collections.abc import Sequence
from pathlib import Path

from mi_observer.observer_core.application import cohorts
from mi_observer.observer_core.application.cohort_import import ForAll, Outcome
from mi_observer.observer_core.application.cohort_plan import Plan, rules_from
from mi_observer.observer_core.application.importing import find_imports
from mi_observer.observer_core.cohort.overview import Cohort, Trainee
from mi_observer.observer_core.cohort.planned import PlannedSession
from mi_observer.observer_core.cohort.standing import Standing
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.records import SessionKind
from mi_observer.observer_core.public.calls import File, LibraryCalls

__all__ = ["Cohort", "CohortCalls", "Outcome", "PlannedSession", "Standing", "Trainee"]


class CohortCalls(LibraryCalls):
    def preview_cohort(
        self, *paths: File, trainee_from: int | str | None = None, date_order: str | None = None
    ) -> list[PlannedSession]:
        """It saves nothing. A damaged file is a row that says why; a path that is of no use is an error."""
        chosen, rules = [*map(Path, paths)], rules_from(trainee_from, date_order)
        if (found := find_imports(chosen)).problems:
            raise ObserverError(found.problems[0])
        plan = Plan(self._workspace, chosen, found, rules)
        plan.read(self._workspace.queue.progress)
        return plan.sessions

    def add_cohort(
        self, planned: Sequence[PlannedSession] = (), *, target: str = "", scheme: str = ""
    ) -> list[Outcome]:
        """First finishes any import that was cut short. A row that is still in doubt is left out."""
        for_all, outcomes = ForAll(target, scheme), list[Outcome]()
        imports = self._workspace.imports
        imports.each = outcomes.append
        imports.resume()
        imports.start(planned, for_all, guesses=False)
        return outcomes

    def cohort(
        self, *, scheme: str | None = None, kind: SessionKind | None = None, since: datetime.date | None = None
    ) -> Cohort:
        return cohorts.overview(self._workspace, scheme, kind, since)

    def export_cohort(self, path: File, cohort: Cohort | None = None, *, overwrite: bool = False) -> None:
        cohorts.export_cohort(self._workspace, cohort or self.cohort(), Path(path), overwrite=overwrite)
