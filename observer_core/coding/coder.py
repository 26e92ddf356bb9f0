"""The coder: an utterance and its history in, a code with calibrated probabilities out."""

from collections.abc import Iterator, Sequence
from copy import copy
from pathlib import Path
from typing import Self

from mi_observer.observer_core.codes import Code
from mi_observer.observer_core.coding.both_sides import shared_windows
from mi_observer.observer_core.coding.encoding import HISTORY, Context, Said
from mi_observer.observer_core.coding.folder import SETTINGS, SHIPPED, WEIGHTS, CoderSettings, fingerprint
from mi_observer.observer_core.coding.outputs import Coding, Logits, decide, foresee
from mi_observer.observer_core.coding.runtimes import float_runtime, int8_runtime
from mi_observer.observer_core.coding.targets import propose_target
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.progress import Progress, no_progress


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
        self.target = ""

    def with_target(self, target: str) -> Self:
        """The same coder, judging change and sustain talk against this behaviour, if it was trained to."""
        aimed = copy(self)
        aimed.target = target if self.settings.reads_target else ""
        return aimed

    def propose_target(self, lines: Sequence[Said]) -> str:
        return propose_target((text for _, text in lines), self.settings.target_words)

    def logits(self, context: Context) -> Logits:
        return self._run(self._encoding.encode(context, self.target))[0, :]

    def code(self, context: Context) -> Coding:
        """From the past alone, as live."""
        return decide(self.logits(context), context[-1][0], self.settings)

    def session_logits(self, lines: Sequence[Said], target: str = "") -> Iterator[Logits]:
        """With no target given, here or before, it goes by the one that it proposes."""
        aimed = self.with_target(target or self.target or self.propose_target(lines))
        if self.settings.reads_ahead:
            for encoded, ages in shared_windows(lines, self._encoding, aimed.target):
                yield from self._run(encoded)[list(ages)]
        else:
            yield from (aimed.logits(lines[max(place - HISTORY, 0) : place + 1]) for place in range(len(lines)))

    def code_session(self, lines: Sequence[Said], target: str = "") -> Iterator[Coding]:
        """Every line of a finished session."""
        for (role, _), logits in zip(lines, self.session_logits(lines, target), strict=True):
            yield decide(logits, role, self.settings)

    def forecast(self, context: Context) -> dict[Code, float] | None:
        """How often therapists give each code next, after these lines. None if this coder cannot say."""
        return foresee(self.logits(context), self.settings) if self.settings.forecasts else None
