"""A row for each trainee, from the index's cards alone. No session is opened."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median_low

from mi_observer.observer_core.cohort.attention import STAYS_LOW, Concern, reasons_for
from mi_observer.observer_core.cohort.standing import COLUMNS, CohortColumn, Standing, day_words, standing_on
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.records import Card, SessionKind
from mi_observer.observer_core.review.entries import plain_name
from mi_observer.observer_core.review.miti_figures import miti_key
from mi_observer.observer_core.schemes import MISC, MITI, SCHEMES

NO_NAME = "No name given"
KEY = (
    "Each score is the latest. It is uncertain while its likely range lies on both sides of fair. ≈ marks the model's "
    "estimate of a rating. ▲ and ▼ mark changes beyond the range of error; a grey plot has none. "
    "The levels are no test of competence."
)
_KINDS = {"real": "real sessions", "role-play": "role-plays"}
_IN_MITI = miti_key("total_adherent")  # which every session with MITI codes has


@dataclass(frozen=True, eq=False)
class Trainee:
    name: str
    cards: Sequence[Card]  # oldest first
    scores: dict[str, Standing]
    why: Sequence[Concern]

    @property
    def session_ids(self) -> list[str]:
        return [card.facts.id for card in self.cards]

    @property
    def awaiting_review(self) -> list[str]:
        return [card.facts.id for card in self.cards if awaits_review(card)]

    @property
    def latest(self) -> datetime.date | None:
        return self.cards[-1].facts.details.date if self.cards else None

    @property
    def summary(self) -> str:
        count = len(self.cards)
        return (
            f"{count} session{'s' * (count > 1)}, to {day_words(self.latest)}" if self.latest else "None of this kind"
        )

    @property
    def reasons(self) -> list[str]:
        return [reason.text for reason in self.why]

    @property
    def attention(self) -> str:
        return "" if not self.why else "first" if self.why[0].weight >= STAYS_LOW else "soon"

    @property
    def urgency(self) -> tuple[list[int], float, int]:
        weights = [reason.weight for reason in self.why]
        return weights, sum(reason.shortfall for reason in self.why), len(self.awaiting_review)


@dataclass(frozen=True)
class Cohort:
    scheme: str
    kind: SessionKind
    since: datetime.date | None
    trainees: Sequence[Trainee]  # whoever needs attention first comes first
    others: int = 0  # sessions of the other kind

    @property
    def columns(self) -> Sequence[CohortColumn]:
        return COLUMNS[self.scheme]

    def only(self, name: str) -> "Cohort":
        if not (found := [each for each in self.trainees if plain_name(each.name) == plain_name(name)]):
            raise ObserverError(f"No trainee is called {name}. `observer cohort` lists them.")
        return replace(self, trainees=found, others=0)

    @property
    def about(self) -> str:
        trainees, sessions = len(self.trainees), sum(len(each.cards) for each in self.trainees)
        period = f" since {day_words(self.since)}" if self.since else ""
        return f"Trainees: {trainees}. {_KINDS[self.kind].capitalize()}{period}: {sessions:,}."

    @property
    def notes(self) -> list[str]:
        """What is not in the scores."""
        cards = [card for each in self.trainees for card in each.cards if not card.problem]
        other = next(words for kind, words in _KINDS.items() if kind != self.kind)
        counts = {
            f"{other.capitalize()}, which are shown apart": self.others,
            "Not analysed yet": sum(not card.facts.analysed for card in cards),
            "Being coded blind": sum(card.blind for card in cards),
            f"With no MITI codes, and so scored only under {MISC.title}": (self.scheme == MITI.name)
            * sum(bool(card.figures) and _IN_MITI not in card.figures for card in cards),
        }
        return [f"{what}: {count:,}." for what, count in counts.items() if count]


def awaits_review(card: Card) -> bool:
    facts = card.facts
    if card.problem or not facts.analysed or facts.words_expired:
        return False
    return bool(card.misfits or card.blind or (facts.in_inbox if facts.loan else not card.supervised))


def review_words(card: Card) -> str:
    if card.problem or not card.facts.analysed:
        return "Cannot be opened" if card.problem else "Not analysed yet"
    if awaits_review(card):
        return "Needs a decision" if card.misfits else "Being coded blind" if card.blind else "Awaits review"
    return "Reviewed" if card.supervised else "Words expired" if card.facts.words_expired else "Sent back"


def cohort_of(
    cards: Iterable[Card],
    scheme: str | None = None,
    kind: SessionKind | None = None,
    since: datetime.date | None = None,
) -> Cohort:
    """The scheme and the kind are by default those of most sessions."""
    if scheme not in (None, *SCHEMES) or kind not in (None, *_KINDS):
        raise ObserverError(f"Choose the scheme {' or '.join(SCHEMES)}, and the kind {' or '.join(_KINDS)}.")
    wanted = [card for card in cards if not since or card.facts.details.date >= since]
    kinds = Counter(card.facts.details.kind for card in wanted)
    kind = kind or ("role-play" if kinds["role-play"] > kinds["real"] else "real")
    people = {
        name: [card for card in theirs if card.facts.details.kind == kind]
        for name, theirs in _by_trainee(wanted).items()
    }
    scheme = scheme or _usual_scheme([card for theirs in people.values() for card in theirs if card.figures])
    days = [theirs[-1].facts.details.date for theirs in people.values() if theirs]
    usual, trainees = median_low(days) if days else None, []
    for name in sorted(people, key=plain_name):
        scores = {column.name: standing_on(column, people[name]) for column in COLUMNS[scheme]}
        trainees.append(Trainee(name, people[name], scores, reasons_for(people[name], [*scores.values()], usual)))
    trainees.sort(key=lambda each: each.urgency, reverse=True)
    return Cohort(scheme, kind, since, trainees, len(wanted) - kinds[kind])


def _usual_scheme(scored: Sequence[Card]) -> str:
    in_miti = sum(card.facts.details.scheme == MITI.name and _IN_MITI in card.figures for card in scored)
    return MITI.name if 2 * in_miti > len(scored) else MISC.name


def _by_trainee(cards: Iterable[Card]) -> dict[str, list[Card]]:
    """Two people who hand over sessions under one name stay two, each with the start of their pairing check."""
    named: dict[str, list[Card]] = defaultdict(list)
    for card in sorted(cards, key=lambda card: card.facts.when):
        named[plain_name(card.facts.details.clinician)].append(card)
    people: dict[str, list[Card]] = defaultdict(list)
    for theirs in named.values():
        name = " ".join(theirs[-1].facts.details.clinician.split()) or NO_NAME
        senders = {card.facts.loan.owner for card in theirs if card.facts.loan}
        for card in theirs:
            loan = card.facts.loan
            people[f"{name} ({loan.owner[:4].upper()})" if loan and len(senders) > 1 else name].append(card)
    return people
