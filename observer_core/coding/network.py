"""The coder's network, in float: a backbone, with low-rank adapters or trained whole, six markers and a head.

How it reads an utterance is one of its parts:
- span: each utterance attends to itself and to earlier ones only, and is read from the mean of its own tokens. So one
  training window teaches every utterance in it, each seeing just what it would see live. If the coder reads ahead,
  a window with no anchor has full attention.
- first: full attention, and the anchor alone is read, from the first token (Sunkaraneni 2020).
- separator: full attention, and every utterance is read from its separator (Min et al. 2023).
"""

import inspect
from pathlib import Path
from typing import Any, Self

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import MODEL_MAPPING, AutoConfig
from transformers.utils import logging

from mi_observer.observer_core.codes import CODES, THERAPIST_CODES
from mi_observer.observer_core.coding.encoding import CLIENT, HISTORY, MARKERS, NOBODY, THERAPIST, Encoding
from mi_observer.observer_core.coding.folder import FOLLOWS, WEIGHTS, CoderSettings
from mi_observer.observer_core.coding.habits import ForecastFromCodes
from mi_observer.observer_core.coding.outputs import FORECAST, places
from mi_observer.observer_core.errors import ObserverError

PADDING_AGE = -1
_FADING = 0.5  # of a client's line's weight, for each line further back
_ECHO_FADING = 0.9
_HIDDEN = -10_000.0  # added to an attention score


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


def small_head(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 256), nn.GELU(), nn.Linear(256, outputs))


def load_backbone(folder: Path, layers: int | None, *, dropout: bool = False) -> Any:
    logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(folder)
        kind = MODEL_MAPPING[type(config)]
        config.num_hidden_layers = min(layers or config.num_hidden_layers, config.num_hidden_layers)
        if not dropout:  # it takes a fifth of a CPU's training time, and adapters are too small to need it
            config.update({name: 0.0 for name, value in config.to_dict().items() if "dropout" in name and value})
        unpooled = {"add_pooling_layer": False} if "add_pooling_layer" in inspect.signature(kind).parameters else {}
        return kind.from_pretrained(folder, config=config, dtype=torch.float32, **unpooled)
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise ObserverError(f"The model in {folder} is damaged or not like BERT. Choose another backbone.") from error


class Trained(nn.Module):
    """Called with tokens, ages and speakers, each (batch, tokens), it gives (batch, age, logits).

    The logits are the eleven codes, substantive MIA, then those of `outputs.places`. Only what is trained is saved.
    """

    def trained_parameters(self) -> dict[str, nn.Parameter]:
        return {name: parameter for name, parameter in self.named_parameters() if parameter.requires_grad}

    def save_weights(self, folder: Path) -> None:
        weights = {name: parameter.detach().half().cpu() for name, parameter in self.trained_parameters().items()}
        save_file(weights, folder / WEIGHTS)

    def load_weights(self, folder: Path, new: tuple[str, ...] = ()) -> Self:
        """`new` names the heads that the folder's coder does not have."""
        try:
            weights = load_file(folder / WEIGHTS)
            names = [name for name in self.trained_parameters() if not name.startswith(new)]
            self.load_state_dict({name: weights[name] for name in names}, strict=False)
        except (SafetensorError, KeyError, RuntimeError) as error:
            raise ObserverError(f"The weights in {folder} are damaged or another coder's. Export it again.") from error
        return self

    def merge_adapters(self) -> Self:
        for name, module in list(self.named_modules()):
            if isinstance(module, Adapted):
                self.set_submodule(name, module.merged())
        return self.requires_grad_(False).eval()


