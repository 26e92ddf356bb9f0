"""How far two or more coders agree, over any set of sessions."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np

from mi_observer.observer_core.agreement.measures import SessionMeasure, measures_of, roles_of
from mi_observer.observer_core.agreement.sessions import CodedSession
from mi_observer.observer_core.agreement.statistics import Coefficient, cohens_kappa, fleiss_kappa, icc
from mi_observer.observer_core.agreement.work import ENOUGH_CODED, NOT_CODED, CodersWork, code_of
from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.coding.cutting import is_backchannel
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.review.coders import CONSENSUS, MODEL
from mi_observer.observer_core.review.entries import Person, Span
from mi_observer.observer_core.schemes.misc import ADHERENT
from mi_observer.observer_core.schemes.scheme import Scheme

_ENOUGH_SESSIONS = 10
_NAMED = 3  # sessions in a note


class Shared(NamedTuple):
    """What the coders have in common of one session."""

    session: CodedSession
    works: list[CodersWork]
    span: Span | None


@dataclass(frozen=True)
class Judged:
    """A line, or a global rating, that at least two of the coders judged."""

    session: CodedSession
    row: int | None  # of a line
    rating: str  # the key of a global
    given: dict[str, str]  # each coder's code or rating, by name
    settled: str | None  # the consensus
    blind: bool = False  # every person gave theirs blind

    @property
    def line(self) -> Utterance | None:
        return None if self.row is None else self.session.reviewed.lines[self.row].said

    @property
    def agreed(self) -> bool:
        return len(set(self.given.values())) == 1

    @property
    def votes(self) -> dict[str, list[str]]:
        """Who gave each code, the commonest first."""
        counts = Counter(self.given.values()).most_common()
        return {code: [name for name, given in self.given.items() if given == code] for code, _ in counts}


@dataclass(frozen=True)
class MeasureAgreement:
    measure: SessionMeasure
    icc: Coefficient
    figures: dict[str, list[float | None]]  # by session's id: each coder's
    means: dict[str, float]  # by coder's name, over the sessions that all have a figure for


@dataclass(frozen=True)
class LineAgreement:
    """On the lines of one role that every coder coded. The roles share no code, so pooling would flatter kappa."""

    role: Role
    judged: tuple[Judged, ...]
    coders: tuple[str, ...]

    @property
    def lines(self) -> int:
        return len(self.judged)

    @property
    def same(self) -> int:
        return sum(each.agreed for each in self.judged)

    @property
    def blind(self) -> int:
        return sum(each.blind for each in self.judged)

    @property
    def statistic(self) -> str:
        return "Cohen's kappa" if len(self.coders) == 2 else "Fleiss's kappa"

    @cached_property
    def kappa(self) -> Coefficient:
        if len(self.coders) == 2:
            return cohens_kappa(self.confusion)
        return fleiss_kappa([list(each.given.values()) for each in self.judged])

    @cached_property
    def cells(self) -> dict[tuple[str, str], list[Judged]]:
        """By the first coder's code, and the second's."""
        cells = defaultdict(list)
        for each in self.judged:
            cells[each.given[self.coders[0]], each.given[self.coders[1]]].append(each)
        return dict(cells)

    @property
    def confusion(self) -> dict[tuple[str, str], int]:
        return {pair: len(lines) for pair, lines in self.cells.items()}


class Comparison:
    def __init__(
        self, sessions: Sequence[CodedSession], coders: Sequence[Person], scheme: Scheme, notes: Sequence[str] = ()
    ) -> None:
        """No two of `coders` have one name. `notes` say which sessions never got this far."""
        if len({coder.id for coder in coders}) < max(len(coders), 2):
            raise ObserverError("Agreement needs two different coders or more. The model can be one of them.")
        self.scheme, self.coders, self.offered = scheme, list(coders), list(sessions)
        self.names = {coder.id: coder.name for coder in coders}
        self._notes = list(notes)
        self.shared: list[Shared] = []
        self._apart: list[CodedSession] = []
        for session in sessions:
            works = [work for coder in coders if (work := session.works(scheme).get(coder.id))]
            samples = [work.sample for work in works if work.sample]
            span = (max(start for start, _ in samples), min(end for _, end in samples)) if samples else None
            if span and span[0] >= span[1]:
                self._apart.append(session)
            elif len(works) > 1:
                self.shared.append(Shared(session, works, span))

    def between(self, *coders: Person) -> "Comparison":
        """Some of the coders, on all that they have in common."""
        return Comparison(self.offered, coders, self.scheme, self._notes)

    def with_session(self, changed: CodedSession) -> "Comparison":
        sessions = [changed if session.id == changed.id else session for session in self.offered]
        return Comparison(sessions, self.coders, self.scheme, self._notes)

    @property
    def sessions(self) -> list[CodedSession]:
        return [each.session for each in self.shared]

    @cached_property
    def measures(self) -> dict[str, MeasureAgreement]:
        by_session = {s.id: {w.coder.id: w.figures(span) for w in works} for s, works, span in self.shared}
        found = {}
        for measure in measures_of(self.scheme):
            figures = {
                session: [theirs.get(coder.id, {}).get(measure.key) for coder in self.coders]
                for session, theirs in by_session.items()
            }
            whole = [[value for value in row if value is not None] for row in figures.values() if None not in row]
            means = dict(zip(self.names.values(), map(fmean, zip(*whole, strict=True)), strict=False))
            coefficient = icc(np.reshape(whole, (-1, len(self.coders))))
            found[measure.key] = MeasureAgreement(measure, coefficient, figures, means)
        return found

    @cached_property
    def lines(self) -> dict[Role, LineAgreement]:
        names = tuple(self.names.values())
        by_all = [(each.line.role, each) for each in self.judged if each.line and len(each.given) == len(names)]
        return {
            role: LineAgreement(role, tuple(each for said_by, each in by_all if said_by == role), names)
            for role in roles_of(self.scheme)
        }

    @cached_property
    def judged(self) -> list[Judged]:
        """In the order of the sessions, each one's ratings after its lines."""
        return [each for shared in self.shared for each in (*self._lines_of(shared), *self._ratings_of(shared))]

    @property
    def disagreements(self) -> list[Judged]:
        return [each for each in self.judged if not each.agreed]

    @property
    def agreed_and_unsettled(self) -> list[Judged]:
        return [each for each in self.judged if each.agreed and each.settled is None]

    @cached_property
    def notes(self) -> list[str]:
        """What was left out, and what a reader must know to weigh the figures."""
        notes = [*self._notes, *_about(self._apart, "The coders' samples do not overlap, so it is left out")]
        differing = [s for s, works, _ in self.shared if len({work.sample for work in works if work.sample}) > 1]
        notes += _about(differing, "The coders took different samples, so only the part in common is counted")
        gaps = {coder.name: self._gaps_of(coder) for coder in self.coders}
        for gap in dict.fromkeys(gap for theirs in gaps.values() for gap in theirs):
            names = [name for name, theirs in gaps.items() if gap in theirs]
            where = dict.fromkeys(session for name in names for session in gaps[name][gap])
            who = "Everyone" if len(names) == len(self.coders) > _NAMED else ", ".join(names)
            notes += _about(list(where), f"{who} {gap}")
        by_people = [each for each in self.judged if each.line]
        if seen := sum(not each.blind for each in by_people):
            notes.append(
                f"{seen} of {len(by_people)} lines were not coded blind in this app. "
                "Codes given in sight of someone else's, or the model's, agree too well."
            )
        if 1 < len(self.shared) < _ENOUGH_SESSIONS:
            notes.append(f"An ICC on {len(self.shared)} sessions is rough. Go by its interval.")
        return notes

    def _gaps_of(self, coder: Person) -> dict[str, list[CodedSession]]:
        gaps: dict[str, list[CodedSession]] = defaultdict(list)
        for session, works, span in self.shared:
            work = next((each for each in works if each.coder.id == coder.id), None)
            if work is None:
                again = " (analyse it again with a coder that has them)" * (coder == MODEL)
                gaps[f"gave no {self.scheme.title} codes{again}, so it is in no ICC"].append(session)
            elif work.under_way:
                gaps["did not finish coding, so it is in no ICC"].append(session)
            else:
                for role in roles_of(self.scheme):
                    coded, turns = work.turns_coded(role, span)
                    if 0 < coded < ENOUGH_CODED * turns:
                        gaps[f"coded only some of the {role}'s turns, so those counts are in no ICC"].append(session)
                    elif 0 < coded < turns:
                        gaps[f"left a few of the {role}'s turns uncoded, which count as nothing"].append(session)
                if ADHERENT in work.keys.values():
                    gaps["gave MIA without its kind, so the MI-adherent score is in no ICC"].append(session)
        return gaps

    def _lines_of(self, shared: Shared) -> Iterator[Judged]:
        session, works, span = shared
        consensus = session.works(self.scheme).get(CONSENSUS.id)
        for row in sorted(set.intersection(*(set(work.rows(span)) for work in works))):
            coded = [work for work in works if row in work.keys]
            given = {self.names[work.coder.id]: code_of(self.scheme, work.keys[row]) for work in coded}
            # That a "mm-hm" earns nothing is no judgement, and would raise kappa for free.
            idle = set(given.values()) == {NOT_CODED} and is_backchannel(session.reviewed.lines[row].said.text)
            if len(given) > 1 and not idle:
                settled = consensus.keys.get(row) if consensus else None
                blind = all(row in work.blind for work in coded)
                yield Judged(session, row, "", given, settled and code_of(self.scheme, settled), blind)

    def _ratings_of(self, shared: Shared) -> Iterator[Judged]:
        """The model only estimates them, so it has no say here."""
        settled = shared.session.reviewed.ratings_by(CONSENSUS.id)
        for key in self.scheme.ratings:
            given = {self.names[work.coder.id]: str(work.ratings[key]) for work in shared.works if key in work.ratings}
            if len(given) > 1:
                yield Judged(shared.session, None, key, given, str(settled[key]) if key in settled else None)


def _about(sessions: Sequence[CodedSession], what: str) -> list[str]:
    named = "; ".join(session.short_name for session in sessions[:_NAMED])
    more = f"; and {len(sessions) - _NAMED} more" * (len(sessions) > _NAMED)
    return [f"{what}: {named}{more}."] * bool(sessions)
