"""Is the forecast better than counting? Its log loss, against frequencies and tables of code-to-code transitions.

The tables get an advantage: they are told people's labels for the lines so far, where the coder has only the words.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from mi_observer.observer_core.codes import THERAPIST_CODES, Code
from mi_observer.observer_core.coding.encoding import HISTORY
from mi_observer.observer_core.coding.opinions import Forecast
from mi_observer.observer_core.errors import ObserverError
from mi_observer.training.evaluation import STANDARD_SCORES, StandardRow, mean_with_interval
from mi_observer.training.selection import TARGETS
from mi_observer.training.sessions import CorpusSession, said

Chances = NDArray[np.float64]
_PRIOR_LINES = 10  # how many lines' worth of the simpler table each row of a table starts with
_FIVE = STANDARD_SCORES["AnnoMI therapist"][2]


class ForecastPoint(NamedTuple):
    row: StandardRow
    labels: tuple[tuple[Code, ...], ...]  # of this line, and of the one before it
    therapist_is_next: bool


def forecast_rows(sessions: Sequence[CorpusSession], split: str) -> list[StandardRow]:
    return [moment.row for moment in moments(sessions, split)]


def moments(sessions: Sequence[CorpusSession], split: str) -> list[ForecastPoint]:
    """Every line after which people labelled the therapist's next one."""
    found = []
    for session in sessions:
        if session.split == split and session.corpus in TARGETS:
            lines, texts = session.with_next_codes(), said(session.lines)
            found += [
                ForecastPoint(
                    StandardRow(session, line, texts[max(place - HISTORY, 0) : place + 1]),
                    (line.codes, lines[place - 1].codes if place else ()),
                    lines[place + 1].role == "therapist",
                )
                for place, line in enumerate(lines)
                if line.next_codes
            ]
    return found


def forecast_report(
    sessions: Sequence[CorpusSession], split: str, forecast: Callable[[StandardRow], Forecast]
) -> dict[str, Any]:
    """On AnnoMI, or with none in the data on whatever people labelled."""
    chosen = [session for session in sessions if session.corpus == "annomi"] or sessions
    train, held_out = moments(chosen, "train"), moments(chosen, split)
    if not train or not held_out:
        raise ObserverError(f"Measuring the forecast needs labelled therapist's lines in train and in {split}.")
    forecasts = [forecast(moment.row) for moment in tqdm(held_out, "Forecasting", unit="line", mininterval=5)]
    given = np.array([[each[code] for code in THERAPIST_CODES] for each in forecasts])
    report = {}
    for name, codes in {"all eight codes, labels as sets": THERAPIST_CODES, "five codes, renormalised": _FIVE}.items():
        singly = codes == _FIVE
        fitted_on = [moment for moment in train if not singly or _is_one_of(moment, codes)]
        kept = [place for place, moment in enumerate(held_out) if not singly or _is_one_of(moment, codes)]
        ours = given[:, [THERAPIST_CODES.index(code) for code in codes]]
        tables = _tables(fitted_on, held_out, codes)
        chances = {"coder": ours / ours.sum(-1, keepdims=True), **tables}
        turns = [place for place in kept if held_out[place].therapist_is_next]
        report[name] = {
            when: _compared([held_out[p] for p in places], {who: each[places] for who, each in chances.items()}, codes)
            for when, places in {"after every line": kept, "when the therapist speaks next": turns}.items()
            if places
        }
    return {"log loss": report}


def fit(labels: Sequence[tuple[Code, ...]], codes: Sequence[Code], prior: Chances) -> Chances:
    """The likeliest frequencies, by expectation-maximisation, since a label may be a set of codes."""
    counted = Counter(labels)
    allowed = np.array([[code in label for code in codes] for label in counted], float).reshape(-1, len(codes))
    counts, chances = np.array(list(counted.values()), float), prior
    for _ in range(100):
        expected = (counts / (allowed @ chances)) @ allowed * chances + _PRIOR_LINES * prior
        chances = expected / expected.sum()
    return chances


def _is_one_of(moment: ForecastPoint, codes: Sequence[Code]) -> bool:
    coming = moment.row.line.next_codes
    return len(coming) == 1 and coming[0] in codes


def _tables(
    train: Sequence[ForecastPoint], held_out: Sequence[ForecastPoint], codes: Sequence[Code]
) -> dict[str, Chances]:
    """Each is smoothed toward the one before it."""
    found, simpler = {}, np.full((len(held_out), len(codes)), 1 / len(codes))
    for depth, name in enumerate(["frequencies", "transitions", "transitions from two lines"]):
        following: dict[Hashable, list[tuple[Code, ...]]] = defaultdict(list)
        for moment in train:
            following[moment.labels[:depth]].append(moment.row.line.next_codes)
        priors = {moment.labels[:depth]: prior for moment, prior in zip(held_out, simpler, strict=True)}
        table = {key: fit(following[key], codes, prior) for key, prior in priors.items()}
        found[name] = simpler = np.array([table[moment.labels[:depth]] for moment in held_out])
    return found


def _compared(chosen: Sequence[ForecastPoint], chances: dict[str, Chances], codes: Sequence[Code]) -> dict[str, Any]:
    allowed = np.array([[code in moment.row.line.next_codes for code in codes] for moment in chosen])
    losses = {who: -np.log((each * allowed).sum(-1)) for who, each in chances.items()}
    ids = [moment.row.session.id for moment in chosen]
    gains = {who: mean_with_interval(loss - losses["coder"], ids) for who, loss in losses.items() if who != "coder"}
    return {
        "rows": len(chosen),
        **{who: round(float(loss.mean()), 4) for who, loss in losses.items()},
        "gain over": gains,
    }
