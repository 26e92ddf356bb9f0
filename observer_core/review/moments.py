"""Passages worth a supervisor's few minutes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.schemes.misc import (
    CHANGE_TALK,
    CLOSED_QUESTION,
    COMPLEX_REFLECTION,
    NON_ADHERENT,
    REFLECTIONS,
)
from mi_observer.observer_core.scores.following import DOES_NOT_FOLLOW, does_not_follow
from mi_observer.observer_core.scores.responses import exchanges
from mi_observer.observer_core.scores.volleys import only_listens

MomentKind = Literal[
    "Pinned",
    "Possibly non-adherent",
    "Closed questions",
    "Change talk",
    "Complex reflection",
    "Reflection that may miss",
]
_RUN = 3
_POSSIBLE, _CONFIDENT = 0.35, 0.6


@dataclass(frozen=True)
class Moment:
    kind: MomentKind
    title: str
    rows: tuple[int, ...]


@dataclass(frozen=True)
class Answer:
    """A client's turn that held change talk, and the therapist's next turn."""

    change_talk: tuple[int, ...]
    response: tuple[int, ...]
    reflected: bool


def answers_to_change_talk(lines: Mapping[int, Utterance]) -> list[Answer]:
    rows = list(lines)
    return [
        Answer(talk, tuple(rows[p] for p in response), any(lines[rows[p]].code in REFLECTIONS for p in response))
        for said, response in exchanges(list(lines.values()))
        if (talk := tuple(rows[p] for p in said if lines[rows[p]].code in CHANGE_TALK))
    ]


def moments(reviewed: Reviewed) -> list[Moment]:
    """In the session's order."""
    lines = reviewed.counted
    found = [*_closed_runs(lines), *_single_lines(lines)]
    for pin in reviewed.of("pin") if reviewed.lines else ():
        found.append(Moment("Pinned", f"Pinned by {pin.author.name}", (reviewed.row_at(pin.start),)))
    for answer in answers_to_change_talk(lines):
        code = lines[answer.response[0]].code
        then = "reflected" if answer.reflected else f"not reflected; next: {MISC.names[code] if code else 'uncoded'}"
        found.append(Moment("Change talk", f"Change talk, {then}", answer.change_talk + answer.response))
    return sorted(found, key=lambda moment: moment.rows[0])


def _closed_runs(lines: Mapping[int, Utterance]) -> Iterator[Moment]:
    therapist = [row for row, line in lines.items() if line.role == "therapist" and not only_listens(line)]
    for closed, group in groupby(therapist, key=lambda row: lines[row].code == CLOSED_QUESTION):
        if closed and len(rows := tuple(group)) >= _RUN:
            yield Moment("Closed questions", f"{len(rows)} closed questions in a row", rows)


def _single_lines(lines: Mapping[int, Utterance]) -> Iterator[Moment]:
    for row, line in lines.items():
        if line.code == NON_ADHERENT or (not line.reviewed and line.probabilities.get(NON_ADHERENT, 0) >= _POSSIBLE):
            title = "Non-adherent, confirmed" if line.reviewed else "Possibly non-adherent"
            yield Moment("Possibly non-adherent", title, (row,))
        elif does_not_follow(line):
            yield Moment("Reflection that may miss", DOES_NOT_FOLLOW, (row,))
        elif line.code == COMPLEX_REFLECTION and (
            line.reviewed or line.probabilities.get(COMPLEX_REFLECTION, 0) >= _CONFIDENT
        ):
            yield Moment("Complex reflection", "A complex reflection", (row,))
