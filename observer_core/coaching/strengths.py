"""What a trainee did well, the most telling first. Nothing is praised from a turn that may push the client."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from mi_observer.observer_core.coaching.hearing import (
    AFFIRMS,
    ASKS,
    COMPLEX,
    EMPHASISES,
    FEWEST_WORDS,
    OPEN,
    POSSIBLE,
    PUSHES,
    REFLECTS,
    SEEKS,
    SIMPLE,
    SUPPORTS,
    Hearing,
    Kind,
)
from mi_observer.observer_core.coaching.points import CoachingPoint, Example
from mi_observer.observer_core.coaching.reasons import stems

_PROCEDURAL = Kind(("procedural",))
_FULL_ANSWER = 25  # words
_PRAISE_FROM = 0.8
_SUSPECT_FROM = 0.1  # the chance that a line pushes, in a session with that habit


class Strength(NamedTuple):
    family: str  # a report takes two of one only if there is no other
    title: str
    finding: str
    clashes_with: tuple[str, ...] = ()  # steps that would seem to say the opposite


STRENGTHS = {
    "caught": Strength(
        "reflects", "You caught change talk", "The client spoke for change, and you reflected it.", ("change_talk",)
    ),
    "complex": Strength("reflects", "You reflected more than was said", "You added a feeling or a meaning."),
    "reflected": Strength("reflects", "You showed that you were listening", "You said back what you heard."),
    "affirmed": Strength("supports", "You affirmed the client", "You named a strength or an effort."),
    "autonomy": Strength("supports", "You left the choice with the client", "You said that the decision is theirs."),
    "sought": Strength("supports", "You worked as a partner", "You asked for their permission, or their view."),
    "open": Strength("asks", "You asked an open question", "It leaves the client room to tell it their way."),
    "supported": Strength("supports", "You were on the client's side", "You offered praise, support or a choice."),
    "room": Strength(
        "room", "You let the client talk", "After this they spoke at length, and you listened.", ("talk_share",)
    ),
    "asked": Strength(
        "asks",
        "You turned to the client",
        "You asked them something, and waited for the answer.",
        ("questions", "closed_questions"),
    ),
    "opened": Strength("opens", "You made a proper start", "You greeted the client, or said what the talk was for."),
}


def strengths(heard: Hearing, *, pushes: bool, step: str) -> Iterator[CoachingPoint]:
    """`pushes`: the session has a habit of arguing or persuading."""
    for key, examples in _examples(heard, pushes).items():
        if step not in STRENGTHS[key].clashes_with:
            yield CoachingPoint(key, STRENGTHS[key].title, STRENGTHS[key].finding, tuple(examples))


def _examples(heard: Hearing, pushes: bool) -> dict[str, Iterable[Example]]:
    bar = _SUSPECT_FROM if pushes else POSSIBLE
    clean = [row for turn in heard.turns if not heard.may_hold(turn, PUSHES, bar=bar) for row in turn.own]

    def lines(kind: Kind, bar: float = _PRAISE_FROM) -> list[int]:
        return [row for row in heard.clearest(kind, bar, clean) if heard.words(row) >= FEWEST_WORDS]

    def alone(rows: Iterable[int]) -> list[Example]:
        return [Example((row,)) for row in rows]

    reflections = _reflections(heard, lines(REFLECTS), pushes)
    questions = [row for row in lines(ASKS) if row == heard.turn_of[row].own[-1]]
    answers = {turn.own[-1]: heard.words(*after.said) for turn, after in pairwise(heard.turns)}
    inviting = sorted({*questions, *reflections}, key=lambda row: (-answers.get(row, 0), row))
    caught = {
        turn.own[0]: Example(turn.own[:1], (said,))
        for said, turn in heard.change_talk
        if stems(heard.lines[said].text) & stems(heard.lines[turn.own[0]].text) or said == turn.said[-1]
    }
    return {
        "caught": [caught[row] for row in reflections if row in caught],
        "complex": [heard.with_client(row) for row in reflections if heard.is_sure(row, COMPLEX)],
        "reflected": map(heard.with_client, reflections),
        "affirmed": alone(lines(AFFIRMS, 0.7)),
        "autonomy": alone(lines(EMPHASISES, 0.7)),
        "sought": alone(lines(SEEKS, 0.7)),
        "open": alone(row for row in lines(OPEN) if heard.is_sure(row, ASKS)),
        "supported": alone(lines(SUPPORTS)),
        "room": alone(row for row in inviting if answers.get(row, 0) >= _FULL_ANSWER),
        "asked": alone(row for row in questions if answers.get(row)),
        "opened": alone(row for row in lines(_PROCEDURAL) if row in heard.own[:3]),
    }


def _reflections(heard: Hearing, rows: Iterable[int], pushes: bool) -> list[int]:
    """Those that a reader can check against the client's words come first."""

    def can_be_trusted(row: int) -> bool:
        """Without `follows`, a coder takes blame in the wording of a reflection for a complex one."""
        checked = heard.is_persons(row) or heard.lines[row].follows is not None
        checked |= heard.is_sure(row, SIMPLE, _PRAISE_FROM) and heard.echo(row)[0] > 0
        answers = heard.words(*heard.with_client(row).client) >= FEWEST_WORDS
        answers &= row == heard.turn_of[row].own[0] or heard.echo(row)[0] > 1  # a summary draws on earlier turns
        return answers and heard.follows(row) and (checked or not pushes)

    def plainness(row: int) -> tuple[bool, bool, int]:
        line, shared = heard.lines[row], heard.echo(row)[0]
        return heard.is_persons(row), not line.text.endswith("?"), min(shared, 2)

    return sorted(filter(can_be_trusted, rows), key=plainness, reverse=True)
