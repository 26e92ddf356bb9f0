"""The habits that a next step can be about: how each is recognised, and when it counts as mended."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mi_observer.observer_core.coaching.hearing import (
    AFFIRMS,
    ASKS,
    CLOSED,
    COMPLEX,
    CONFRONTS,
    FEWEST_WORDS,
    OPEN,
    PERSUADES,
    POSSIBLE,
    PUSHES,
    REFLECTS,
    SIMPLE,
    SUPPORTS,
    ClientAndReply,
    Hearing,
)
from mi_observer.observer_core.coaching.points import Example
from mi_observer.observer_core.scores.summary import Score

ENOUGH_TURNS = 5  # of the trainee's, before the absence of a habit means anything
# The share of the trainee's words that makes pushing a habit.
_PUSHES_MUCH, _PUSHES_PLAINLY, _PUSHES_IN_A_LECTURE = 0.15, 0.1, 0.06
_RUN = 3
_ENOUGH_REFLECTING = 0.75  # for each question; under the fair level, since the count is an estimate
_STILL_IN_THE_AIR = 3  # lines from the end of the client's turn
_PLAINLY_ASTRAY = 0.2  # of `follows`
_TOO_MUCH_TALK = 0.55
_ASIDE = 20  # words
_LONG_TURN = 40  # words
_LINES_OF_A_LONG_TURN = 4


class HabitSeen(NamedTuple):
    finding: str
    examples: Sequence[Example]  # there may be some where there is no pattern
    is_pattern: bool
    is_mended: bool  # never both; neither, if the codes do not say


def arguing(heard: Hearing) -> HabitSeen:
    rows = heard.clearest(CONFRONTS, 0.6)
    pattern = any(map(heard.is_persons, rows)) or (len(rows) >= 2 and _pushes_much(heard))
    return HabitSeen(
        "Here you argued with the client, or judged them.",
        [_as_said(heard, row) for row in rows],
        pattern,
        _never_pushes(heard),
    )


def persuading(heard: Hearing) -> HabitSeen:
    rows = heard.clearest(PUSHES)
    only_advice = all(heard.is_sure(row, PERSUADES, 0.5) for row in rows)
    how = "advice or warnings" if only_advice else "advice, warnings or argument"
    confirmed = sum(map(heard.is_persons, rows))
    return HabitSeen(
        f"Here you pushed for change with your own {how}.",
        [_as_said(heard, row) for row in rows],
        confirmed >= 2 or ((confirmed > 0 or len(rows) >= 2) and _pushes_much(heard)),
        _never_pushes(heard),
    )


def questions(heard: Hearing) -> HabitSeen:
    ratio = heard.scores["reflection_to_question"]
    run = max(_runs_of_questions(heard), key=len, default=[])
    turns = len({heard.turn_of[row] for row in run})
    pattern = (len(run) >= _RUN and _below(ratio, 1 / 3)) or (turns >= _RUN and _below(ratio, _ENOUGH_REFLECTING))
    by_turn = list({heard.turn_of[row]: row for row in run}.values()) if turns >= _RUN else run
    first = max(range(len(by_turn) - _RUN + 1), key=lambda p: _worth(heard, by_turn[p : p + _RUN]), default=0)
    return HabitSeen(
        "Here one question followed another, with no reflection between them.",
        [Example(tuple(by_turn[first : first + _RUN]))] * (len(run) >= _RUN),
        pattern,
        not pattern and _reflects_enough(heard),
    )


def reflecting(heard: Hearing) -> HabitSeen:
    ratio = heard.scores["reflection_to_question"]
    chances = [turn for turn in heard.turns if heard.words(*turn.said) >= 2 * FEWEST_WORDS]
    missed = [turn for turn in chances if not (heard.may_hold(turn, REFLECTS, SUPPORTS) or _was_asked(heard, turn))]
    missed.sort(key=lambda turn: -heard.words(*turn.said))
    # The last turn is often a goodbye.
    plain = [turn for turn in missed if turn != heard.turns[-1] and not _was_asked(heard, turn, _STILL_IN_THE_AIR)]
    lectures = not ratio.top and (heard.talk_share or 0) >= _TOO_MUCH_TALK  # plain, however few the chances were
    pattern = len(missed) >= (1 if lectures else _RUN) and 5 * ratio.top <= len(chances)
    return HabitSeen(
        "Here the client told you something, and you went on without reflecting it.",
        [Example(turn.own[:2], heard.with_client(turn.own[0]).client) for turn in plain or missed[:1]],
        pattern,
        not pattern and _reflects_enough(heard),
    )


def change_talk(heard: Hearing) -> HabitSeen:
    """Affirming it and asking for more are as good as reflecting it."""
    missed = [
        Example(turn.own[:2], turn.said[turn.said.index(row) :])
        for row, turn in heard.change_talk
        if row in turn.said[-_STILL_IN_THE_AIR:]
        and not (heard.may_hold(turn, REFLECTS, SUPPORTS, OPEN) or _was_asked(heard, turn, _STILL_IN_THE_AIR))
    ]
    met = sum(any(heard.is_sure(row, REFLECTS, 0.5) for row in turn.own) for _, turn in heard.change_talk)
    pattern = len(missed) >= 2 and 3 * len(missed) >= len(heard.change_talk)
    return HabitSeen(
        f"Here the client spoke for {heard.target or 'change'}, and you did not reflect it.",
        missed,
        pattern,
        not pattern and met >= 2 and 2 * met >= len(heard.change_talk),
    )


def following(heard: Hearing) -> HabitSeen:
    judged = [row for row in heard.clearest(REFLECTS, 0.5) if heard.lines[row].follows is not None]
    astray = [
        row
        for row in judged
        if heard.turn_of[row].said and not heard.follows(row) and (heard.lines[row].follows or 0) < _PLAINLY_ASTRAY
    ]
    return HabitSeen(
        "This is worded as a reflection, but says something that the client did not seem to mean.",
        [heard.with_client(row) for row in astray],
        len(astray) >= 2 and 3 * len(astray) >= len(judged),
        len(judged) >= _RUN and 5 * sum(not heard.follows(row) for row in judged) <= len(judged),
    )


def deepen(heard: Hearing) -> HabitSeen:
    share = heard.scores["percent_complex_reflections"]
    turns = {turn.own[0]: turn for turn in heard.turns if turn.said}
    rows = [row for row in heard.clearest(SIMPLE, 0.6, turns) if heard.follows(row)]
    rows = [row for row in rows if not any(heard.is_sure(other, COMPLEX, 0) for other in turns[row].own)]
    rows.sort(key=lambda row: (heard.words(row) < FEWEST_WORDS, heard.echo(row)[1] - 2 * heard.echo(row)[0]))
    return HabitSeen(
        "This reflection gives back what the client said, and adds little.",
        [heard.with_client(row) for row in rows],
        len(rows) >= 2 and share.rest >= _RUN and _below(share, 40),
        _reaches(share, 40) and len(heard.clearest(COMPLEX, 0.5)) >= 2,
    )


def talk_share(heard: Hearing) -> HabitSeen:
    long = [turn for turn in heard.turns if heard.words(*turn.own) >= _LONG_TURN]
    long.sort(key=lambda turn: -heard.words(*turn.own))
    share = heard.talk_share or 0
    return HabitSeen(
        "You talked more than the client did. This is how one of your longest turns began.",
        [Example(turn.own[:_LINES_OF_A_LONG_TURN]) for turn in long[:2] if share > 0.5],
        bool(long) and share >= _TOO_MUCH_TALK,
        len(heard.turns) >= ENOUGH_TURNS and share <= 0.5,
    )


def closed_questions(heard: Hearing) -> HabitSeen:
    share = heard.scores.get("percent_open_questions")
    closed, opened = ([r for r in heard.clearest(kind) if heard.is_sure(r, ASKS)] for kind in (CLOSED, OPEN))
    mostly_closed = _below(share, 50) if share else len(closed) > len(opened)
    return HabitSeen(
        "This question can be answered with a yes, a no, a number or a fact.",
        [Example((row,)) for row in closed],
        len(closed) >= _RUN and mostly_closed,
        len(opened) >= 2 and not mostly_closed,
    )


def affirm(heard: Hearing) -> HabitSeen:
    """Coders often take an affirmation for a reflection, so only a reply that can be neither lacks one."""
    unmet = [(row, turn) for row, turn in heard.change_talk if not heard.may_hold(turn, SUPPORTS, REFLECTS)]
    given = [row for row in heard.clearest(SUPPORTS, 0.5) if heard.words(row) >= FEWEST_WORDS]
    return HabitSeen(
        f"Here the client spoke for {heard.target or 'change'}, and you did not name the strength in that.",
        [Example(turn.own[:2], (row,)) for row, turn in unmet],
        len(unmet) >= 2 and not given,
        len(given) >= 2 or bool(given and heard.clearest(AFFIRMS)),
    )


def _pushes_much(heard: Hearing) -> bool:
    """One piece of advice in an hour of listening is no habit. In a lecture, less is enough to show one."""
    pushed = sum(heard.words(row) * heard.chance(row, PUSHES) for row in heard.clearest(PUSHES, 0.5))
    ratio = heard.scores["reflection_to_question"]
    lectures = (heard.talk_share or 0) > 0.6 and 2 * ratio.top <= ratio.rest
    plainly = len(heard.clearest(PUSHES, 0.9)) >= 2
    share = _PUSHES_IN_A_LECTURE if lectures else _PUSHES_PLAINLY if plainly else _PUSHES_MUCH
    return pushed >= share * heard.words(*heard.own)


def _as_said(heard: Hearing, row: int) -> Example:
    """Deep in a turn, a line no longer answers the client."""
    return heard.with_client(row) if row in heard.turn_of[row].own[:2] else Example((row,))


def _never_pushes(heard: Hearing) -> bool:
    return len(heard.turns) >= ENOUGH_TURNS and not heard.clearest(PUSHES, 0.5)


def _reflects_enough(heard: Hearing) -> bool:
    ratio = heard.scores["reflection_to_question"]
    return ratio.top >= _ENOUGH_REFLECTING * ratio.rest and sum(map(heard.follows, heard.clearest(REFLECTS))) >= 2


def _runs_of_questions(heard: Hearing) -> Iterator[list[int]]:
    """A reflection ends a run, and so does much talk of another kind."""
    run: list[int] = []
    between = 0
    for turn in heard.turns:
        for row in turn.own:
            asks = heard.is_sure(row, ASKS) and (heard.is_persons(row) or heard.chance(row, REFLECTS) < POSSIBLE)
            between = 0 if asks else between + heard.words(row) * (not heard.is_sure(row, ASKS, 0))
            reflects = not asks and heard.may_hold(ClientAndReply((), (row,)), REFLECTS)
            if reflects or between > _ASIDE or (row == turn.own[0] and not turn.said):
                yield run
                run = []
            run += [row] * asks
    yield run


def _worth(heard: Hearing, rows: Sequence[int]) -> float:
    """Closed questions make the point best."""
    return sum(heard.chance(row, ASKS) + heard.chance(row, CLOSED) for row in rows)


def _was_asked(heard: Hearing, turn: ClientAndReply, lines_back: int = 1) -> bool:
    """To answer the client's question is no failure to listen."""
    return any(heard.lines[row].text.endswith("?") for row in turn.said[-lines_back:])


def _below(score: Score, level: float) -> bool:
    return score.value is not None and score.value < level


def _reaches(score: Score, level: float) -> bool:
    return score.value is not None and score.value >= level
