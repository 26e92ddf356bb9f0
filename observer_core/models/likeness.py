"""A small sentence encoder, by which practice tells whether a reply is about what the client said."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from mi_observer.observer_core.models.catalogue import LIKENESS

_MOST_TOKENS = 256


def load_likeness() -> Callable[[str], NDArray[np.float32]] | None:
    """Gives vectors of length 1. None if the model is missing or damaged, which the checks report."""
    if not (folder := LIKENESS.cached()):
        return None
    words, network = (str(folder / name) for name in LIKENESS.kept_as)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    try:
        tokenizer = Tokenizer.from_file(words)
        session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
    except Exception:  # neither library's errors have a narrower base
        return None
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)

    @lru_cache(64)
    def embed(text: str) -> NDArray[np.float32]:
        tokens = np.array([tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        mean: NDArray[np.float32] = session.run(None, given)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)

    return embed
