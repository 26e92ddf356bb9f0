"""The cases that differ in one thing: the client's turn, or the reply's intent."""

import random
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from sklearn.metrics import roc_auc_score

from mi_observer.observer_core.coding.outputs import Coding
from mi_observer.observer_core.schemes.misc import REFLECTIONS
from mi_observer.observer_core.scores.following import does_not_follow
from mi_observer.training.benchmark.reading import Reader, percent
from mi_observer.training.sessions import CorpusLine, CorpusSession, said

_FEWEST_WORDS = 6  # of a client's turn, for there to be something to reflect


def contrast_report(sessions: Sequence[CorpusSession], reader: Reader) -> dict[str, Any]:
    def last(session: CorpusSession) -> Coding:
        return reader.codings(tuple(said(session.lines)), session.target)[-1]

    def as_reflections(chosen: Sequence[CorpusSession]) -> dict[str, float | None]:
        return {"lines": len(chosen), "percent": percent(last(each).code in REFLECTIONS for each in chosen)}

    checks, pair, annomi = ([s for s in sessions if s.corpus == name] for name in ("made_up_checks", "pair", "annomi"))
    ends = [(session, session.lines[-1]) for session in checks if session.contrast]
    true, missed = ([s for s, end in ends if end.is_reflection and end.follows is kind] for kind in (None, False))
    return {
        "coded as reflections": {
            "made-up true ones": as_reflections(true),
            "made-up hostile lines": as_reflections([s for s, end in ends if ("miti", "CONFRONT") in end.refined]),
            "made-up advice": as_reflections([s for s, end in ends if ("miti", "PERSUADE") in end.refined]),
            "PAIR's reflections": as_reflections([s for s in pair if s.lines[-1].is_reflection]),
            "PAIR's other replies": as_reflections([s for s in pair if not s.lines[-1].is_reflection]),
        },
        "percent of the experts' reflections marked as not following": percent(
            does_not_follow(ours)
            for session in annomi
            for theirs, ours in zip(session.lines, reader.rows(session), strict=True)
            if theirs.is_reflection and ours.code in REFLECTIONS
        ),
        "AUC of follows": {
            "AnnoMI, right against wrong turn": _right_against_wrong(annomi, reader),
            "PAIR, right against wrong turn": _right_against_wrong(pair, reader),
            "made-up, true against mistaken": _auc(list(map(last, true)), list(map(last, missed))),
        },
    }


def _right_against_wrong(sessions: Sequence[CorpusSession], reader: Reader) -> float | None:
    """Each reflection after its own client's turn, and after one drawn from all the others."""
    exchanges = [
        (turn.text, reply)
        for session in sessions
        for turn, reply in pairwise(session.lines)
        if turn.role == "client" and len(turn.text.split()) >= _FEWEST_WORDS and reply.is_reflection
    ]
    turns, chance = sorted({turn for turn, _ in exchanges}), random.Random(0)

    def after(turn: str, reply: CorpusLine) -> Coding:
        return reader.codings((("client", turn), ("therapist", reply.text)))[-1]

    if len(turns) < 2:
        return None
    wrong = [after(chance.choice([other for other in turns if other != turn]), reply) for turn, reply in exchanges]
    return _auc([after(*exchange) for exchange in exchanges], wrong)


def _auc(right: Sequence[Coding], wrong: Sequence[Coding]) -> float | None:
    """For a coder with no `follows`, the probability of a reflection stands in."""
    values = [
        sum(each.probabilities.get(code, 0) for code in REFLECTIONS) if each.follows is None else each.follows
        for each in (*right, *wrong)
    ]
    return round(float(roc_auc_score([1] * len(right) + [0] * len(wrong), values)), 2) if right and wrong else None
