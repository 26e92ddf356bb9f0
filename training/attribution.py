"""Ways to weigh a coder's input: the thesis's gradients, attention and input reduction, and the deletion test."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from mi_observer.observer_core.codes import CODES, ROLE_CODES, Code
from mi_observer.observer_core.coding.coded import CodesUtterances
from mi_observer.observer_core.coding.encoding import NOT_TEXT, Context
from mi_observer.observer_core.coding.evidence import Place, Weights, evidence_for, places_in, without
from mi_observer.observer_core.coding.folder import CoderSettings
from mi_observer.observer_core.coding.runtimes import merged_network
from mi_observer.observer_core.errors import ObserverError
from mi_observer.training.evaluation import StandardRow, mean_with_interval

Method = Callable[[Code, Context], Weights]
_PATH_STEPS = 8
_RANDOM_DRAWS = 3
_FEWEST_WORDS = 4  # in an anchor, or two words would be most of it


class Inspector:
    """A coder in float, open to inspection. What it gives for tokens is in the order of `encoding.layout`."""

    def __init__(self, folder: Path) -> None:
        self.settings = CoderSettings.load(folder)
        if self.settings.task != "categorise" or self.settings.reading == "gru":
            raise ObserverError(f"Only a transformer that categorises can be inspected, which {folder} is not.")
        self.encoding = self.settings.load_encoding()
        self._network = merged_network(folder, self.encoding)
        self._network.backbone.set_attn_implementation("eager")  # the others keep no attention weights

    def best_code(self, context: Context) -> tuple[Code, float]:
        chances = self._log_chances(*self._inputs(context), context)[0].exp()
        return CODES[int(chances.argmax())], float(chances.max())

    def saliency(self, code: Code, context: Context) -> Tensor:
        """The length of the gradient at each token."""
        embedded, ages = self._inputs(context)
        lengths: Tensor = self._gradients(embedded, ages, code, context)[0].norm(dim=-1)
        return lengths

    def gradient_times_input(self, code: Code, context: Context, steps: int = 1) -> Tensor:
        """With several steps, integrated gradients, from words that are all zeros."""
        embedded, ages = self._inputs(context)
        words = embedded * torch.tensor([token.offset != NOT_TEXT for token in self.encoding.layout(context)])[:, None]
        faded = (torch.arange(steps) + 0.5 * (steps > 1))[:, None, None] / steps
        gradients = self._gradients(embedded - faded * words, ages.expand(steps, -1), code, context)
        return (gradients.mean(0) * words[0]).sum(-1)

    def attention(self, context: Context) -> Tensor:
        """(layer, head, query, key)."""
        return torch.cat(self._network.attend(*self._inputs(context), output_attentions=True).attentions)

    def attention_from_anchor(self, _code: Code, context: Context) -> Tensor:
        """In the last layer, over all heads, from the tokens that the code is read from."""
        return self._network.read(self.attention(context)[-1].mean(0)[None], self._inputs(context)[1])[0, 0]

    def by_word(self, weights: Tensor, context: Context) -> Weights:
        """The sums over each word's tokens. Special tokens belong to no word."""
        places = places_in(context)
        owners = {(p.age, p.offset + letter): p for p in places for letter in range(len(p.word))}
        sums: Weights = {}
        for token, weight in zip(self.encoding.layout(context), weights.tolist(), strict=True):
            if place := owners.get((token.age, token.offset)):
                sums[place] = sums.get(place, 0.0) + weight
        return sums

    def reductions(self, context: Context) -> Iterator[tuple[list[Place], float]]:
        """Input reduction (Feng et al. 2018): the words removed so far, least salient first, while the code holds."""
        code, chance = self.best_code(context)
        removed: list[Place] = []
        kept, now = places_in(context), code
        while now == code:
            yield list(removed), chance
            if len(kept) <= 1:
                return
            reduced = without(context, removed)
            weights = self.by_word(self.gradient_times_input(code, reduced), reduced)
            scores = [abs(weights.get(place, 0.0)) for place in places_in(reduced)]
            removed.append(kept.pop(int(np.argmin(scores))))
            now, chance = self.best_code(without(context, removed))

    def _inputs(self, context: Context) -> tuple[Tensor, Tensor]:
        tokens, ages, speakers = torch.tensor(self.encoding.encode(context))[:, None]
        return self._network.embed(tokens, speakers), ages

    def _log_chances(self, embedded: Tensor, ages: Tensor, context: Context) -> Tensor:
        network = self._network
        logits = network.head(network.read(network.attend(embedded, ages).last_hidden_state, ages))[:, 0, : len(CODES)]
        foreign = torch.tensor([code not in ROLE_CODES[context[-1][0]] for code in CODES])
        calibrated: Tensor = logits / self.settings.temperature
        return calibrated.masked_fill(foreign, -torch.inf).log_softmax(-1)

    def _gradients(self, embedded: Tensor, ages: Tensor, code: Code, context: Context) -> Tensor:
        embedded = embedded.detach().requires_grad_()
        return torch.autograd.grad(self._log_chances(embedded, ages, context)[:, CODES.index(code)].sum(), embedded)[0]


