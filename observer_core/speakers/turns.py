"""Give each word a voice, weighing how it sounds against how likely the speaker is to change just there."""

from collections.abc import Sequence

import numpy as np

from mi_observer.observer_core.coding.cutting import ends_sentence
from mi_observer.observer_core.speakers.phrases import Phrase, change_in_writing, is_listening
from mi_observer.observer_core.speakers.timbre import Floats
from mi_observer.observer_core.speakers.voices import Voices

_RELUCTANCE = 1.3
_INTERRUPTED = 4.0  # log-odds


def voice_of_each_word(phrases: Sequence[Phrase], voices: Voices) -> list[str]:
    words = [word for phrase in phrases for word in phrase.words]
    if not words:
        return []
    odds = np.concatenate([phrase.changes for phrase in phrases])[1:] + list(map(change_in_writing, words, words[1:]))
    odds = _RELUCTANCE * np.minimum(odds, 0)
    for index in range(1, len(words) - 1):
        # Said over the other's speech, it sounds like the other. But nobody says it in their own sentence.
        if is_listening(words[index]) and not ends_sentence(words[index - 1].text):
            odds[index - 1 : index + 1] = _INTERRUPTED
    return [voices.names[voice] for voice in _best_path(voices.evidence(phrases), odds)]


def _best_path(evidence: Floats, changes: Floats) -> list[int]:
    """Viterbi, so that a doubtful scrap follows its neighbours."""
    switch = 1 - np.eye(evidence.shape[1])
    totals, sources = evidence[0], []
    for heard, change in zip(evidence[1:], changes, strict=True):
        ways = totals + change * switch  # (to, from)
        sources.append(ways.argmax(axis=1))
        totals = ways.max(axis=1) + heard
    path = [int(totals.argmax())]
    for source in reversed(sources):
        path.append(int(source[path[-1]]))
    return path[::-1]
