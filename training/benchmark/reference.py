"""MITI counts against sessions that a language model labelled without seeing the coder's or people's labels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.scores.summary import summarise
from mi_observer.training.benchmark.reading import icc, uncoded
from mi_observer.training.sessions import CorpusSession, said


def as_labelled(session: CorpusSession) -> list[Utterance]:
    return [
        replace(
            utterance,
            code=next(iter(line.codes), None),
            substantive=line.substantive,
            by_scheme={scheme: {key: 1.0} for scheme, key in line.refined},
        )
        for utterance, line in zip(uncoded(said(session.lines)), session.lines, strict=True)
    ]


def against_reference(judged: Sequence[tuple[CorpusSession, list[Utterance]]]) -> dict[str, Any]:
    """Empty for a coder that gives no MITI codes."""
    pairs = [(_counts(as_labelled(session)), _counts(lines)) for session, lines in judged if MITI.can_score(lines)]
    return {
        name: {
            "sessions": len(pairs),
            "icc": icc([(theirs[name], ours[name]) for theirs, ours in pairs]),
            "reference": sum(theirs[name] for theirs, _ in pairs),
            "counted": sum(ours[name] for _, ours in pairs),
        }
        for name in (pairs[0][0] if pairs else ())
    }


def _counts(lines: Sequence[Utterance]) -> dict[str, int]:
    summary = summarise(lines, timed=False, scheme=MITI)["volley"]
    return summary.counts | {name: score.top for name, score in summary.scores.items() if score.formula.form == "total"}
