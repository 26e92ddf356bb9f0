"""Whole sessions against AnnoMI's experts. They labelled turns, so the coder's figures are those by volley."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes import MISC, MITI
from mi_observer.observer_core.scores.ratings import estimated_ratings
from mi_observer.observer_core.scores.summary import Score, Summary, summarise
from mi_observer.training.benchmark.reading import as_share, icc, mean, percent
from mi_observer.training.sessions import CorpusSession

SessionAndCodes = tuple[CorpusSession, list[Utterance]]
# For each score, what the experts counted on its two sides.
_SIDES = {
    "reflection_to_question": ("reflection", "question"),
    "percent_complex_reflections": ("complex", "simple"),
    "percent_open_questions": ("open", "closed"),
    "percent_change_talk": ("change", "sustain"),
}
_FEWEST = 5  # behaviours that the experts saw, for a session to count for a score


def against_experts(judged: Sequence[SessionAndCodes]) -> dict[str, Any]:
    summaries = [(session, summarise(lines, timed=False)["volley"]) for session, lines in judged]
    parts = {"all": ("high", "low"), "good": ("high",), "poor": ("low",)}
    return {name: _part([each for each in summaries if each[0].quality in kinds]) for name, kinds in parts.items()}


def ratings_against(judged: Sequence[SessionAndCodes], rater: str) -> dict[str, Any]:
    """`rater` is a session's field of ratings. Empty for a coder that estimates none."""
    estimates = [(getattr(session, rater), estimated_ratings(MITI, lines)) for session, lines in judged]
    report: dict[str, Any] = {}
    for name in MITI.ratings:
        pairs = [(given[name], ours[name]) for given, ours in estimates if name in given and name in ours]
        if len({rating for rating, _ in pairs}) > 1 and len({ours.value for _, ours in pairs}) > 1:
            report[name] = {
                "sessions": len(pairs),
                "r": round(float(np.corrcoef([(rating, ours.value) for rating, ours in pairs], rowvar=False)[0, 1]), 2),
                "error": mean((abs(ours.value - rating) for rating, ours in pairs), 2),
                "percent covered": percent(ours.range[0] <= rating <= ours.range[1] for rating, ours in pairs),
            }
    return report and report | {"mean r": mean((each["r"] for each in report.values()), 2)}


def _part(summaries: Sequence[tuple[CorpusSession, Summary]]) -> dict[str, Any]:
    report: dict[str, Any] = {"sessions": len(summaries)}
    formula = MISC.formulas["reflection_to_question"]
    for kind, codes in {"reflection": formula.top, "question": formula.rest}.items():
        theirs = float(sum(np.mean([each.get(kind, 0) for each in session.expert_counts]) for session, _ in summaries))
        ours = sum(summary.counts[code] for _, summary in summaries for code in codes)
        report[f"{kind}s"] = {
            "experts": round(theirs),
            "coder": ours,
            "ratio": round(ours / theirs, 2) if theirs else None,
        }
    for name, sides in _SIDES.items():
        shares = [(_experts_share(session, *sides), summary.scores[name]) for session, summary in summaries]
        report[name] = _agreement([(share, score) for share, score in shares if share is not None])
    return report


def _experts_share(session: CorpusSession, top: str, rest: str) -> float | None:
    counts = [(each.get(top, 0), each.get(top, 0) + each.get(rest, 0)) for each in session.expert_counts]
    counts = [(part, whole) for part, whole in counts if whole]
    if not counts or np.mean([whole for _, whole in counts]) < _FEWEST:
        return None
    return float(np.mean([100 * part / whole for part, whole in counts]))


def _agreement(pairs: Sequence[tuple[float, Score]]) -> dict[str, float | None]:
    ranges = [[as_share(score, end) for end in score.range] if score.range else [0, 100] for _, score in pairs]
    return {
        "sessions": len(pairs),
        "icc": icc([(theirs, as_share(score)) for theirs, score in pairs]),
        "error": mean(abs(as_share(score) - theirs) for theirs, score in pairs),
        "bias": mean(as_share(score) - theirs for theirs, score in pairs),
        "median width": round(float(np.median([high - low for low, high in ranges]))) if pairs else None,
        "percent covered": percent(
            a - 0.05 <= theirs <= b + 0.05 for (theirs, _), (a, b) in zip(pairs, ranges, strict=True)
        ),
    }
