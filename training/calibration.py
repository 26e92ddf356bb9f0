"""Calibrate a coder's codes, ratings and forecast on dev, and write the finished coder."""

import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logsumexp
from tqdm import tqdm

from mi_observer.observer_core.codes import CODES, ROLE_CODES
from mi_observer.observer_core.coding.coder import Coder
from mi_observer.observer_core.coding.cutting import is_backchannel
from mi_observer.observer_core.coding.folder import RATINGS, WEIGHTS, CoderSettings, RatingFit
from mi_observer.observer_core.coding.outputs import MASKED, Logits, foresee, places
from mi_observer.observer_core.schemes import MITI
from mi_observer.training.follows_fit import fit_follows
from mi_observer.training.forecasting import forecast_rows
from mi_observer.training.selection import TARGETS
from mi_observer.training.sessions import CorpusLine, CorpusSession, said

# Real speech only. The forum's licence allows evaluation alone, so it sets nothing that ships.
_FOR_CODES = (*TARGETS, "annomi_cut", "hlqc_cut")
_FOR_RATINGS = ("annomi_cut", "hlqc_cut", "made_up_checks")
_FEWEST_LINES, _FEWEST_SESSIONS, _MOST_FORECASTS = 100, 10, 400
_SHARPNESS = 4
# In lines' worth of log loss for an offset of 1. With no offsets more lines are right, but sessions' scores lean toward
# the rare codes. This left the least bias in dev sessions that were left out of the fit.
_OFFSET_COST = 40.0


def export(run: Path, sessions: Sequence[CorpusSession], target: Path) -> None:
    """The quantised coder is the one calibrated, since that is what users run."""
    coder = Coder(run)
    settings = coder.settings
    rated = _FOR_RATINGS if RATINGS in settings.heads else ()
    dev = [s for s in sessions if s.split == "dev" and s.corpus in (*_FOR_CODES, *rated) and not s.contrast]
    read = [(session, _logits(coder, session)) for session in tqdm(dev, "Calibrating")]
    labelled = [
        (line, each)
        for session, logits in read
        for line, each in zip(session.lines, logits, strict=True)
        if line.codes and session.corpus in _FOR_CODES
    ]
    if len(labelled) >= _FEWEST_LINES:
        temperature, offsets = fit_codes(labelled)
        settings = replace(settings, temperature=temperature, offsets=offsets)
    else:
        print(f"With under {_FEWEST_LINES} labelled dev lines, the calibration stays as it was.", file=sys.stderr)
    fits = _fit_ratings([each for each in read if each[0].corpus in rated], settings)
    settings = replace(settings, rating_fits=settings.rating_fits | fits, follows_fit=fit_follows(coder, sessions))
    target.mkdir(parents=True, exist_ok=True)
    if target.resolve() != run.resolve():
        shutil.copyfile(run / WEIGHTS, target / WEIGHTS)
    replace(settings, forecast_weights=_fit_forecast(coder, sessions)).save(target)


def _logits(coder: Coder, session: CorpusSession) -> list[Logits]:
    lines = said(session.lines)
    return list(coder.with_target(coder.propose_target(lines)).session_logits(lines))


def fit_codes(labelled: Sequence[tuple[CorpusLine, Logits]]) -> tuple[float, dict[str, float]]:
    """The temperature, and each code's offset.

    The offsets are fitted on much sharpened probabilities, so each code comes out on top about as often as the labels
    have it. That undoes whatever leaning the training data and the class weights gave.
    """
    logits = np.array([each[: len(CODES)] for _, each in labelled], float)
    of_role = np.array([[code in ROLE_CODES[line.role] for code in CODES] for line, _ in labelled])
    allowed = np.array([[code in line.codes for code in CODES] for line, _ in labelled])

    def log_loss(scores: NDArray[np.float64]) -> float:
        whole, part = (logsumexp(np.where(kept, scores, MASKED), axis=-1) for kept in (of_role, allowed))
        return float((whole - part).sum())

    (temperature,) = _best(lambda values: log_loss(logits / values[0]), [(0.5, 4)])
    offsets = _best(
        lambda values: log_loss(_SHARPNESS * (logits / temperature + values)) + _OFFSET_COST * (values**2).sum(),
        [(-3, 3)] * len(CODES),
    )
    return temperature, dict(zip(CODES, offsets, strict=True))


def _fit_ratings(read: Sequence[tuple[CorpusSession, list[Logits]]], settings: CoderSettings) -> dict[str, RatingFit]:
    """A straight line from a session's mean output to its rating: the experts' where there is one."""
    pairs: dict[str, list[tuple[float, float]]] = {name: [] for name in MITI.ratings}
    for session, logits in read:
        spoken = zip(session.lines, logits, strict=True)
        own = [each for line, each in spoken if line.role == "therapist" and not is_backchannel(line.text)]
        means = dict(zip(MITI.ratings, np.mean(own, axis=0)[places(settings)[RATINGS]], strict=True)) if own else {}
        for name, rating in (session.model_ratings | session.expert_ratings if own else {}).items():
            pairs[name].append((float(means[name]), rating))
    fits = {}
    for name, found in pairs.items():
        if len(found) >= _FEWEST_SESSIONS:
            outputs, ratings = np.array(found).T
            slope, shift = np.polyfit(outputs, ratings, 1)
            error = np.std(ratings - slope * outputs - shift, ddof=2)
            fits[name] = RatingFit(*(round(float(value), 3) for value in (slope, shift, error)))
    return fits


def _fit_forecast(coder: Coder, sessions: Sequence[CorpusSession]) -> tuple[float, float]:
    rows = forecast_rows(sessions, "dev") if coder.settings.forecasts else []
    if len(rows) < _FEWEST_LINES:
        return coder.settings.forecast_weights
    spread = rows[:: -(-len(rows) // _MOST_FORECASTS)]
    pairs = [(coder.logits(row.context), row.line.next_codes) for row in tqdm(spread, "Calibrating", mininterval=5)]

    def log_loss(values: NDArray[np.float64]) -> float:
        settings = replace(coder.settings, forecast_weights=(values[0], values[1]))
        forecasts = ((foresee(logits, settings), coming) for logits, coming in pairs)
        return -float(np.log([sum(each[code] for code in coming) + 1e-9 for each, coming in forecasts]).sum())

    of_words, of_codes = _best(log_loss, [(0, 2)] * 2)
    return of_words, of_codes


def _best(loss: Callable[[NDArray[np.float64]], float], bounds: Sequence[tuple[float, float]]) -> list[float]:
    return [round(float(value), 2) + 0.0 for value in minimize(loss, np.mean(bounds, axis=1), bounds=bounds).x]
