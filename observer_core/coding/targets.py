"""Propose a session's target behaviour from its words."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping

SELDOM_ABOUT_IT = (
    "The client seems to say little about the target behaviour, and talk about anything else is not counted as change "
    "or sustain talk. Check the target, or put it in the client's own words."
)
_LEAST_CHANCE = 0.3


def word_features(texts: Iterable[str]) -> dict[str, float]:
    counts = Counter(word for text in texts for word in re.findall(r"[a-z]{3,}", text.lower()))
    return {word: math.log1p(count) for word, count in counts.items()}


def propose_target(texts: Iterable[str], target_words: Mapping[str, Mapping[str, float]]) -> str:
    """The likeliest, if it is likely enough and some word speaks for it. One of the targets is itself empty."""
    features = word_features(texts)
    odds = {
        target: math.exp(sum(weight * features.get(word, 0) for word, weight in words.items()))
        for target, words in target_words.items()
    }
    likely = [target for target, each in odds.items() if each > max(_LEAST_CHANCE * sum(odds.values()), 1)]
    return max(likely, key=odds.__getitem__, default="")
