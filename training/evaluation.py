"""The standard scores: F1 against people's labels, each row coded whole with its history."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mi_observer.observer_core.codes import CLIENT_CODES, CODES, Code, Role
from mi_observer.observer_core.coding.encoding import HISTORY, Context
from mi_observer.observer_core.coding.outputs import Coding
from mi_observer.training.sessions import CorpusLine, CorpusSession

# name: (corpus, role, the codes averaged over)
STANDARD_SCORES: dict[str, tuple[str, Role, tuple[Code, ...]]] = {
    "AnnoMI therapist": ("annomi", "therapist", ("GI", "RES", "REC", "QUC", "QUO")),
    "AnnoMI client": ("annomi", "client", CLIENT_CODES),
    "MISC therapist": ("automisc", "therapist", ("FA", "RES", "REC", "QUC", "QUO", "MIA", "MIN")),
    "MISC client": ("automisc", "client", CLIENT_CODES),
    "Forum MIN": ("forum", "therapist", ("MIN",)),
    "Own therapist": ("own", "therapist", ()),  # a clinic's table, over whichever codes it uses
    "Own client": ("own", "client", ()),
}


@dataclass(frozen=True)
class StandardRow:
    session: CorpusSession
    line: CorpusLine
    context: Context

    @property
    def truth(self) -> Code:
        return self.line.codes[0]


def standard_rows(
    sessions: Sequence[CorpusSession], split: str, rewrite: Callable[[str], str] = str
) -> list[StandardRow]:
    rows = []
    for session in sessions:
        if session.split == split:
            said = [(line.role, rewrite(line.text)) for line in session.lines]
            rows += [
                StandardRow(session, line, said[max(index - HISTORY, 0) : index + 1])
                for index, line in enumerate(session.lines)
                if line.standard
            ]
    return rows


def score_groups(rows: Sequence[StandardRow]) -> Iterator[tuple[str, list[int], list[Code]]]:
    """Each standard score that has rows: its name, its rows' indices, and the codes that it averages."""
    for name, (corpus, role, codes) in STANDARD_SCORES.items():
        if chosen := [i for i, row in enumerate(rows) if (row.session.corpus, row.line.role) == (corpus, role)]:
            present = {rows[index].truth for index in chosen}
            yield name, chosen, [code for code in codes or CODES if code in present]


def report(rows: Sequence[StandardRow], codings: Sequence[Coding]) -> dict[str, Any]:
    scores = {
        name: _score([rows[index] for index in chosen], [codings[index] for index in chosen], codes)
        for name, chosen, codes in score_groups(rows)
    }
    kinds = [
        coding.substantive == row.line.substantive
        for row, coding in zip(rows, codings, strict=True)
        if coding.substantive is not None and row.line.substantive is not None
    ]
    return {
        "scores": scores,
        "all rows": _confidence(rows, codings),
        "substantive or procedural": {"rows": len(kinds), "percent right": _percent(kinds)},
    }


def f1_by_code(confusion: NDArray[np.float64], codes: Sequence[Code]) -> NDArray[np.float64]:
    """(..., truth, guess) → (..., codes), in percent."""
    hits = np.diagonal(confusion, axis1=-2, axis2=-1)
    f1: NDArray[np.float64] = 200 * hits / np.maximum(confusion.sum(-1) + confusion.sum(-2), 1)
    return f1[..., [CODES.index(code) for code in codes]]


def resampled_sums(by_session: NDArray[np.float64]) -> NDArray[np.float64]:
    """(sessions, ...) → (draws, ...). The draws are always the same, so two results on one set of sessions pair up."""
    count = len(by_session)
    return np.tensordot(np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), 2000), by_session, 1)


def mean_with_interval(values: NDArray[np.float64], sessions: Sequence[str]) -> dict[str, float]:
    _, index = np.unique(sessions, return_inverse=True)
    sums = resampled_sums(np.stack([np.bincount(index, values), np.bincount(index)], -1))
    low, high = np.percentile(sums[:, 0] / sums[:, 1], [2.5, 97.5])
    return {"mean": round(float(values.mean()), 4), "low": round(float(low), 4), "high": round(float(high), 4)}


def calibration_error(confidence: Sequence[float], right: Sequence[bool]) -> float:
    """Expected calibration error of the chosen code, over ten equal-width bins."""
    bins = np.minimum(np.multiply(confidence, 10).astype(int), 9)
    return float(np.abs(np.bincount(bins, np.subtract(confidence, right))).sum() / len(right))


def _score(rows: Sequence[StandardRow], codings: Sequence[Coding], codes: Sequence[Code]) -> dict[str, Any]:
    sessions = {name: index for index, name in enumerate(dict.fromkeys(row.session.id for row in rows))}
    confusions = np.zeros((len(sessions), len(CODES), len(CODES)))
    for row, coding in zip(rows, codings, strict=True):
        confusions[sessions[row.session.id], CODES.index(row.truth), CODES.index(coding.code)] += 1
    total = confusions.sum(0)
    measured, resampled = f1_by_code(total, codes), f1_by_code(resampled_sums(confusions), codes)
    return {
        "sessions": len(sessions),
        "macro": _with_interval(measured.mean(), resampled.mean(-1)),
        "codes": {code: _with_interval(measured[i], resampled[:, i]) for i, code in enumerate(codes)},
        "confusion": {
            truth: {guess: int(count) for guess, count in zip(CODES, counts, strict=True) if count}
            for truth, counts in zip(CODES, total, strict=True)
            if counts.any()
        },
        **_confidence(rows, codings),
    }


def _confidence(rows: Sequence[StandardRow], codings: Sequence[Coding]) -> dict[str, Any]:
    judged = [(coding, coding.code == row.truth) for row, coding in zip(rows, codings, strict=True)]
    confidence = [coding.probabilities[coding.code] for coding in codings]
    return {
        "rows": len(rows),
        "percent right": _percent([right for _, right in judged]),
        "calibration error": round(calibration_error(confidence, [right for _, right in judged]), 3),
        "percent unsure": _percent([coding.unsure for coding in codings]),
        "percent right when sure": _percent([right for coding, right in judged if not coding.unsure]),
        "percent right when unsure": _percent([right for coding, right in judged if coding.unsure]),
        "percent right of likely MIN": _percent([right for c, right in judged if c.code == "MIN" and not c.unsure]),
    }


def _with_interval(value: float, resampled: NDArray[np.float64]) -> dict[str, float]:
    low, high = np.percentile(resampled, [2.5, 97.5])
    return {"f1": round(float(value), 1), "low": round(float(low), 1), "high": round(float(high), 1)}


def _percent(flags: Sequence[bool]) -> float | None:
    return round(100 * sum(flags) / len(flags), 1) if flags else None
