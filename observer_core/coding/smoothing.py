"""Ready a backbone for int8 (SmoothQuant, Xiao et al. 2023).

A few of a transformer's channels are far larger than the rest, which rounding then flattens. Shrinking such a
channel and enlarging its weights to match leaves the result the same in float, and much nearer to it in int8.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from mi_observer.observer_core.coding.encoding import Context, Encoding
from mi_observer.observer_core.coding.network import Network

# Made up. The large channels are the same for any text, so a little is enough to find them.
_SAMPLE: Context = [
    ("therapist", "So, what brings you in today? Tell me a bit about it."),
    ("client", "um i don't know my doctor said 6 drinks a night is too many but i can't sleep without them"),
    ("therapist", "Mm-hmm."),
    ("client", "And my daughter, Anna, won't visit any more, which I hate. I guess I could- could cut down."),
    ("therapist", "You miss her, and you're worried about the nights. Alcohol does make sleep lighter."),
]
_SHARE = 0.65  # of each channel's size that moves into the weights


class Smoothed(nn.Module):
    def __init__(self, linear: nn.Linear, largest: Tensor) -> None:
        super().__init__()
        sizes = largest.maximum(largest.median()) ** _SHARE
        self.shrink = nn.Buffer(1 / sizes, persistent=False)
        linear.weight.data *= sizes
        self.linear: nn.Module = linear

    def forward(self, states: Tensor) -> Tensor:
        result: Tensor = self.linear(states * self.shrink)
        return result


def smooth(network: Network, encoding: Encoding) -> Network:
    """Wrap each of the backbone's frozen linear layers in `Smoothed`."""
    layers = {
        name: module
        for name, module in network.backbone.named_modules()
        if isinstance(module, nn.Linear) and not module.weight.requires_grad
    }
    largest: dict[str, Tensor] = {}

    def measure(name: str) -> Callable[[nn.Module, tuple[Tensor]], None]:
        return lambda _layer, inputs: largest.update({name: inputs[0].abs().flatten(0, -2).amax(0)})

    hooks = [layer.register_forward_pre_hook(measure(name)) for name, layer in layers.items()]
    with torch.no_grad():
        network(*torch.tensor(encoding.encode(_SAMPLE))[:, None])
    for hook, (name, layer) in zip(hooks, layers.items(), strict=True):
        hook.remove()
        network.backbone.set_submodule(name, Smoothed(layer, largest[name]))
    return network
