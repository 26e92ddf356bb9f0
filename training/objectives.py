"""The five pretraining objectives of Min et al. 2023. None needs a label."""

import math
import random
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForMaskedLM
from transformers.modeling_outputs import BaseModelOutput

from mi_observer.observer_core.coding.encoding import NOBODY, NOT_TEXT, Encoded, Encoding
from mi_observer.observer_core.coding.network import Network, small_head
from mi_observer.observer_core.coding.outputs import MASKED
from mi_observer.observer_core.dialogue import text_of
from mi_observer.observer_core.errors import ObserverError
from mi_observer.training.batches import Lesson, TensorBatch, Window
from mi_observer.training.sessions import CorpusLine, CorpusSession, said


class _GivenStates(nn.Module):
    """Takes a masked language model's backbone's place, which leaves just its head, whatever the architecture."""

    def forward(self, *_: object, inputs_embeds: Tensor, **__: object) -> BaseModelOutput:
        return BaseModelOutput(inputs_embeds)


class MaskedWords(Lesson):
    """MLM, and with `one_speaker` SpeakerMLM. The head is the backbone's own, where it was published with one."""

    def __init__(self, encoding: Encoding, network: Network, backbone: Path, *, one_speaker: bool) -> None:
        super().__init__()
        self._encoding, self._one_speaker = encoding, one_speaker
        masks = [token for name in ("[MASK]", "<mask>") if (token := encoding.tokenizer.token_to_id(name)) is not None]
        if not masks:
            raise ObserverError("This backbone has no mask token. Choose another backbone or another objective.")
        self.mask = masks[0]
        self.head = AutoModelForMaskedLM.from_pretrained(backbone, dtype=torch.float32)
        setattr(self.head, self.head.base_model_prefix, _GivenStates())
        self.head.get_output_embeddings().weight = network.backbone.get_input_embeddings().weight

    def window(self, lines: Sequence[CorpusLine], chance: random.Random) -> Window:
        layout = self._encoding.layout(said(lines))
        words = [place for place, token in enumerate(layout) if token.offset != NOT_TEXT]
        if self._one_speaker and words:
            speaker = chance.choice(sorted({layout[place].speaker for place in words}))
            words = [place for place in words if layout[place].speaker == speaker]
        count = max(round(len(words) * (0.3 if self._one_speaker else 0.15)), 1)
        hidden = set(chance.sample(words, min(count, len(words))))
        masked = [token._replace(id=self.mask) if place in hidden else token for place, token in enumerate(layout)]
        targets = tuple(token.id if place in hidden else math.nan for place, token in enumerate(layout))
        return Window(Encoded.of(masked), [], targets)

    def loss(self, network: Network, batch: TensorBatch) -> Tensor:
        hidden = ~batch.targets.isnan()
        logits = self.head(inputs_embeds=_states(network, batch)[hidden][None]).logits[0].float()
        return functional.cross_entropy(logits, batch.targets[hidden].long(), reduction="sum") / max(len(logits), 1)


class _ScoredUtterances(Lesson):
    """An objective whose head gives each utterance one score."""

    def __init__(self, encoding: Encoding, network: Network) -> None:
        super().__init__()
        self._encoding, self.head = encoding, small_head(network.width, 1)

    def teaches(self, lines: Sequence[CorpusLine]) -> bool:
        return len(lines) > 1

    def loss(self, network: Network, batch: TensorBatch) -> Tensor:
        """Cross-entropy between the softmax of the scores and the targets, which add up to one."""
        log_chances = self._scores(network, batch).masked_fill(batch.targets.isnan(), MASKED).log_softmax(-1)
        return -(batch.targets.nan_to_num() * log_chances).sum(-1).mean()

    def _scores(self, network: Network, batch: TensorBatch) -> Tensor:
        scores: Tensor = self.head(network.read(_states(network, batch), batch.ages))
        return scores[:, : batch.targets.shape[1], 0].float()


class TurnShift(_ScoredUtterances):
    """Does a new turn start after this utterance?

    Most corpora hold whole turns, where the answer is always yes, so the lines are cut into utterances first. The
    speaker embeddings are withheld, since they would give the answer away.
    """

    def window(self, lines: Sequence[CorpusLine], chance: random.Random) -> Window:
        cut = CorpusSession("", "", tuple(lines)).cut()[-self._encoding.history - 1 :]
        pieces = [
            CorpusLine("therapist" if words[0].speaker == "therapist" else "client", text_of(words)) for words in cut
        ]
        pieces = pieces or list(lines)
        encoded = self._encoding.encode(said(pieces))
        shifts = [float(pieces[-1 - age].role != pieces[-age].role) for age in range(1, encoded.ages[0] + 1)]
        return Window(encoded._replace(speakers=[NOBODY] * len(encoded.tokens)), [], (math.nan, *shifts))

    def loss(self, network: Network, batch: TensorBatch) -> Tensor:
        known = ~batch.targets.isnan()
        scores, shifts = self._scores(network, batch)[known], batch.targets[known]
        return functional.binary_cross_entropy_with_logits(scores, shifts, reduction="sum") / max(len(shifts), 1)


class OrderRecovery(_ScoredUtterances):
    """ListNet: the target is the softmax of the true ranks, highest for the utterance that really came first."""

    def window(self, lines: Sequence[CorpusLine], chance: random.Random) -> Window:
        order = chance.sample(range(len(lines)), len(lines))
        encoded = self._encoding.encode(said([lines[place] for place in order]))
        shown = order[::-1][: encoded.ages[0] + 1]
        weights = [math.exp(-sorted(shown).index(place)) for place in shown]
        return Window(encoded, [], tuple(weight / sum(weights) for weight in weights))


class IntruderDetection(_ScoredUtterances):
    def __init__(self, encoding: Encoding, network: Network, sessions: Sequence[CorpusSession]) -> None:
        super().__init__(encoding, network)
        everything = [line for session in sessions for line in session.lines]
        self._of_role = {role: [line for line in everything if line.role == role] for role in ("therapist", "client")}

    def window(self, lines: Sequence[CorpusLine], chance: random.Random) -> Window:
        """Only an utterance that fits within the limit on tokens can be the intruder."""
        age = chance.randint(0, self._encoding.encode(said(lines)).ages[0])
        here = {line.text for line in lines}
        drawn = chance.choices(self._of_role[lines[-1 - age].role], k=20)
        intruder = next((line for line in drawn if line.text not in here), drawn[0])
        while True:
            changed = [intruder if place == len(lines) - 1 - age else line for place, line in enumerate(lines)]
            encoded = self._encoding.encode(said(changed))
            if age <= encoded.ages[0]:
                return Window(encoded, [], tuple(float(each == age) for each in range(encoded.ages[0] + 1)))
            lines, age = lines[:-1], age - 1  # the intruder was longer, and fell out: make room for it


def _states(network: Network, batch: TensorBatch) -> Tensor:
    states: Tensor = network.attend(network.embed(batch.tokens, batch.speakers), batch.ages).last_hidden_state
    return states
