"""An analysis as the JSON document that docs/formats.md describes."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from mi_observer.observer_core.coding.opinions import Evidence, Forecast
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Utterance
from mi_observer.observer_core.schemes import REFINEMENTS
from mi_observer.observer_core.schemes.misc import REFLECTIONS
from mi_observer.observer_core.schemes.scheme import Refinement
from mi_observer.observer_core.scores.ratings import estimated_ratings
from mi_observer.observer_core.scores.summary import Summary, summarise

FORMAT = 1


def to_document(analysis: Analysis) -> dict[str, Any]:
    summaries = summarise(analysis.utterances, timed=analysis.timed)
    return {
        "format": FORMAT,
        "duration": None if analysis.duration is None else seconds(analysis.duration),
        "models": dict(analysis.models),
        "scheme": analysis.scheme,
        "target": {"text": analysis.target, "proposed": analysis.target_proposed} if analysis.target else None,
        "warnings": list(analysis.warnings),
        "not_understood": [{"start": seconds(gap.start), "end": seconds(gap.end)} for gap in analysis.not_understood],
        "utterances": [_utterance(utterance, analysis.timed) for utterance in analysis.utterances],
        "summary": {
            **_summary(summaries["utterance"]),
            "by_volley": _summary(summaries["volley"]),
            **{scheme.name: _refined_summary(scheme, analysis) for scheme in REFINEMENTS},
        },
    }


def with_opinions(
    document: dict[str, Any], forecasts: Sequence[Forecast], evidence: Sequence[Sequence[Evidence]]
) -> dict[str, Any]:
    """Each has an entry for every utterance, or is empty."""
    for entry, forecast in zip(document["utterances"], forecasts, strict=False):
        entry["forecast"] = {code: round(chance, 5) for code, chance in forecast.items()}
    for entry, words in zip(document["utterances"], evidence, strict=False):
        entry["evidence"] = [asdict(word) | {"weight": float(f"{word.weight:.4g}")} for word in words]
    return document


def seconds(samples: int) -> float:
    return round(samples / SAMPLE_RATE, 3)


def _utterance(utterance: Utterance, timed: bool) -> dict[str, Any]:
    return {
        "start": seconds(utterance.start) if timed else None,
        "end": seconds(utterance.end) if timed else None,
        "text": utterance.text,
        "role": utterance.role,
        "code": utterance.code,
        "probabilities": {code: round(probability, 5) for code, probability in utterance.probabilities.items()},
        "substantive": utterance.substantive,
        "unsure": utterance.unsure,
        **{scheme.name: _refined_code(scheme, utterance) for scheme in REFINEMENTS},
        "follows": round(utterance.follows, 3)
        if utterance.follows is not None and utterance.code in REFLECTIONS
        else None,
    }


def _refined_code(scheme: Refinement, utterance: Utterance) -> str | None:
    behaviour = scheme.behaviour_of(utterance) if scheme.can_score([utterance]) else None
    return behaviour.code if behaviour else None


def _refined_summary(scheme: Refinement, analysis: Analysis) -> dict[str, Any] | None:
    if not scheme.can_score(analysis.utterances):
        return None
    summary = summarise(analysis.utterances, timed=analysis.timed, scheme=scheme)[scheme.rules[0]]
    estimates = estimated_ratings(scheme, analysis.utterances)
    ratings = {title.lower().replace(" ", "_"): estimates.get(name) for name, title in scheme.ratings.items()}
    return _summary(summary) | {
        "estimated_globals": {name: each and round(each.value, 1) for name, each in ratings.items()},
        "estimated_globals_basis": {
            name: {
                "range": [round(end, 1) for end in each.range],
                "raised_by": [*each.raised_by],
                "lowered_by": [*each.lowered_by],
            }
            for name, each in ratings.items()
            if each
        },
    }


def _summary(summary: Summary) -> dict[str, Any]:
    return {
        "counting_rule": summary.rule,
        "counts": summary.counts,
        "estimated_counts": summary.estimated_counts,
        **{name: score.value for name, score in summary.scores.items()},
        "therapist_talk_share": summary.therapist_talk_share,
        "ranges": {
            "counts": {code: list(ends) for code, ends in summary.count_ranges.items()},
            **{name: score.range and list(score.range) for name, score in summary.scores.items()},
        },
    }
