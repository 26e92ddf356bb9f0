"""Calibrate a coder's codes and forecast on dev, and write the finished coder."""

import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from tqdm import tqdm

from mi_observer.observer_core.coding.coder import Coder, decide, foresee
from mi_observer.observer_core.coding.folder import WEIGHTS
from mi_observer.training.evaluation import Row, standard_rows
from mi_observer.training.forecasting import forecast_rows
from mi_observer.training.sessions import Session

Logits = NDArray[np.float32]
_FEWEST_LINES = 100


def export(run: Path, sessions: Sequence[Session], target: Path) -> None:
    """The quantised coder is the one calibrated, since that is what users run."""
    coder = Coder(run)
    # The forum's licence allows evaluation only, so it sets nothing that ships.
    rows = [row for row in standard_rows(sessions, "dev") if row.session.corpus != "forum"]
    ahead = forecast_rows(sessions, "dev") if coder.settings.forecasts else []
    logits_of, settings = cache(coder.logits), coder.settings

    def coded(logits: Logits, row: Row, temperature: float) -> float:
        return decide(logits, row.line.role, replace(settings, temperature=temperature)).probabilities[row.truth]

    def foreseen(logits: Logits, row: Row, of_words: float, of_codes: float) -> float:
        forecast = foresee(logits, replace(settings, forecast_weights=(of_words, of_codes)))
        return sum(forecast[code] for code in row.line.next_codes)

    def best(chosen: Sequence[Row], chance: Callable[..., float], *bounds: tuple[float, float]) -> list[float]:
        pairs = [(logits_of(tuple(row.context)), row) for row in tqdm(chosen, "Calibrating", mininterval=5)]

        def log_loss(values: Sequence[float]) -> float:
            return float(-np.log(np.maximum([chance(*pair, *values) for pair in pairs], 1e-9)).mean())

        return [round(float(value), 2) for value in minimize(log_loss, np.ones(len(bounds)), bounds=bounds).x]

    if len(rows) >= _FEWEST_LINES:
        settings = replace(settings, temperature=best(rows, coded, (0.5, 4))[0])
    else:
        print(f"With under {_FEWEST_LINES} labelled dev lines, the calibration stays as it was.", file=sys.stderr)
    if len(ahead) >= _FEWEST_LINES:
        of_words, of_codes = best(ahead, foreseen, (0, 2), (0, 2))
        settings = replace(settings, forecast_weights=(of_words, of_codes))
    target.mkdir(parents=True, exist_ok=True)
    if target.resolve() != run.resolve():
        shutil.copyfile(run / WEIGHTS, target / WEIGHTS)
    settings.save(target)
