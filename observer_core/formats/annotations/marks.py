"""Codes that come with times and no words, and the lines of a session that they belong to."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from mi_observer.observer_core.codes import CLIENT_CODES, Role
from mi_observer.observer_core.coding.coded import utterance_from
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.codings import with_blanks_read
from mi_observer.observer_core.formats.preparing import Dialogue
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.formats.transcript import ImportedCoding, Label
from mi_observer.observer_core.formats.typed_codes import read_code, read_miti
from mi_observer.observer_core.review.entries import Span
from mi_observer.observer_core.review.recut import words_of
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.schemes.scheme import NO_CODE

_REACTION = SAMPLE_RATE  # from the end of an utterance to the press of a key
_NEAR, _FURTHEST = 3 * SAMPLE_RATE, 10 * SAMPLE_RATE  # after a line's end
_LOOK_BACK = 50  # lines


@dataclass(frozen=True)
class Mark:
    code: str  # as it was typed
    end: int
    start: int | None = None  # CACTI notes only when the key was pressed, which is when the utterance has been heard


@dataclass(frozen=True)
class MarkedCoding:
    coder: str
    marks: Sequence[Mark]
    is_miti: bool
    ratings: Mapping[str, int] = field(default_factory=dict)
    formal: tuple[Span | None, str] | None = None  # the sample and the target of a finished coding
    is_explicit: bool = False  # as `MitiCoding`'s
    warnings: Sequence[str] = ()


def rating_named(name: str) -> str | None:
    words = re.findall("[a-z]+", name.casefold())
    short = {"cct": "cultivating", "cultivate": "cultivating", "sst": "softening", "soften": "softening"}
    return next((key for word in words if (key := short.get(word, word)) in MITI.ratings), None)


def on_lines(coding: MarkedCoding, lines: Sequence[Utterance], name: str) -> Dialogue:
    """The session's lines, with those cut in pieces that took several codes. No two lines are ever joined."""
    roles = {mark: _role_of(mark.code, coding.is_miti) for mark in coding.marks}
    unknown = [mark for mark, role in roles.items() if not role and read_miti(mark.code) != NO_CODE]
    usable = sorted((mark for mark, role in roles.items() if role), key=lambda mark: mark.end)
    if not (usable or coding.ratings):
        raise ObserverError(f"{name} holds no codes of MISC or MITI. Check that it is the coded file.")
    rows = _rows_of(usable, roles, lines)
    near = sum(mark.end <= lines[row].end + _NEAR for mark, row in rows.items())
    if 2 * near < len(usable) or (usable and usable[-1].end > lines[-1].end + 120 * SAMPLE_RATE):
        raise ObserverError(
            f"The times in {name} do not fit this session. Check that both are of one recording, from its start, "
            "and that therapist and client are the right way round here."
        )
    pieces, placed = _cut(lines, rows)
    misc: dict[int, Label] = {}
    keys = {}
    for number, mark in placed.items():
        if coding.is_miti and (key := read_miti(mark.code)):
            keys[number] = key
        elif label := read_code(mark.code):
            misc[number] = label
    sample, target = coding.formal or (None, "")
    sampled = [line.id for line in pieces if sample and 2 * sample[0] <= line.start + line.end <= 2 * sample[1]]
    miti = ImportedCoding(keys, coding.ratings, sampled, target, {}, bool(coding.formal), coding.is_explicit)
    miti, notes = with_blanks_read(miti, pieces)
    notes += _left_out(unknown, "are no code of " + ("MITI" if coding.is_miti else "MISC"))
    notes += _left_out([*set(usable) - set(placed.values())], "have no line of their speaker here")
    notes += ["Many codes fall well after their lines. Check that it is the right session."] * (
        4 * near < 3 * len(usable)
    )
    return Dialogue(
        tuple(pieces),
        None,
        (*coding.warnings, *notes),
        {coding.coder: misc} if misc else {},
        miti={coding.coder: miti} if keys or coding.ratings else {},
    )


def _role_of(code: str, is_miti: bool) -> Role | None:
    label = read_code(code)
    if label and label[0] in CLIENT_CODES:
        return "client"
    return "therapist" if (read_miti(code) if is_miti else label) else None


def _rows_of(marks: Sequence[Mark], roles: Mapping[Mark, Role | None], lines: Sequence[Utterance]) -> dict[Mark, int]:
    of_role = {role: [row for row, line in enumerate(lines) if line.role == role] for role in set(roles.values())}
    rows = {}
    for mark in marks:
        own = of_role[roles[mark]]
        begun = bisect_left(own, mark.end, key=lambda row: lines[row].start)
        if candidates := own[max(begun - _LOOK_BACK, 0) : begun]:
            row = _row_of(mark, candidates, lines)
            if (mark.end if mark.start is None else mark.start) <= lines[row].end + _FURTHEST:
                rows[mark] = row
    return rows


def _row_of(mark: Mark, begun: Sequence[int], lines: Sequence[Utterance]) -> int:
    if (start := mark.start) is not None:
        return max(begun, key=lambda row: min(lines[row].end, mark.end) - max(lines[row].start, start))
    latest = lines[begun[-1]]
    has_hardly_begun = mark.end - latest.start < min(_REACTION, (latest.end - latest.start) // 2)
    return begun[-2] if has_hardly_begun and begun[1:] and mark.end <= lines[begun[-2]].end + _NEAR else begun[-1]


def _cut(lines: Sequence[Utterance], rows: Mapping[Mark, int]) -> tuple[list[Utterance], dict[int, Mark]]:
    on_row = defaultdict(list)
    for mark, row in rows.items():
        on_row[row].append(mark)
    pieces: list[Utterance] = []
    placed: dict[int, Mark] = {}
    for row, line in enumerate(lines):
        words = words_of(line)
        marks, cuts = on_row[row][: len(words)], [0]
        for left, mark in zip(range(len(marks) - 1, 0, -1), marks, strict=False):
            heard = sum(word.start + word.end <= 2 * mark.end for word in words)
            cuts.append(min(max(heard, cuts[-1] + 1), len(words) - left))
        parts = [utterance_from(words[a:b], line.role, 0) for a, b in pairwise([*cuts, None])] if cuts[1:] else [line]
        placed |= dict(enumerate(marks, len(pieces)))
        pieces += [replace(part, id=number) for number, part in enumerate(parts, len(pieces))]
    return pieces, placed


def _left_out(marks: Sequence[Mark], why: str) -> list[str]:
    times = ", ".join(clock(end) for end in sorted(mark.end for mark in marks)[:8])
    return [f"Left out the codes that {why}: {len(marks)}, at {times}{' and later' * (len(marks) > 8)}."] * bool(marks)
