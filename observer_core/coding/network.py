"""The coder's network, in float: a frozen backbone with low-rank adapters, six markers and a head.

Each utterance attends to itself and to earlier ones only, and is read from the mean of its own tokens. So one
training window teaches every utterance in it, each seeing just what it would see live.
"""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoModel
from transformers.utils import logging

from mi_observer.observer_core.codes import CODES, THERAPIST_CODES
from mi_observer.observer_core.coding.encoding import HISTORY, MARKERS, Encoding
from mi_observer.observer_core.coding.folder import WEIGHTS, CoderSettings
from mi_observer.observer_core.errors import ObserverError

PADDING_AGE = -1


class Adapted(nn.Module):
    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, rank, bias=False)
        self.up = nn.Linear(rank, frozen.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, states: Tensor) -> Tensor:
        adapted: Tensor = self.frozen(states) + self.up(self.down(states))
        return adapted

    def merged(self) -> nn.Linear:
        self.frozen.weight.data += self.up.weight.data @ self.down.weight.data
        return self.frozen


def _mean(states: Tensor, chosen: Tensor) -> Tensor:
    """(batch, tokens, width) and (batch, age, tokens) → (batch, age, width)."""
    return chosen.to(states.dtype) @ states / chosen.sum(-1, keepdim=True).clamp(min=1)


def _small_head(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 256), nn.GELU(), nn.Linear(256, outputs))


class Network(nn.Module):
    def __init__(self, settings: CoderSettings, backbone_folder: Path, encoding: Encoding) -> None:
        super().__init__()
        logging.disable_progress_bar()
        self.backbone = AutoModel.from_pretrained(
            backbone_folder,
            num_hidden_layers=settings.layers,
            add_pooling_layer=False,
            # Dropout takes a fifth of a CPU's training time, and the adapters are too small to need it.
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        ).requires_grad_(False)
        for name, module in list(self.backbone.named_modules()):
            if isinstance(module, nn.Linear):
                self.backbone.set_submodule(name, Adapted(module, settings.adapter_rank))
        separator = self.backbone.get_input_embeddings().weight[encoding.separator]
        self.markers = nn.Parameter(separator.repeat(len(MARKERS), 1))
        self.first_marker = encoding.first_marker
        width = len(separator)
        self.head = _small_head(width, len(CODES) + 1)
        self.forecast = _small_head(2 * width, len(THERAPIST_CODES)) if settings.forecasts else None

    def forward(self, tokens: Tensor, ages: Tensor) -> Tensor:
        """(batch, tokens) twice → (batch, age, logits): the eleven codes, substantive MIA, then any forecast."""
        is_marker = (tokens >= self.first_marker)[..., None]
        words = self.backbone.get_input_embeddings()(tokens.clamp(max=self.first_marker - 1))
        embedded = torch.where(is_marker, self.markers[(tokens - self.first_marker).clamp(min=0)], words)
        visible = ages[:, None, None, :] >= ages[:, None, :, None]  # (batch, 1, query, key)
        states = self.backbone(inputs_embeds=embedded, attention_mask=visible).last_hidden_state
        each_age = torch.arange(HISTORY + 1, device=ages.device)[:, None]
        own = _mean(states, ages[:, None, :] == each_age)
        logits: Tensor = self.head(own)
        if self.forecast is None:
            return logits
        so_far = _mean(states, ages[:, None, :] >= each_age)
        return torch.cat([logits, self.forecast(torch.cat([own, so_far], -1))], -1)

    def trained_parameters(self) -> dict[str, nn.Parameter]:
        return {name: parameter for name, parameter in self.named_parameters() if parameter.requires_grad}

    def save_weights(self, folder: Path) -> None:
        weights = {name: parameter.detach().half().cpu() for name, parameter in self.trained_parameters().items()}
        save_file(weights, folder / WEIGHTS)

    def load_weights(self, folder: Path, new: tuple[str, ...] = ()) -> "Network":
        """`new` names the heads that the folder's coder does not have."""
        try:
            weights = load_file(folder / WEIGHTS)
            names = [name for name in self.trained_parameters() if not name.startswith(new)]
            self.load_state_dict({name: weights[name] for name in names}, strict=False)
        except (SafetensorError, KeyError, RuntimeError) as error:
            raise ObserverError(f"The weights in {folder} are damaged or another coder's. Export it again.") from error
        return self

    def merge_adapters(self) -> "Network":
        for name, module in list(self.backbone.named_modules()):
            if isinstance(module, Adapted):
                self.backbone.set_submodule(name, module.merged())
        return self.requires_grad_(False).eval()
