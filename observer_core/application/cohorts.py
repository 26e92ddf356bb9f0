"""The cohort at a glance: its table, its exports, and a search through one trainee's lines."""

import datetime
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mi_observer.observer_core.application.workspace import Workspace
from mi_observer.observer_core.cohort.overview import Cohort, Trainee, cohort_of
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.cards import search_terms
from mi_observer.observer_core.library.records import SessionKind

FORMATS = {".pdf": "The table, PDF", ".xlsx": "Trainees and sessions, Excel", ".csv": "A row for each trainee, CSV"}


class FoundLine(NamedTuple):
    session_id: str
    date: datetime.date
    row: int
    role: str
    text: str


def overview(
    workspace: Workspace, scheme: str | None = None, kind: SessionKind | None = None, since: datetime.date | None = None
) -> Cohort:
    return cohort_of(workspace.listing.cards(), scheme, kind, since)


def export_cohort(workspace: Workspace, cohort: Cohort, path: Path, *, overwrite: bool) -> None:
    from mi_observer.observer_core.cohort.export import write_cohort  # the writers are slow to import

    if path.suffix.lower() not in FORMATS:
        raise ObserverError(f"Cannot tell the format of {path.name}. End its name in one of {', '.join(FORMATS)}.")
    write_cohort(cohort, path, overwrite=overwrite)
    ids = [session_id for trainee in cohort.trainees for session_id in trainee.session_ids]
    workspace.library.note_each("exported the scores of", ids)


def lines_with(workspace: Workspace, trainee: Trainee, query: str, noted: set[str]) -> Iterator[FoundLine]:
    """Those with every word, latest session first. The history notes each session as opened, unless it is `noted`."""
    terms = search_terms(query)
    holding = {card.facts.id for card in workspace.listing.matching(query)} if terms else set()
    for card in reversed(trainee.cards):
        facts, lines = card.facts, []
        if facts.id in holding and not facts.words_expired:
            with suppress(ObserverError):  # the list of sessions says what is wrong with it
                lines = workspace.sessions.open(facts.id).reviewed.lines
        for row, line in enumerate(lines):
            words = search_terms(line.said.text)
            if all(any(word.startswith(term) for word in words) for term in terms):
                if facts.id not in noted:
                    noted.add(facts.id)
                    workspace.library.note("opened", facts.id)
                yield FoundLine(facts.id, facts.details.date, row, line.said.role, line.said.text)
