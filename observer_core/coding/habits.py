"""A forecast from the codes of the last few lines. Therapists keep to their habits, and it has too few weights to
learn the training sessions by heart, as a forecast from the words does."""

import torch
from torch import Tensor, nn

from mi_observer.observer_core.codes import CODES, THERAPIST_CODES
from mi_observer.observer_core.coding.encoding import HISTORY

_FADING = 0.7  # for each line further back
_SOFTER = 1.5  # the coder is surer of the lines that it was trained on than it will be of others


class ForecastFromCodes(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        back = torch.arange(HISTORY + 1) - torch.arange(HISTORY + 1)[:, None]
        self.fading = nn.Buffer(_FADING**back * (back >= 0), persistent=False)  # (age, earlier age)
        self.therapists = nn.Buffer(torch.tensor([code in THERAPIST_CODES for code in CODES]), persistent=False)
        self.linear = nn.Linear(2 * len(CODES), len(THERAPIST_CODES))
        for parameter in self.linear.parameters():
            nn.init.zeros_(parameter)

    def forward(self, logits: Tensor, said_by: Tensor) -> Tensor:
        """(batch, age, codes) and (batch, age, therapist or client) → (batch, age, therapist's codes)."""
        possible = (said_by[..., :1] & self.therapists) | (said_by[..., 1:] & ~self.therapists)
        chances = torch.where(possible, logits.detach() / _SOFTER, -10_000.0).softmax(-1) * possible
        forecast: Tensor = self.linear(torch.cat([chances, self.fading @ chances], -1))
        return forecast
