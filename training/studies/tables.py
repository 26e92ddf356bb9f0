"""A study's table and plot, from its runs' own records. Intervals are 95%, from a bootstrap over sessions."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from mi_observer.observer_core.codes import CLIENT_CODES, CODES, ROLE_CODES, THERAPIST_CODES
from mi_observer.observer_core.coding.folder import HeadTask
from mi_observer.training.evaluation import STANDARD_SCORES, f1_by_code, resampled_sums
from mi_observer.training.studies.grids import StudyEntry, Trial

_NOTE = (
    "Intervals are 95%, from a bootstrap over sessions. They leave out the luck of the seed, and make no allowance for "
    "the number of comparisons. The papers' corpora are private and differ from ours."
)


class StudyScore(NamedTuple):
    value: float
    draws: NDArray[np.float64]
    paper: float | None

    @property
    def ends(self) -> tuple[float, float]:
        low, high = np.percentile(self.draws, [2.5, 97.5])
        return float(low), float(high)


class Result(NamedTuple):
    entry: StudyEntry
    scores: dict[str, StudyScore]  # empty until every trial has its record
    note: str = ""


def write_study(
    name: str, entries: Sequence[StudyEntry], record: Callable[[Trial], dict[str, Any] | None], stem: Path
) -> str:
    results = [_result(entry, [record(trial) for trial in entry.trials]) for entry in entries]
    parts = [f"# Study: {name}", _NOTE]
    for table, rows in groupby(results, lambda result: result.entry.table):
        parts += [f"## {table}", *_tables(list(rows))]
    text = "\n\n".join(parts) + "\n"
    stem.parent.mkdir(parents=True, exist_ok=True)
    stem.with_suffix(".md").write_text(text, encoding="utf-8")
    if measured := [result for result in results if result.scores]:
        _plot(name, measured).savefig(stem.with_suffix(".png"), dpi=120)
    return text


def scores_of(judged: Sequence[Sequence[str]], paper: tuple[float, ...]) -> dict[str, StudyScore]:
    """`judged` is (session, truth, guess). The measure is the paper's: accuracy, or macro-F1 for each role."""
    if len(paper) == 1:
        confusions = _confusions(judged)
        total, draws = confusions.sum(0), resampled_sums(confusions)
        resampled = 100 * np.trace(draws, axis1=1, axis2=2) / draws.sum((1, 2))
        return {"Accuracy": StudyScore(100 * np.trace(total) / total.sum(), resampled, paper[0])}
    scores = {}
    for name, (corpus, role, averaged) in STANDARD_SCORES.items():
        if rows := [row for row in judged if row[0].startswith(f"{corpus}:") and row[1] in ROLE_CODES[role]]:
            confusions = _confusions(rows)
            if codes := [code for code in averaged or CODES if confusions[:, CODES.index(code)].any()]:
                value, draws = f1_by_code(confusions.sum(0), codes), f1_by_code(resampled_sums(confusions), codes)
                scores[name] = StudyScore(float(value.mean()), draws.mean(-1), paper[role == "therapist"])
    return scores


def _confusions(judged: Sequence[Sequence[str]]) -> NDArray[np.float64]:
    sessions, truths, guesses = zip(*judged, strict=True)
    names, index = np.unique(sessions, return_inverse=True)
    confusions = np.zeros((len(names), len(CODES), len(CODES)))
    for session, truth, guess in zip(index, truths, guesses, strict=True):
        confusions[session, CODES.index(truth), CODES.index(guess)] += 1
    return confusions


def _result(entry: StudyEntry, records: Sequence[dict[str, Any] | None]) -> Result:
    found = [record for record in records if record]
    if len(found) < len(records):
        return Result(entry, {})
    judged = [row for record in found for row in record["session, truth, guess"]]
    where = found[0]["split"] if found[0]["fold"] is None else "the five folds"
    note = f"On {where}: {len(judged):,} lines in {len({row[0] for row in judged})} sessions."
    measure = _floor(judged, entry.trials[0][-1].coder.task) if len(entry.paper) == 1 else "Macro-F1."
    return Result(entry, scores_of(judged, entry.paper), f"{note} {measure}")


def _floor(judged: Sequence[Sequence[str]], task: HeadTask) -> str:
    """Categorising knows who spoke, and forecasting does not."""
    counts = Counter(truth for _, truth, _ in judged)
    groups, whose = ([CODES], "the") if task == "forecast" else ([THERAPIST_CODES, CLIENT_CODES], "each role's")
    right = sum(max(counts[code] for code in codes) for codes in groups)
    return f"Always giving {whose} commonest code scores {100 * right / len(judged):.1f}."


def _tables(results: Sequence[Result]) -> list[str]:
    first = results[0]
    if not (any_measured := next((result for result in results if result.scores), None)):
        return ["Not run yet."]
    measures, paper = list(any_measured.scores), "Paper" if len(first.entry.paper) == 1 else "Paper: client / therapist"
    figures, changes = [["", *measures, paper]], [[f"Against {first.entry.name}", *measures, paper]]
    for result in results:
        cells = [_figure(result.scores[name]) if result.scores else "not run yet" for name in measures]
        figures.append([result.entry.name, *cells, " / ".join(f"{each:.1f}" for each in result.entry.paper)])
        if result is not first and result.scores and first.scores:
            theirs = " / ".join(f"{a - b:+.1f}" for a, b in zip(result.entry.paper, first.entry.paper, strict=True))
            changes.append([result.entry.name, *(_change(result.scores[m], first.scores[m]) for m in measures), theirs])
    return [any_measured.note, *(_markdown(table) for table in (figures, changes) if len(table) > 1)]


def _figure(score: StudyScore) -> str:
    return "{:.1f} ({:.1f} to {:.1f})".format(score.value, *score.ends)


def _change(score: StudyScore, reference: StudyScore) -> str:
    change = StudyScore(score.value - reference.value, score.draws - reference.draws, None)
    low, high = change.ends
    verdict = "better" if low > 0 else "worse" if high < 0 else "unclear"
    return f"{change.value:+.1f} ({low:+.1f} to {high:+.1f}), {verdict}"


def _markdown(rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])


def _plot(name: str, results: Sequence[Result]) -> Figure:
    measures, several = list(results[0].scores), len({result.entry.table for result in results}) > 1
    labels = [f"{each.entry.table}: {each.entry.name}" if several else each.entry.name for each in results]
    figure = Figure((4.5 + 2.2 * len(measures), 1.6 + 0.3 * len(results)), layout="constrained")
    rows = range(len(results))
    for axes, measure in zip(figure.subplots(1, len(measures), sharey=True, squeeze=False)[0], measures, strict=True):
        scores = [result.scores[measure] for result in results]
        axes.hlines(rows, *zip(*(score.ends for score in scores), strict=True), color="#1d6a8a")
        axes.plot([score.value for score in scores], rows, "o", color="#1d6a8a", label="Ours, with its 95% interval")
        axes.plot([score.paper for score in scores], rows, "x", color="#b3601e", label="The paper, on its own corpus")
        axes.set_yticks(rows, labels)
        axes.set(xlabel=measure if measure == "Accuracy" else f"{measure} F1", ylim=(len(results) - 0.5, -0.5))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="x", alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    figure.suptitle(f"Study: {name}")
    return figure
