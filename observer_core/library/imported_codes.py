"""A table's codes, as entries in the log of a session that may have cut the same words into other lines."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, groupby

from msgspec import structs

from mi_observer.observer_core.codes import ROLE_CODES
from mi_observer.observer_core.coding.coded import utterance_from
from mi_observer.observer_core.dialogue import Utterance, Word
from mi_observer.observer_core.formats.codings import likeliest_line
from mi_observer.observer_core.formats.matching import matching_runs
from mi_observer.observer_core.formats.preparing import Dialogue
from mi_observer.observer_core.formats.transcript import ImportedCoding, Label
from mi_observer.observer_core.review.coders import imported_person
from mi_observer.observer_core.review.entries import ON_A_LINE, Entry, Person, plain_name
from mi_observer.observer_core.review.recut import spelling, words_of
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes.scheme import NO_CODE

_NOBODY = Person("", "")
_FRAME = {"coding", "finished"}  # a sample comes back cut to whole lines


def places_of(rows: Sequence[Utterance], lines: Sequence[Utterance]) -> dict[int, Utterance] | None:
    """By each row's id, the same words among the lines. None if most of them are given to another role there."""
    found: dict[int, list[tuple[Utterance, Word]]] = defaultdict(list)
    for role in ROLE_CODES:
        ours, theirs = ([(u, w) for u in each if u.role == role for w in words_of(u)] for each in (rows, lines))
        for first, second, size in matching_runs(*([spelling(w.text) for _, w in each] for each in (ours, theirs))):
            for step in range(size):
                found[ours[first + step][0].id].append(theirs[second + step])
    words = min(sum(len(words_of(line)) for line in each) for each in (rows, lines))
    if 2 * sum(map(len, found.values())) < words:
        return None
    return {row: _as_a_line(pairs) for row, pairs in found.items()}


def coding_entries(
    reviewed: Reviewed, places: Mapping[int, Utterance], dialogue: Dialogue, coded_by: str, file_name: str
) -> list[Entry]:
    """Those that the session lacks. Codes that name nobody are `coded_by`'s, or else go by the file's name."""
    entries, given = [], " ".join(coded_by.split())
    for name in dict.fromkeys([*dialogue.ranking, *dialogue.codings, *dialogue.miti]):
        coder = name or given or file_name
        wanted = [*_wanted(reviewed, places, dialogue.codings.get(name, {}), dialogue.miti.get(name, ImportedCoding()))]
        entries += _lacking(reviewed, wanted, coder, named=coder == given)
    return entries


def _wanted(
    reviewed: Reviewed, places: Mapping[int, Utterance], misc: Mapping[int, Label], miti: ImportedCoding
) -> Iterator[Entry]:
    """As yet nobody's."""
    for row, place in places.items():
        line, others = _without_joining(reviewed, place, misc[row][0] if row in misc else miti.codes.get(row, ""))
        for other in others if row in miti.codes else ():
            yield Entry("miti", _NOBODY, 0, other.start, other.end, other.speaker, NO_CODE)
        where = _NOBODY, 0, line.start, line.end, line.speaker
        if row in misc:
            code, kind = misc[row]
            yield Entry("code", *where, code, number=None if kind is None else float(kind))
        if row in miti.codes:
            yield Entry("miti", *where, miti.codes[row])
        if row in miti.floor:
            yield Entry("floor", *where, number=float(miti.floor[row]))
    for name, rating in miti.ratings.items():
        yield Entry("global", _NOBODY, 0, choice=name, number=float(rating))
    sampled = [places[row] for row in miti.sample if row in places]
    if sampled or miti.is_formal:
        span = (min(line.start for line in sampled), max(line.end for line in sampled)) if sampled else (0, 0)
        yield Entry("coding", _NOBODY, 0, *span, choice="chosen" if sampled else "whole", text=miti.target)
        yield Entry("finished", _NOBODY, 0, number=1.0)


def _without_joining(reviewed: Reviewed, place: Utterance, code: str) -> tuple[Utterance, list[Utterance]]:
    """The line that takes the code, and the rest. Joined, lines that someone coded apart would keep only one code."""
    near = reviewed.lines[max(reviewed.row_at(place.start) - 1, 0) : reviewed.row_at(place.end) + 1]
    inside = [
        line
        for line in near
        if line.said.role == place.role and 2 * place.start <= line.said.start + line.said.end <= 2 * place.end
    ]
    if sum(bool(line.codings) for line in inside) < 2:
        return place, []
    chosen = likeliest_line(said := [line.said for line in inside], code)
    return chosen, [line for line in said if line is not chosen]


def _lacking(reviewed: Reviewed, wanted: Sequence[Entry], name: str, *, named: bool) -> list[Entry]:
    """Unless the user `named` the coder, other codes mean another person."""

    def held_by(person: Person) -> dict[object, Entry]:
        kinds = {entry.kind for entry in wanted}
        return {_slot(entry): entry for kind in kinds for entry in reviewed.of(kind) if entry.author.id == person.id}

    def new_to(held: Mapping[object, Entry]) -> list[Entry]:
        return [each for each in wanted if _slot(each) not in held or _value(held[_slot(each)]) != _value(each)]

    if not wanted:
        return []
    for person in reviewed.coders.people:  # their own work, back from an export
        if plain_name(person.name) == plain_name(name) and not {e.kind for e in new_to(held_by(person))} - _FRAME:
            return []
    for number in count(1):
        held = held_by(author := imported_person(name if number == 1 else f"{name} ({number})"))
        if named or not held or not new_to(held):
            break
    replaced = {slot: (entry.id,) for slot, entry in held.items() if entry.kind in ON_A_LINE}
    return [structs.replace(each, author=author, replaces=replaced.get(_slot(each), ())) for each in new_to(held)]


def _slot(entry: Entry) -> object:
    if entry.kind in ON_A_LINE:
        return entry.kind, entry.span, entry.speaker
    return entry.kind, entry.choice * (entry.kind == "global")


def _value(entry: Entry) -> object:
    return entry.choice, entry.number, entry.span


def left_out_entries(lines: Sequence[Utterance], name: str) -> Iterator[Entry]:
    for scored, run in groupby(lines, key=lambda line: line.scored):
        if not scored and (left_out := list(run)):
            yield Entry(
                "not_mi", imported_person(name), 0, left_out[0].start, max(line.end for line in left_out), number=1.0
            )


def as_modelled(line: Utterance) -> Utterance:
    """In one of our own exports, what a person did goes to the log."""
    line = replace(line, scored=True, coded_by="")
    if not (line.reviewed or line.chosen):
        return line
    line = replace(line, chosen={}, narrowed_to=())
    code = max(line.probabilities, key=line.probabilities.__getitem__, default=None)
    return replace(line, code=code, reviewed=False, substantive=line.substantive if code == line.code else None)


def _as_a_line(pairs: Sequence[tuple[Utterance, Word]]) -> Utterance:
    line = pairs[0][0]
    if len(pairs) == len(words_of(line)) and pairs[-1][0] is line:
        return line
    return utterance_from([word for _, word in pairs], line.role, 0)
