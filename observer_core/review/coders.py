"""The people in a session's log: how they are told apart, and whose judgement counts.

Rank comes from who people are, and never from who wrote last, so every copy of a log gives the same answer.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, get_args

from msgspec import structs

from mi_observer.observer_core.review.entries import Entry, Person, plain_name, without_overwritten

Capacity = Literal["supervisor", "second coder", "clinician"]
CAPACITIES: tuple[Capacity, ...] = get_args(Capacity)
MODEL = Person("model", "The model")
CONSENSUS = Person("consensus", "Consensus")

_IMPORTED = "imported:"
_MARK = 4  # characters of an id, at least
_RANKS = ("consensus", "supervisor", "reviewer", "owner", "second coder", "imported", "clinician")


def imported_person(name: str) -> Person:
    """A table gives only a name, so two tables with one name are one person's."""
    return Person(_IMPORTED + plain_name(name), name)


def is_imported(person: Person) -> bool:
    return person.id.startswith(_IMPORTED)


def mark_of(person: Person, among: Iterable[Person] = ()) -> str:
    """The start of the check that they read out when pairing, and as much more as tells them from the others."""
    length, others = _MARK, [other.id for other in among if other.id != person.id]
    while length < len(person.id) and any(other.startswith(person.id[:length]) for other in others):
        length += 1
    return "imported" if is_imported(person) else person.id[:length].upper()


def with_namesakes_marked(people: Collection[Person]) -> dict[str, Person]:
    """By their ids."""
    uses = Counter(plain_name(each.name) for each in people)
    return {
        each.id: Person(each.id, f"{each.name} ({mark_of(each, people)})") if uses[plain_name(each.name)] > 1 else each
        for each in people
    }


def without_mark(person: Person) -> Person:
    name, _, mark = person.name.removesuffix(")").rpartition(" (")
    is_mark = mark == mark_of(person) or (len(mark) > _MARK and person.id.upper().startswith(mark))
    return Person(person.id, name) if name and is_mark else person


class Coders:
    def __init__(self, entries: Sequence[Entry], clinician: Person) -> None:
        """`entries` are in force. `clinician` has the name under which the session is filed, and its owner's id."""
        self._clinician = clinician
        self._as_given: dict[str, Person] = {}
        self._stated = {entry.author.id: entry.choice for entry in entries if entry.kind == "capacity"}
        began: dict[str, int] = {}
        for entry in without_overwritten(entries):  # as a hand-over carries them
            for person in filter(None, (entry.author, entry.recorded_by)):
                self._as_given[person.id] = person
                began.setdefault(person.id, entry.order)

        def seniority(person: Person) -> tuple[int, bool, bool, int, str]:
            standing = _RANKS.index(self._standing(person))
            return standing, person.id.startswith(_IMPORTED), person.id == clinician.id, began[person.id], person.id

        self._shown = with_namesakes_marked(sorted(self._as_given.values(), key=seniority))
        self._places = {person_id: place for place, person_id in enumerate(self._shown)}

    def __contains__(self, person: Person) -> bool:
        return self._as_given.get(person.id) == person

    @property
    def people(self) -> list[Person]:
        """Whoever's work counts first comes first. No two have one name."""
        return list(self._shown.values())

    def shown(self, person: Person) -> Person:
        return self._shown.get(person.id, person)

    def signed(self, entry: Entry) -> Entry:
        """With its author's name as it is shown."""
        author = self.shown(entry.author)
        return entry if author == entry.author else structs.replace(entry, author=author)

    def stated(self, person: Person) -> Capacity | None:
        return next((each for each in CAPACITIES if each == self._stated.get(person.id)), None)

    def capacity(self, person: Person) -> Capacity | None:
        """What they said they are, or else what the session shows. None if nothing does."""
        standing = self._standing(self._as_given.get(person.id, person))
        return next((each for each in CAPACITIES if each == standing), None)

    def rank(self, entry: Entry) -> tuple[float, int]:
        """The lowest counts. A consensus that the clinician recorded outranks only the clinician."""
        if (recorder := entry.recorded_by) is None:
            return self._places[entry.author.id], 0
        place = self._places[recorder.id]
        return place - 0.5 if self.capacity(recorder) == "clinician" else -1, place

    def ranked(self, entries: Iterable[Entry]) -> list[Entry]:
        """The one that counts comes last. Each person's keep their order."""
        return sorted(entries, key=self.rank, reverse=True)

    def _standing(self, person: Person) -> str:
        if person.id == CONSENSUS.id:
            return "consensus"
        if stated := self.stated(person):
            return stated
        if person.id.startswith(_IMPORTED):
            return "clinician" if self._has_clinicians_name(person) else "imported"
        if person.id == self._clinician.id:
            return "clinician" if self._has_clinicians_name(person) else "owner"
        owner = self._as_given.get(self._clinician.id)
        namesake = owner and self._standing(owner) == "clinician"  # then this is someone else, whatever the name
        return "clinician" if self._has_clinicians_name(person) and not namesake else "reviewer"

    def _has_clinicians_name(self, person: Person) -> bool:
        return plain_name(person.name) == plain_name(self._clinician.name)
