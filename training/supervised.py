"""The two tasks that need labels: categorising an utterance, and forecasting the next one's code."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from mi_observer.observer_core.codes import CODES, ROLE_CODES, Code
from mi_observer.observer_core.coding.encoding import Encoding
from mi_observer.observer_core.coding.folder import CoderSettings
from mi_observer.observer_core.coding.network import Trained
from mi_observer.observer_core.coding.outputs import FORECAST, MASKED, SUBSTANTIVE, places
from mi_observer.training.batches import Lesson, TensorBatch, Window
from mi_observer.training.further_losses import further_loss
from mi_observer.training.sessions import CorpusLine, said

Loss = Literal["balanced", "plain", "focal"]
_FORECAST_SHARE = 0.25  # of the loss; the codes come first
_READ_AHEAD = 0.55  # the share of windows, for a coder that serves both passes
_FOCAL_ALPHA: dict[Code, float] = {"FN": 0.25, "FA": 0.5, "QUC": 0.75, "QUO": 0.75}  # the others' is 1 (Cao 2019)


class Categorising(Lesson):
    def __init__(self, settings: CoderSettings, encoding: Encoding, loss: Loss) -> None:
        super().__init__()
        self._settings, self._encoding, self._loss = settings, encoding, loss
        self._reads_all = settings.reading in ("span", "separator") and not self.extra_lines
        alphas = [_FOCAL_ALPHA.get(code, 1.0) if loss == "focal" else 1.0 for code in CODES]
        self.weights = nn.Buffer(torch.tensor(alphas), persistent=False)

    def teaches(self, lines: Sequence[CorpusLine]) -> bool:
        return len(lines) > self.extra_lines and any(line.codes for line in self._taught(lines))

    def window(self, lines: Sequence[CorpusLine], chance: random.Random) -> Window:
        ahead = self._settings.reads_ahead and chance.random() < _READ_AHEAD
        encoded = self._encoding.encode(
            said(lines[: len(lines) - self.extra_lines]), lines[0].target, anchored=not ahead
        )
        taught = self._taught(lines)[: encoded.ages[0] + 1]
        return Window(encoded, [replace(line, next_codes=()) for line in taught] if ahead else taught)

    def balance(self, windows: Sequence[Window]) -> None:
        if self._loss == "balanced":
            self.weights.copy_(balancing_weights(windows))

    def loss(self, network: Trained, batch: TensorBatch) -> Tensor:
        logits = network(batch.tokens, batch.ages, batch.speakers).float()
        loss = set_loss(logits, batch, self.weights, gamma=1 if self._loss == "focal" else 0)
        if self._settings.forecasts:
            loss = loss + _FORECAST_SHARE * forecast_loss(logits[..., places(self._settings)[FORECAST]], batch)
        rows, ages = zip(*((row, age) for row, own in enumerate(batch.lines) for age in range(len(own))), strict=True)
        further = further_loss(logits[rows, ages], [line for own in batch.lines for line in own], self._settings)
        return loss + further / batch.allowed.any(-1).sum().clamp(min=1)

    def _taught(self, lines: Sequence[CorpusLine]) -> list[CorpusLine]:
        """By age. One of a separate pair learns nothing of the other role's labels."""
        return [
            line if self._settings.roles in ("both", line.role) else replace(line, codes=(), substantive=None)
            for line in (lines[::-1] if self._reads_all else lines[-1:])
        ]


class Forecasting(Categorising):
    """The next utterance is hidden, and so is who will say it: any of the eleven codes may come (Min et al. 2023)."""

    extra_lines = 1

    def loss(self, network: Trained, batch: TensorBatch) -> Tensor:
        return super().loss(network, batch._replace(of_role=torch.ones_like(batch.of_role)))


def balancing_weights(windows: Sequence[Window]) -> Tensor:
    """The square root of inverse frequency within each role: rare codes count for more without swamping the rest."""
    counts = Counter(line.codes for window in windows for line in window.lines)
    weights: dict[Code, float] = {}
    for codes in ROLE_CODES.values():
        roots = {code: (counts[(code,)] + 10) ** 0.5 for code in codes}
        weights |= {code: sum(r**2 for r in roots.values()) / sum(roots.values()) / roots[code] for code in codes}
    return torch.tensor([weights[code] for code in CODES])


def set_loss(logits: Tensor, batch: TensorBatch, weights: Tensor, gamma: float = 0) -> Tensor:
    """Minus the log of the probability given to the allowed codes: cross-entropy, when only one is allowed."""
    labelled = batch.allowed.any(-1)
    allowed = batch.allowed[labelled]  # (lines, codes)
    log_probabilities = logits[..., :SUBSTANTIVE].masked_fill(~batch.of_role, MASKED)[labelled].log_softmax(-1)
    losses = -log_probabilities.masked_fill(~allowed, MASKED).logsumexp(-1)
    if gamma:
        losses = losses * (1 - (-losses).exp()) ** gamma
    line_weights = (allowed * weights).sum(-1) / allowed.sum(-1)
    known = ~batch.substantive.isnan()
    substantive = functional.binary_cross_entropy_with_logits(
        logits[..., SUBSTANTIVE][known], batch.substantive[known], reduction="sum"
    )
    return ((losses * line_weights).sum() + 0.5 * substantive) / labelled.sum().clamp(min=1)


def forecast_loss(logits: Tensor, batch: TensorBatch) -> Tensor:
    """With no class weights, since a forecast should give each code as often as it really comes."""
    known = batch.coming.any(-1)
    log_probabilities = logits[known].unflatten(-1, (2, -1)).log_softmax(-1)  # each head alone
    losses = -log_probabilities.masked_fill(~batch.coming[known][:, None], MASKED).logsumexp(-1)
    loss: Tensor = losses.sum() / known.sum().clamp(min=1)
    return loss
