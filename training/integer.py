"""Run a frozen backbone's matrix products in int8, forwards and backwards, which a CPU does twice as fast.

The adapters stay in float. They also learn under much the same rounding as the app's quantised coder has.
"""

import warnings
from typing import Any

import torch
from torch import Tensor, nn

from mi_observer.observer_core.coding.encoding import Encoding
from mi_observer.observer_core.coding.network import Network
from mi_observer.observer_core.coding.smoothing import Smoothed, smooth


def _packed(weight: Tensor) -> Any:
    scales = weight.abs().amax(1).clamp(min=1e-8) / 127
    with warnings.catch_warnings(action="ignore"):  # torch plans to move these operators to another package
        rounded = torch.quantize_per_channel(weight, scales, torch.zeros_like(scales).long(), 0, torch.qint8)
    return torch.ops.quantized.linear_prepack(rounded, None)


def _product(rows: Tensor, packed: Any) -> Tensor:
    """The operator has one scale for its whole input, so each token is brought to a common one first."""
    scales = rows.abs().amax(-1, keepdim=True).clamp_(min=1e-20)
    product: Tensor = torch.ops.quantized.linear_dynamic(rows / scales, packed, True).mul_(scales)
    return product


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, states: Tensor, layer: "IntegerLinear") -> Tensor:
        context.layer = layer
        return _product(states, layer.forwards).add_(layer.bias)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _product(gradients[0].contiguous(), context.layer.backwards), None


class IntegerLinear(nn.Module):
    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.forwards, self.backwards = _packed(frozen.weight.data), _packed(frozen.weight.data.T.contiguous())
        self.bias = torch.zeros(1) if frozen.bias is None else frozen.bias.data

    def forward(self, states: Tensor) -> Tensor:
        product: Tensor = _Product.apply(states, self)
        return product


def use_integers(network: Network, encoding: Encoding) -> None:
    if "onednn" in torch.backends.quantized.supported_engines:
        torch.backends.quantized.engine = "onednn"  # the quickest, where there is a choice
    for module in list(smooth(network, encoding).modules()):
        if isinstance(module, Smoothed) and isinstance(module.linear, nn.Linear):
            module.linear = IntegerLinear(module.linear)
