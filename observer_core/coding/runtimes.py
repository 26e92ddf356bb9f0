"""Ways to run the coder's network. torch is imported only where it is needed, as that takes seconds."""

import logging
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from mi_observer.observer_core.coding.encoding import Encoded, Encoding
from mi_observer.observer_core.coding.folder import WEIGHTS, CoderSettings, fingerprint
from mi_observer.observer_core.downloads.store import CACHE
from mi_observer.observer_core.progress import Progress

if TYPE_CHECKING:
    from mi_observer.observer_core.coding.network import Network

Runtime = Callable[[Encoded], NDArray[np.float32]]
"""Gives the logits of each utterance, by age."""


def merged_network(folder: Path, encoding: Encoding) -> "Network":
    from mi_observer.observer_core.coding.network import Network

    settings = CoderSettings.load(folder)
    return Network(settings, settings.backbone_files.fetch(), encoding).load_weights(folder).merge_adapters()


def float_runtime(folder: Path, encoding: Encoding, device: str) -> Runtime:
    import torch

    network = merged_network(folder, encoding).to(device)

    def run(encoded: Encoded) -> NDArray[np.float32]:
        return np.asarray(network(*torch.tensor(encoded, device=device)[:, None])[0].cpu())

    return run


def int8_runtime(folder: Path, encoding: Encoding, progress: Progress) -> Runtime:
    quantised = CACHE / f"coder-smoothed-{fingerprint(folder / WEIGHTS)}.onnx"
    if not quantised.exists():
        from mi_observer.observer_core.coding.smoothing import smooth

        progress("Preparing the coder (only once)", None)
        _quantise(smooth(merged_network(folder, encoding), encoding), quantised)
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # Whisper needs those cores
    session = onnxruntime.InferenceSession(quantised, options, providers=["CPUExecutionProvider"])
    inputs = [each.name for each in session.get_inputs()]  # the export drops those that the network does not use

    # One at a time: a batch shares its quantisation range, which would let a later line change an earlier code.
    def run(encoded: Encoded) -> NDArray[np.float32]:
        given = {name: np.array([getattr(encoded, name)], dtype=np.int64) for name in inputs}
        return np.asarray(session.run(None, given)[0][0])

    return run


def _quantise(network: "Network", target: Path) -> None:
    import torch
    from onnxruntime.quantization import quantize_dynamic

    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch, warnings.catch_warnings(action="ignore"):
        exported, quantised = Path(scratch) / "float.onnx", Path(scratch) / "int8.onnx"
        torch.onnx.export(
            network,
            tuple(torch.zeros(1, 9, dtype=torch.int64) for _ in Encoded._fields),
            exported,
            input_names=list(Encoded._fields),
            dynamic_axes={name: {1: "length"} for name in Encoded._fields},
            dynamo=False,
        )
        logging.disable(logging.WARNING)  # the quantiser advises programmers through the root logger
        try:
            # Seven-bit weights, because processors without VNNI saturate on eight.
            quantize_dynamic(exported, quantised, ["MatMul"], per_channel=True, reduce_range=True)
        finally:
            logging.disable(logging.NOTSET)
        quantised.replace(target)
