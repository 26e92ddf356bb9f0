"""The log of what people did. It is only ever added to, so two copies of it merge by union."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Literal, cast, get_args
from uuid import uuid4

from msgspec import Struct, field

from mi_observer.observer_core.schemes import REFINEMENTS

# docs/library-format.md says what each kind keeps in `choice`, `text` and `number`.
_Kind = Literal[
    "code", "miti", "floor", "role", "text", "shape", "off_target", "not_mi", "pin", "comment",
    "global", "feedback", "goal", "sample", "coding", "finished", "blind", "capacity", "erase", "undo",
]  # fmt: skip
if TYPE_CHECKING:
    EntryKind = _Kind
else:  # a code in a refined scheme has that scheme's name as its kind
    EntryKind = Literal[(*get_args(_Kind), *(scheme.name for scheme in REFINEMENTS))]
Span = tuple[int, int]
CODE_KINDS: tuple[EntryKind, ...] = ("code", *(cast(EntryKind, scheme.name) for scheme in REFINEMENTS))
ON_A_LINE: tuple[EntryKind, ...] = (*CODE_KINDS, "floor", "off_target")  # each person's own, as are the next
ONE_EACH: tuple[EntryKind, ...] = ("global", "feedback", "goal", "coding", "finished", "blind", "capacity")
WHOLE_SESSION: tuple[EntryKind, ...] = (*ONE_EACH, "sample", "undo")
IN_OWN_WORDS: tuple[EntryKind, ...] = ("comment", "feedback", "goal", "coding")


def now() -> datetime:
    return datetime.now(UTC)


def new_id() -> str:
    return uuid4().hex


class Person(Struct, frozen=True):
    id: str
    name: str


def plain_name(name: str) -> str:
    return " ".join(name.casefold().split())


class Quote(Struct, frozen=True, array_like=True, order=True):
    """Says where in the session some words of a comment were spoken, without holding the words."""

    first: int  # counted in the comment's words
    count: int
    places: tuple[Span, ...]


class Entry(Struct, frozen=True, omit_defaults=True):
    kind: EntryKind
    author: Person
    order: int  # above every entry that its author had seen, so the order does not depend on two clocks
    start: int = 0
    end: int = 0
    speaker: str = ""
    choice: str = ""
    text: str = ""  # the only field that may hold a session's words
    number: float | None = None
    blind: bool = False
    replaces: tuple[str, ...] = ()
    id: str = field(default_factory=new_id)
    at: datetime = field(default_factory=now)
    after: tuple[str, ...] = ()  # the erasures that its author had seen, which therefore do not touch it
    quotes: tuple[Quote, ...] = ()
    reach: Span | None = None  # of an erasure: where the transcript's stored words go, if that is beyond its range
    sound: Span | None = None  # of an erasure: what is silenced, if that is beyond its range
    recorded_by: Person | None = None  # of a consensus
    seen: tuple[str, ...] | None = None  # of a finished coding: the changes to the transcript that it rests on

    @property
    def span(self) -> Span:
        return self.start, self.end

    def overlaps(self, start: int, end: int) -> bool:
        return self.kind not in WHOLE_SESSION and self.start < end and start < max(self.end, self.start + 1)


def in_force(entries: Iterable[Entry]) -> list[Entry]:
    """Oldest first, without what was undone. An undo can itself be undone; an erasure cannot."""
    undone: set[str] = set()
    kept = []
    for entry in sorted(entries, key=lambda entry: (entry.order, entry.id), reverse=True):
        if entry.id in undone and entry.kind != "erase":
            continue
        if entry.kind == "undo":
            undone.update(entry.replaces)
        else:
            kept.append(entry)
    return kept[::-1]


def without_overwritten(entries: Sequence[Entry]) -> list[Entry]:
    """Less the ratings, feedback and the like that their own author has since given anew."""

    def slot(entry: Entry) -> tuple[str, ...]:
        part = entry.choice if entry.kind in ("global", "feedback") else ""
        return entry.author.id, entry.recorded_by.id if entry.recorded_by else "", entry.kind, part

    latest = {slot(entry): entry for entry in entries if entry.kind in ONE_EACH}
    return [entry for entry in entries if entry.kind not in ONE_EACH or latest[slot(entry)] is entry]


def unreplaced(entries: list[Entry]) -> list[Entry]:
    """More than one remains where people changed the same thing without seeing each other's change."""
    replaced = {earlier for entry in entries for earlier in entry.replaces}
    return [entry for entry in entries if entry.id not in replaced]
