"""Propose a session's target behaviour from its words."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping

_LEAST_CHANCE = 0.5


def word_features(texts: Iterable[str]) -> dict[str, float]:
    counts = Counter(word for text in texts for word in re.findall(r"[a-z]{3,}", text.lower()))
    return {word: math.log1p(count) for word, count in counts.items()}


def propose_target(texts: Iterable[str], target_words: Mapping[str, Mapping[str, float]]) -> str:
    """Empty unless one target is likelier than the others put together. One of the targets is itself empty."""
    features = word_features(texts)
    odds = {
        target: math.exp(sum(weight * features.get(word, 0) for word, weight in words.items()))
        for target, words in target_words.items()
    }
    return next((target for target, each in odds.items() if each > _LEAST_CHANCE * sum(odds.values())), "")
