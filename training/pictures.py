"""The thesis's three views of a coder at work: gradient saliency, input reduction and attention maps."""

from itertools import groupby
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from mi_observer.observer_core.coding.encoding import NOT_TEXT, Context
from mi_observer.observer_core.coding.evidence import places_in
from mi_observer.observer_core.errors import ObserverError
from mi_observer.training.attribution import Inspector

_COLOURS = {"anchor": "#1d6a8a", "history": "#8fb9cb", "special token": "#a0a4ab"}
_MOST_STEPS = 30  # rows in the picture of input reduction


@matplotlib.rc_context({"text.parse_math": False, "font.size": 9, "savefig.dpi": 120})
def draw(inspector: Inspector, context: Context, folder: Path, close_up: tuple[int, int] | None) -> list[Path]:
    """`close_up` is a layer and a head, counted from 1. With none, it is the last layer's first head."""
    context = context[-1 - inspector.encoding.layout(context)[0].age :]
    layout, attention = inspector.encoding.layout(context), inspector.attention(context).numpy()
    layer, head = close_up or (len(attention), 1)
    if not (1 <= layer <= attention.shape[0] and 1 <= head <= attention.shape[1]):
        raise ObserverError(f"This coder has {attention.shape[0]} layers of {attention.shape[1]} heads. Choose again.")
    names = [inspector.encoding.spelling(token.id).lstrip("Ġ▁") for token in layout]
    kinds = ["special token" if t.offset == NOT_TEXT else "history" if t.age else "anchor" for t in layout]
    code, chance = inspector.best_code(context)
    verdict = f"{code}, {chance:.0%}"
    figures = {
        "saliency.png": _saliency(inspector.saliency(code, context).numpy(), names, kinds, verdict),
        "reduction.png": _reduction(inspector, context, code),
        "attention.png": _all_heads(attention, verdict),
        f"attention-{layer}-{head}.png": _one_head(
            attention[layer - 1, head - 1], names, f"layer {layer}, head {head}"
        ),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, figure in figures.items():
        figure.savefig(folder / name, bbox_inches="tight")
    return [folder / name for name in figures]


def _saliency(lengths: Any, names: list[str], kinds: list[str], verdict: str) -> Figure:
    figure = Figure((max(0.17 * len(names), 6), 3))
    axes = figure.subplots()
    axes.bar(range(len(names)), 100 * lengths / lengths.sum(), color=[_COLOURS[kind] for kind in kinds])
    axes.set_xticks(range(len(names)), names, rotation=90)
    axes.set(title=f"Gradient saliency ({verdict})", ylabel="Share of the gradient (%)", xlim=(-1, len(names)))
    axes.legend(handles=[Patch(color=c, label=kind) for kind, c in _COLOURS.items()], frameon=False, loc=(1.01, 0.6))
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def _reduction(inspector: Inspector, context: Context, code: str) -> Figure:
    places, steps = places_in(context), list(inspector.reductions(context))
    shown = [steps[int(place)] for place in np.unique(np.linspace(0, len(steps) - 1, _MOST_STEPS).round())]
    figure = Figure((1, 0.2 * len(shown) + 0.2))
    axes = figure.add_axes((0, 0, 1, 1), ylim=(len(shown), -1))
    axes.set_axis_off()
    axes.set_title(f"Input reduction: the least salient word goes, for as long as the code stays {code}", loc="left")
    for row, (removed, chance) in enumerate(shown):
        parts = [f"{chance:4.0%}"]
        for age, words in groupby(places, lambda place: place.age):
            parts += [f" {context[-1 - age][0][0].upper()}:"]
            parts += ["·" * len(place.word) if place in removed else place.word for place in words]
        axes.text(0, row, " ".join(parts), family="monospace", va="center")
    return figure


def _all_heads(attention: Any, verdict: str) -> Figure:
    """One image, since a hundred axes take seconds to draw."""
    layers, heads, size, _ = attention.shape
    gap = max(size // 12, 1)
    padded = np.pad(attention**0.5, ((0, 0), (0, 0), (0, gap), (0, gap)), constant_values=np.nan)
    figure = Figure((0.9 * heads + 1, 0.9 * layers + 1))
    axes = figure.subplots()
    axes.imshow(np.block([list(layer) for layer in padded]), "viridis", vmin=0, vmax=1, interpolation="nearest")
    axes.set_xticks(np.arange(heads) * (size + gap) + size / 2, map(str, range(1, heads + 1)))
    axes.set_yticks(np.arange(layers) * (size + gap) + size / 2, map(str, range(1, layers + 1)))
    title = f"Attention ({verdict}). In each square, rows attend to columns; brightness is the weight's square root"
    axes.set(title=title, xlabel="Head", ylabel="Layer", frame_on=False)
    return figure


def _one_head(weights: Any, names: list[str], which: str) -> Figure:
    side = 0.15 * len(names) + 2
    figure = Figure((side + 1, side))
    axes = figure.subplots()
    figure.colorbar(axes.imshow(weights, "Blues", vmin=0), shrink=0.5)
    axes.set_xticks(range(len(names)), names, rotation=90)
    axes.set_yticks(range(len(names)), names)
    axes.set(title=f"Attention in {which}", xlabel="To", ylabel="From")
    return figure
