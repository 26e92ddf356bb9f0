"""How far a whole session's scores, from text cut as the product cuts it, lie from the experts' own."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from mi_observer.observer_core.codes import Code
from mi_observer.observer_core.coding.coded import CodesUtterances, code_utterances, utterances_from_turns
from mi_observer.observer_core.dialogue import Turn, Utterance
from mi_observer.observer_core.scores.summary import Summary, summarise
from mi_observer.observer_core.scores.uncertainty import USUAL, Variation
from mi_observer.training.sessions import Session

_COUNTED: tuple[Code, ...] = ("RES", "REC", "QUO", "QUC", "CHANGE", "SUSTAIN")
_SCORED = ("reflection_to_question", "percent_open_questions", "percent_complex_reflections", "percent_change_talk")
_NEED_THE_KIND_OF_QUESTION = {"QUO", "QUC", "percent_open_questions"}

CodedSession = tuple[Session, list[Utterance]]


class Comparison(NamedTuple):
    name: str
    error: float
    width: float
    covered: bool


def coded_as_product(session: Session, coder: CodesUtterances) -> CodedSession:
    turns = [Turn(line.role, line.text) for line in session.lines]
    utterances = utterances_from_turns(turns, {"therapist": "therapist", "client": "client"})
    return session, list(code_utterances(utterances, coder))


def session_report(coded: Sequence[CodedSession], variation: Variation = USUAL) -> dict[str, Any]:
    comparisons = [each for session, utterances in coded for each in _compare(session, utterances, variation)]
    errors = {}
    for name in sorted({each.name for each in comparisons}):
        named = [each for each in comparisons if each.name == name]
        errors[name] = {
            "sessions": len(named),
            "median error": round(float(np.median([each.error for each in named])), 2),
            "median width of range": round(float(np.median([each.width for each in named])), 2),
            "percent covered": round(100 * float(np.mean([each.covered for each in named]))),
        }
    qualities = sorted({session.quality for session, _ in coded})
    return {
        "errors": errors,
        "by quality": {q: _pooled([lines for session, lines in coded if session.quality == q]) for q in qualities},
    }


def _as_experts_coded(session: Session) -> list[Utterance]:
    """One utterance for each behaviour that the experts saw in a turn."""
    seen = [(line, codes[0]) for line in session.lines for codes in line.behaviours]
    return [Utterance(n, line.role, line.role, line.text, 0, 0, code=code) for n, (line, code) in enumerate(seen)]


def _figures(summary: Summary) -> dict[str, tuple[float | None, tuple[float, float] | None]]:
    return {
        **{code: (summary.counts[code], summary.count_ranges[code]) for code in _COUNTED},
        **{name: (summary.scores[name].value, summary.scores[name].range) for name in _SCORED},
    }


def _compare(session: Session, utterances: Sequence[Utterance], variation: Variation) -> Iterator[Comparison]:
    experts = summarise(_as_experts_coded(session), timed=False)
    vague = any(("QUC", "QUO") in line.behaviours for line in session.lines)
    for rule, summary in summarise(utterances, timed=False, variation=variation).items():
        truths = _figures(experts[rule])
        for name, (value, ends) in _figures(summary).items():
            truth = truths[name][0]
            if value is not None and truth is not None and ends and not (vague and name in _NEED_THE_KIND_OF_QUESTION):
                low, high = ends
                yield Comparison(f"by {rule}: {name}", abs(value - truth), high - low, low <= truth <= high)


def _pooled(sessions: Sequence[Sequence[Utterance]]) -> dict[str, float | None]:
    lines = [line for session in sessions for line in session]
    summary = summarise(lines, timed=False)["utterance"]
    ratio = summary.scores["reflection_to_question"].value
    return {
        "sessions": len(sessions),
        "percent MIN": round(100 * summary.counts["MIN"] / max(sum(u.role == "therapist" for u in lines), 1), 1),
        "reflection_to_question": ratio and round(ratio, 2),
    }
