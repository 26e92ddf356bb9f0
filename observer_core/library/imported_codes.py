"""A table's codes, as entries in the log of a session that may have cut the same words into other lines."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, groupby

from mi_observer.observer_core.codes import ROLE_CODES
from mi_observer.observer_core.coding.coded import utterance_from
from mi_observer.observer_core.dialogue import Utterance, Word
from mi_observer.observer_core.formats.matching import matching_runs
from mi_observer.observer_core.formats.transcript import Label
from mi_observer.observer_core.review.coders import imported_person
from mi_observer.observer_core.review.entries import Entry
from mi_observer.observer_core.review.recut import spelling, words_of
from mi_observer.observer_core.review.reviewed import Reviewed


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


def code_entries(
    reviewed: Reviewed, places: Mapping[int, Utterance], coding: Mapping[int, Label], name: str, *, named: bool
) -> list[Entry]:
    """Those that the session lacks. Unless the user `named` the coder, other codes mean another person."""
    labels = {(line.start, line.end, line.speaker): coding[row] for row, line in places.items() if row in coding}
    wanted = {where: (code, None if kind is None else float(kind)) for where, (code, kind) in labels.items()}
    for number in count(1):
        author = imported_person(name if number == 1 else f"{name} ({number})")
        held = {(*entry.span, entry.speaker): entry for entry in reviewed.of("code") if entry.author.id == author.id}
        known = {where: (entry.choice, entry.number) for where, entry in held.items()}
        if named or not held or wanted.items() <= known.items():
            break
    return [
        Entry("code", author, 0, *where, code, number=kind, replaces=(held[where].id,) if where in held else ())
        for where, (code, kind) in wanted.items()
        if known.get(where) != (code, kind)
    ]


def left_out_entries(lines: Sequence[Utterance], name: str) -> Iterator[Entry]:
    for scored, run in groupby(lines, key=lambda line: line.scored):
        if not scored and (left_out := list(run)):
            yield Entry(
                "not_mi", imported_person(name), 0, left_out[0].start, max(line.end for line in left_out), number=1.0
            )


def as_modelled(line: Utterance) -> Utterance:
    """In one of our own exports, what a person did goes to the log."""
    line = replace(line, scored=True, coded_by="")
    if not line.reviewed:
        return line
    code = max(line.probabilities, key=line.probabilities.__getitem__, default=None)
    return replace(line, code=code, reviewed=False, substantive=line.substantive if code == line.code else None)


def _as_a_line(pairs: Sequence[tuple[Utterance, Word]]) -> Utterance:
    line = pairs[0][0]
    if len(pairs) == len(words_of(line)) and pairs[-1][0] is line:
        return line
    return utterance_from([word for _, word in pairs], line.role, 0)