def methods(coder: CodesUtterances, inspector: Inspector) -> dict[str, Method]:
    """The app's own is the first."""

    def over_words(weigh: Callable[[Code, Context], Tensor]) -> Method:
        return lambda code, context: inspector.by_word(weigh(code, context), context)

    def each_deleted(code: Code, context: Context) -> Weights:
        return {place: -coder.code(without(context, [place])).probabilities[code] for place in places_in(context)}

    return {
        "sifted-deletion": lambda code, context: evidence_for(code, context, coder),
        "gradient": over_words(inspector.saliency),
        "attention": over_words(inspector.attention_from_anchor),
        "gradient-times-input": over_words(inspector.gradient_times_input),
        "integrated-gradients": over_words(partial(inspector.gradient_times_input, steps=_PATH_STEPS)),
        "every-deletion": each_deleted,
    }


def deletion_report(
    rows: Sequence[StandardRow], count: int, coder: CodesUtterances, tried: dict[str, Method]
) -> dict[str, Any]:
    """How far the code's probability falls without each method's top two words, and without two at random."""
    chance = random.Random(0)
    usable = [row for row in rows if len(row.line.text.split()) >= _FEWEST_WORDS]
    if not (sample := chance.sample(usable, min(count, len(usable)))):
        raise ObserverError(f"The deletion test needs labelled lines of {_FEWEST_WORDS} words or more.")
    falls: dict[str, list[float]] = {name: [] for name in ("the anchor", "anchor and history", *tried)}
    seconds = dict.fromkeys(tried, 0.0)
    for row in tqdm(sample, "Deleting words", unit="line", mininterval=5):
        coding, places = coder.code(row.context), places_in(row.context)
        pools = {"the anchor": [place for place in places if not place.age], "anchor and history": places}
        choices = {name: [chance.sample(pool, 2) for _ in range(_RANDOM_DRAWS)] for name, pool in pools.items()}
        for name, method in tried.items():
            began, weights = time.process_time(), method(coding.code, row.context)
            seconds[name] += time.process_time() - began
            choices[name] = [sorted(weights, key=weights.__getitem__, reverse=True)[:2]]
        for name, pairs in choices.items():
            after = [coder.code(without(row.context, pair)).probabilities[coding.code] for pair in pairs]
            falls[name].append(coding.probabilities[coding.code] - float(np.mean(after)))
    means = {
        name: mean_with_interval(np.array(each), [row.session.id for row in sample]) for name, each in falls.items()
    }
    by_chance = {name: means[name] for name in pools}
    hardest = max(each["mean"] for each in by_chance.values())
    top = {
        name: means[name]
        | {
            "times the larger random fall": round(means[name]["mean"] / hardest, 1) if hardest > 0 else None,
            "CPU seconds a line": round(seconds[name] / len(sample), 2),
        }
        for name in tried
    }
    return {"lines": len(sample), "fall without two random words of": by_chance, "fall without the top two words": top}