class Network(Trained):
    def __init__(
        self, settings: CoderSettings, backbone_folder: Path, encoding: Encoding, *, dropout: bool = False
    ) -> None:
        super().__init__()
        self.reading, self.first_marker = settings.reading, encoding.first_marker
        self.reads_ahead = settings.reads_ahead
        self.backbone = load_backbone(backbone_folder, settings.layers, dropout=dropout)
        if settings.adapter_rank:
            for name, module in list(self.backbone.requires_grad_(False).named_modules()):
                if isinstance(module, nn.Linear):
                    self.backbone.set_submodule(name, Adapted(module, settings.adapter_rank))
        words = self.backbone.get_input_embeddings().weight.detach()
        markers = words[encoding.separator].repeat(len(MARKERS), 1)
        self.markers = nn.Parameter(markers if encoding.style.markers_copy_separator else markers.normal_(0, 0.02))
        self.width: int = self.backbone.config.hidden_size
        self.head = small_head(self.width, len(CODES) + 1)
        self.forecast = small_head(2 * self.width, len(THERAPIST_CODES)) if settings.forecasts else None
        self.forecast_from_codes = ForecastFromCodes() if settings.forecasts else None
        # Every token keeps the backbone's first segment embedding, so these take the place of a choice of segment.
        joint = encoding.style.speakers == "embeddings"
        self.speakers = nn.Parameter(0.02 * torch.randn(NOBODY + 1, words.shape[1])) if joint else None
        self.heads = nn.ModuleDict(
            {
                name: small_head(self.width * (4 if name == FOLLOWS else 1), place.stop - place.start)
                for name, place in places(settings).items()
                if name != FORECAST
            }
        )

    def forward(self, tokens: Tensor, ages: Tensor, speakers: Tensor) -> Tensor:
        anchored = (tokens == self.first_marker + MARKERS.index("<U>")).long().sum(-1, keepdim=True) > 0
        embedded = self.embed(tokens, speakers)
        states = self.attend(embedded, ages, anchored if self.reads_ahead else None).last_hidden_state
        own = self.read(states, ages)
        logits = [self.head(own)]
        if self.forecast is not None and self.forecast_from_codes is not None:
            so_far = _mean(states, ages[:, None, :] >= _each_age(ages))
            roles = torch.stack([speakers == THERAPIST, speakers == CLIENT], -1).float()
            logits.append(self.forecast(torch.cat([own, so_far], -1)))
            logits.append(
                self.forecast_from_codes(logits[0][..., : len(CODES)], _mean(roles, _each_utterance(ages)) > 0)
            )
        for name, head in self.heads.items():
            read = own
            if name == FOLLOWS:
                echoed = _mean(states * _echoes(embedded.detach(), ages, speakers), _each_utterance(ages))
                read = torch.cat([_beside_the_client(own, states, ages, speakers), echoed], -1)
            logits.append(head(read))
        return torch.cat(logits, -1)

    def embed(self, tokens: Tensor, speakers: Tensor) -> Tensor:
        is_marker = (tokens >= self.first_marker)[..., None]
        words = self.backbone.get_input_embeddings()(tokens.clamp(max=self.first_marker - 1))
        embedded = torch.where(is_marker, self.markers[(tokens - self.first_marker).clamp(min=0)], words)
        return embedded if self.speakers is None else embedded + self.speakers[speakers]

    def attend(self, embedded: Tensor, ages: Tensor, anchored: Tensor | None = None, **wanted: bool) -> Any:
        """The backbone's own output."""
        lowest = ages if self.reading == "span" else torch.zeros_like(ages)
        if anchored is not None:  # (batch, 1)
            lowest = lowest * anchored
        visible = ages[:, None, None, :] >= lowest[:, None, :, None]  # (batch, 1, query, key)
        return self.backbone(inputs_embeds=embedded, attention_mask=torch.where(visible, 0.0, _HIDDEN), **wanted)

    def read(self, states: Tensor, ages: Tensor) -> Tensor:
        """(batch, tokens, width) → (batch, age, width)."""
        if self.reading == "first":
            return states[:, :1].expand(-1, HISTORY + 1, -1)
        own = _each_utterance(ages)
        if self.reading == "separator":  # an utterance's last token
            own = own & (own.long().cumsum(-1) == own.long().sum(-1, keepdim=True))
        return _mean(states, own)


def _beside_the_client(own: Tensor, states: Tensor, ages: Tensor, speakers: Tensor) -> Tensor:
    """Each utterance, what the client said before it, and how the two differ."""
    back = ages[:, None, :] - _each_age(ages)
    weights = ((back > 0) & (speakers == CLIENT)[:, None, :]) * _FADING ** back.float()
    before = weights / weights.sum(-1, keepdim=True).clamp(min=1e-6) @ states
    return torch.cat([own, before, (own - before).abs()], -1)


def _echoes(embedded: Tensor, ages: Tensor, speakers: Tensor) -> Tensor:
    """(batch, tokens, 1): how like each word is to one that the client lately said, from -1 to 1.

    Attention can learn this, but takes far more examples than there are.
    """
    words = nn.functional.normalize(embedded, dim=-1)
    back = ages[:, None, :] - ages[:, :, None]  # (batch, word, earlier word)
    recent = ((back > 0) & (speakers == CLIENT)[:, None, :]) * _ECHO_FADING ** (back.float() - 1).clamp(min=0)
    return 2 * (words @ words.transpose(1, 2) * recent).amax(-1, keepdim=True) - 1


def _each_age(ages: Tensor) -> Tensor:
    return torch.arange(HISTORY + 1, device=ages.device)[:, None]


def _each_utterance(ages: Tensor) -> Tensor:
    """(batch, age, tokens): which tokens are that utterance's."""
    return ages[:, None, :] == _each_age(ages)
