"""A small sentence encoder, which tells whether two texts are about the same thing."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from mi_observer.observer_core.coding.backbone import LIKENESS
from mi_observer.observer_core.downloads.store import HOW_TO_GET
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.progress import Progress, no_progress

Vectors = NDArray[np.float32]
Embed = Callable[[str], Vectors]
"""Gives a text's meaning as a vector of length 1."""

_MOST_TOKENS = 256


def load_likeness(progress: Progress = no_progress) -> Embed:
    return _loaded(LIKENESS.fetch(progress))


@lru_cache(1)
def _loaded(folder: Path) -> Embed:
    words, network = (str(folder / name) for name in LIKENESS.kept_as)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    try:
        tokenizer = Tokenizer.from_file(words)
        session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # neither library's errors have a narrower base
        raise ObserverError(f"{LIKENESS.repository} is damaged. To replace it, {HOW_TO_GET}.") from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)

    @lru_cache(64)
    def embed(text: str) -> Vectors:
        tokens = np.array([tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        return unit(session.run(None, given)[0][0].mean(axis=0))

    return embed


def unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
