"""The hierarchical GRU of Cao et al. 2019, which is the thesis's baseline. Its word vectors are the backbone's."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from mi_observer.observer_core.codes import CODES
from mi_observer.observer_core.coding.encoding import HISTORY, NOBODY
from mi_observer.observer_core.coding.folder import CoderSettings
from mi_observer.observer_core.coding.network import Trained, load_backbone, small_head
from mi_observer.observer_core.coding.outputs import MASKED

_WIDTH, _SPEAKER_WIDTH, _HEADS, _DROPOUT = 256, 8, 4, 0.2


class HierarchicalGru(Trained):
    """A BiGRU reads each utterance, and a GRU reads those with their speakers. Only the client's has no attention."""

    def __init__(self, settings: CoderSettings, backbone_folder: Path) -> None:
        super().__init__()
        self.words = load_backbone(backbone_folder, 1).get_input_embeddings().requires_grad_(False)
        self.prepare = nn.Sequential(nn.LayerNorm(self.words.embedding_dim), nn.Dropout(_DROPOUT))
        self.utterance = nn.GRU(self.words.embedding_dim, _WIDTH // 2, batch_first=True, bidirectional=True)
        self.speakers = nn.Embedding(NOBODY + 1, _SPEAKER_WIDTH)
        self.attends = settings.roles != "client"
        self.dialogue = nn.GRU(_WIDTH * (1 + self.attends) + _SPEAKER_WIDTH, _WIDTH, batch_first=True)
        if self.attends:
            self.word_query = nn.Linear(_WIDTH, _WIDTH)
            self.anchor_attention = nn.MultiheadAttention(_WIDTH, _HEADS, batch_first=True)
        self.head = small_head(_WIDTH * (2 + self.attends), len(CODES) + 1)

    def forward(self, tokens: Tensor, ages: Tensor, speakers: Tensor) -> Tensor:
        # Slot 0 is a window's oldest utterance. Only the slots that are filled go through the BiGRU.
        counts, rows = ages[:, 0] + 1, torch.arange(len(tokens), device=tokens.device)
        slots = torch.arange(int(counts.max()), device=tokens.device)
        filled = slots < counts[:, None]  # (batch, slots)
        owners = rows[:, None].expand_as(filled)[filled]
        own = (ages[:, None, :] == (ages[:, :1] - slots)[..., None])[filled]  # (utterances, tokens)
        lengths, starts = own.sum(-1), own.long().argmax(-1)
        steps = torch.arange(int(lengths.max()), device=tokens.device)
        words = tokens[owners[:, None], (starts[:, None] + steps).clamp(max=tokens.shape[1] - 1)]
        embedded = self.prepare(self.words(words.clamp(max=self.words.num_embeddings - 1)))
        packed, ends = self.utterance(pack_padded_sequence(embedded, lengths.cpu(), True, enforce_sorted=False))
        vectors = torch.cat([*ends], -1)  # (utterances, width)
        anchors = vectors[counts.cumsum(0) - 1]
        parts = [vectors, self.speakers(speakers[owners, starts + lengths - 1])]
        if self.attends:
            states, _ = pad_packed_sequence(packed, batch_first=True)
            scores = (states @ self.word_query(anchors)[owners, :, None])[..., 0] / _WIDTH**0.5
            attention = scores.masked_fill(steps >= lengths[:, None], MASKED).softmax(-1)
            parts.append((attention[..., None] * states).sum(1))
        joined = torch.cat(parts, -1)
        sequence = joined.new_zeros(*filled.shape, joined.shape[-1]).index_put((filled,), joined)
        history, _ = self.dialogue(sequence)
        read = [anchors, latest := history[rows, counts - 1]]
        if self.attends:
            read.append(self.anchor_attention(latest[:, None], history, history, ~filled)[0][:, 0])
        logits: Tensor = self.head(torch.cat(read, -1))
        return logits[:, None].expand(-1, HISTORY + 1, -1)
