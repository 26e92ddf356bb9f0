"""The coder: an utterance and its history in, a code with calibrated probabilities out."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mi_observer.observer_core.codes import CODES, ROLE_CODES, THERAPIST_CODES, Code, Role
from mi_observer.observer_core.coding.encoding import Context
from mi_observer.observer_core.coding.folder import SETTINGS, SHIPPED, WEIGHTS, CoderSettings, fingerprint
from mi_observer.observer_core.coding.runtimes import float_runtime, int8_runtime
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.progress import Progress, no_progress

MASKED = -10_000.0  # the logit of the other role's codes
SUBSTANTIVE = len(CODES)  # where its logit lies; the two forecasts' follow it


@dataclass(frozen=True)
class Coding:
    code: Code
    probabilities: dict[Code, float]
    substantive: bool | None
    unsure: bool


class Coder:
    def __init__(self, folder: Path = SHIPPED, device: str = "cpu", progress: Progress = no_progress) -> None:
        self.settings = CoderSettings.load(folder)
        if not self.settings.serves_the_app:
            raise ObserverError(
                f"{folder} is only for experiments. The app needs a transformer that categorises both roles' lines."
            )
        self._encoding = self.settings.load_encoding(progress)
        if device == "cpu":
            self._run, precision = int8_runtime(folder, self._encoding, progress), "int8"
        else:
            self._run, precision = float_runtime(folder, self._encoding, device), "float32"
        version = fingerprint(folder / WEIGHTS, folder / SETTINGS)
        self.name = f"{self.settings.encoding} {version} on {self.settings.backbone} ({precision})"

    def logits(self, context: Context) -> NDArray[np.float32]:
        return self._run(self._encoding.encode(context))

    def code(self, context: Context) -> Coding:
        return decide(self.logits(context), context[-1][0], self.settings)

    def forecast(self, context: Context) -> dict[Code, float] | None:
        """How often therapists give each code next, after these lines. None if this coder cannot say."""
        return foresee(self.logits(context), self.settings) if self.settings.forecasts else None


def foresee(logits: NDArray[np.float32], settings: CoderSettings) -> dict[Code, float]:
    calibrated = np.array(settings.forecast_weights) @ logits[SUBSTANTIVE + 1 :].reshape(2, -1)
    weights = np.exp(calibrated - calibrated.max())
    return dict(zip(THERAPIST_CODES, (weights / weights.sum()).tolist(), strict=True))


def decide(logits: NDArray[np.float32], role: Role, settings: CoderSettings) -> Coding:
    calibrated = logits[: len(CODES)].astype(float) / settings.temperature
    masked = np.where([code in ROLE_CODES[role] for code in CODES], calibrated, MASKED)
    weights = np.exp(masked - masked.max())
    probabilities = {code: float(weights[CODES.index(code)] / weights.sum()) for code in ROLE_CODES[role]}
    code = CODES[int(masked.argmax())]
    needed = settings.min_likely_from if code == "MIN" else settings.unsure_below
    return Coding(
        code, probabilities, bool(logits[SUBSTANTIVE] > 0) if code == "MIA" else None, probabilities[code] < needed
    )
