"""What the library keeps about a session, apart from its sound, its words and its log."""

import datetime as dt
from typing import Literal

from msgspec import Struct, field, json

from mi_observer.observer_core.audio.recording import Gap
from mi_observer.observer_core.library.errors import MadeByNewer
from mi_observer.observer_core.review.entries import Entry, Person, Span, now
from mi_observer.observer_core.review.measures import Figure
from mi_observer.observer_core.schemes import MISC

FORMAT = 2
SessionKind = Literal["real", "role-play"]
View = Literal["full", "glance", "goal", "hidden"]  # how much of a live session is on the screen


class SessionDetails(Struct, frozen=True):
    client: str = ""  # a code, not a name
    clinician: str = ""
    date: dt.date = field(default_factory=dt.date.today)
    kind: SessionKind = "real"
    target: str = ""
    consent_to_record: dt.datetime | None = None  # when it was noted
    consent_to_share: dt.datetime | None = None
    scheme: str = MISC.name  # in which it is shown and exported


class Copy(Struct, frozen=True):
    kind: Literal["backup", "hand-over", "export"]
    where: str
    at: dt.datetime = field(default_factory=now)

    def __str__(self) -> str:
        return f"{self.kind.capitalize()} of {self.at.astimezone():%Y-%m-%d}: {self.where}"


class Loan(Struct, frozen=True):
    """Marks a session that belongs to someone else."""

    owner: str  # a contact's id
    expires: dt.date
    excerpts: tuple[Span, ...] = ()  # none if the whole session came
    sent: int = 0  # the number of the hand-over that set the expiry, so that an older one cannot put it off
    unsent_from: int = 0  # entries of this order and above have not gone back


class Facts(Struct, frozen=True, omit_defaults=True):
    id: str
    created: dt.datetime
    details: SessionDetails
    source: str = ""  # a digest of what was imported, by which a repeat is known
    source_words: str = ""  # and of its transcript's words alone, by which someone's table of codes for it is known
    tables: tuple[str, ...] = ()  # digests of the tables of codes that it has taken in
    arrived: dt.date | None = None  # in this library, if that was not the day of `created` or the date was in doubt
    analysis_id: str = ""  # the current one
    from_transcript: bool = False
    own_voice: bool = False  # the clinician is the library's owner, so an enrolled voice applies
    analysed: bool = False
    awaits_better_pass: bool = False  # its analysis is the one made live
    awaits_recoding: bool = False  # its words are due to be coded again, as for a new target
    gaps: tuple[Gap, ...] = ()
    warnings: tuple[str, ...] = ()
    swapped_live: bool = False
    audio_expired: bool = False
    words_expired: bool = False
    copies: tuple[Copy, ...] = ()
    loan: Loan | None = None
    in_inbox: bool = False
    merged: tuple[str, ...] = ()  # the hand-overs already taken in

    @property
    def kept_since(self) -> dt.date:
        return self.arrived or self.created.astimezone().date()

    @property
    def when(self) -> tuple[dt.date, dt.datetime]:
        return self.details.date, self.created


class Card(Struct, frozen=True, omit_defaults=True):
    """A session as the index lists it. All of it can be derived again from the session's file."""

    facts: Facts
    duration: int | None = None
    has_audio: bool = False
    models: str = ""
    figures: dict[str, Figure] = {}
    supervised: bool = False  # someone besides the clinician has coded, rated or written on it
    reviewed_share: float = 0.0
    goal: Entry | None = None
    step: str = ""  # the key of its next step
    step_figure: str = ""
    mended: dict[str, bool] = {}  # as in `Coaching`
    misfits: int = 0  # judgements that await a decision
    unsent: bool = False  # someone else's session, with work on it that has not gone back
    blind: bool = False  # the library's owner is coding it blind, so it has no figures
    coders: dict[str, list[Person]] = {}  # by scheme: the people who have coded or rated it
    problem: str = ""  # why the file will not open


# The models' times and probabilities may be NumPy numbers.
encode = json.Encoder(enc_hook=lambda number: number.item()).encode


def refuse_newer(version: int, what: str) -> None:
    if version > FORMAT:
        raise MadeByNewer(what)
