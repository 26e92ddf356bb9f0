"""Fit a coder's temperatures on dev, and write the finished coder."""

import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from tqdm import tqdm

from mi_observer.observer_core.coding.coder import Coder, decide, foresee
from mi_observer.observer_core.coding.folder import WEIGHTS
from mi_observer.training.evaluation import Row, standard_rows
from mi_observer.training.forecasting import forecast_rows
from mi_observer.training.sessions import Session

_FEWEST_LINES = 100


def export(run: Path, sessions: Sequence[Session], target: Path) -> None:
    """The quantised coder is the one calibrated, since that is what users run."""
    coder = Coder(run)
    # The forum's licence allows evaluation only, so it sets nothing that ships.
    rows = [row for row in standard_rows(sessions, "dev") if row.session.corpus != "forum"]
    ahead = forecast_rows(sessions, "dev") if coder.settings.forecasts else []
    logits_of, settings = cache(coder.logits), coder.settings

    def coded(logits: NDArray[np.float32], row: Row, temperature: float) -> float:
        return decide(logits, row.line.role, replace(settings, temperature=temperature)).probabilities[row.truth]

    def foreseen(logits: NDArray[np.float32], row: Row, temperature: float) -> float:
        forecast = foresee(logits, replace(settings, forecast_temperature=temperature))
        return sum(forecast[code] for code in row.line.next_codes)

    def best(chosen: Sequence[Row], chance: Callable[[NDArray[np.float32], Row, float], float]) -> float:
        pairs = [(logits_of(tuple(row.context)), row) for row in tqdm(chosen, "Calibrating", mininterval=5)]

        def log_loss(temperature: float) -> float:
            return float(-np.log(np.maximum([chance(*pair, temperature) for pair in pairs], 1e-9)).mean())

        return round(float(minimize_scalar(log_loss, bounds=(0.5, 4), method="bounded").x), 2)

    if len(rows) >= _FEWEST_LINES:
        settings = replace(settings, temperature=best(rows, coded))
    else:
        print(f"With under {_FEWEST_LINES} labelled dev lines, the calibration stays as it was.", file=sys.stderr)
    if len(ahead) >= _FEWEST_LINES:
        settings = replace(settings, forecast_temperature=best(ahead, foreseen))
    target.mkdir(parents=True, exist_ok=True)
    if target.resolve() != run.resolve():
        shutil.copyfile(run / WEIGHTS, target / WEIGHTS)
    settings.save(target)
