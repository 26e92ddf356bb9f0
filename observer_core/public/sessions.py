"""List the library's sessions, and read one."""

import datetime
from dataclasses import dataclass

from mi_observer.observer_core.dialogue import Analysis
from mi_observer.observer_core.formats.details import Details
from mi_observer.observer_core.library.exporting import for_export
from mi_observer.observer_core.public.calls import LibraryCalls


@dataclass(frozen=True)
class ListedSession:
    id: str
    date: datetime.date
    client: str
    clinician: str
    kind: str
    state: str  # as the list of sessions words it


class SessionCalls(LibraryCalls):
    @property
    def recovery_key(self) -> str:
        return self._workspace.preferences.recovery_key

    def sessions(self, search: str = "", *, clinician: str | None = None) -> list[ListedSession]:
        """Newest first."""
        listing, state_words = self._workspace.listing, self._workspace.sessions.state_words
        listing.catch_up()
        cards = sorted(listing.matching(search, clinician), key=lambda card: card.facts.when, reverse=True)
        return [
            ListedSession(card.facts.id, about.date, about.client, about.clinician, about.kind, state_words(card))
            for card in cards
            for about in [card.facts.details]
        ]

    def rescore(self, session_id: str, *, scheme: str | None = None, target: str | None = None) -> None:
        """A new target has the same words coded again. People's edits stay, and so does the earlier analysis."""
        sessions = self._workspace.sessions
        if task := sessions.rescore(sessions.open(session_id), scheme, target):
            task.raise_failure()

    def read(self, session_id: str) -> tuple[Analysis, Details]:
        """With people's corrections, as `export` and `export_research` take it."""
        session = self._workspace.sessions.open(session_id)
        self._workspace.sessions.code_every_line(session).raise_failure()
        self._workspace.library.note("opened", session_id)
        return for_export(session, self._workspace.listing.cards(session.facts.details.clinician))
