"""The sessions of a study, each with the work of everyone who coded it."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from mi_observer.observer_core.agreement.work import CodersWork, coders_in
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.review.coders import CONSENSUS, MODEL, with_namesakes_marked, without_mark
from mi_observer.observer_core.review.entries import Person, plain_name
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes.scheme import Scheme


@dataclass(frozen=True, eq=False)
class CodedSession:
    id: str
    reviewed: Reviewed = field(repr=False)
    client: str = ""
    clinician: str = ""
    date: datetime.date | None = None
    kind: str = ""
    target: str = ""
    wordless: bool = False  # its words have expired
    _works: dict[str, dict[str, CodersWork]] = field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        return session_name(self.client, self.clinician, self.date) or self.id

    @property
    def short_name(self) -> str:
        return session_name(self.client or self.clinician, "", self.date) or self.id

    def works(self, scheme: Scheme) -> dict[str, CodersWork]:
        """By the coder's id."""
        if scheme.name not in self._works:
            coders = coders_in(self.reviewed, scheme)
            self._works[scheme.name] = {coder.id: CodersWork(self.reviewed, coder, scheme) for coder in coders}
        return self._works[scheme.name]


def session_name(client: str, clinician: str, date: datetime.date | None) -> str:
    return ", ".join(filter(None, [client, clinician, str(date or "")]))


def told_apart(people: Iterable[Person]) -> list[Person]:
    """Once each, in the order of their names, with the model last. Namesakes may never have met in one session."""
    everyone = {each.id: without_mark(each) for each in people}
    shown = with_namesakes_marked({**everyone, MODEL.id: MODEL, CONSENSUS.id: CONSENSUS}.values())
    named = (each if each in (MODEL, CONSENSUS) else shown[each.id] for each in everyone.values())
    return sorted(named, key=lambda each: (each == MODEL, each == CONSENSUS, plain_name(each.name)))


def coder_named(name: str, coders: Sequence[Person]) -> Person:
    for called in (lambda each: plain_name(each.name), lambda each: each.id):
        if found := next((each for each in coders if called(each) == plain_name(name)), None):
            return found
    known = f"The coders are: {'; '.join(each.name for each in coders)}." if coders else "Nobody has."
    raise ObserverError(f"Nobody named {name} has coded these sessions in that scheme. {known}")
