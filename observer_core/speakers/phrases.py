"""Group a stretch's words into phrases, each short enough to hold only one voice."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from mi_observer.observer_core.coding.cutting import ends_sentence, plain
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Word, text_of
from mi_observer.observer_core.speakers.timbre import FRAME, Floats, Timbre
from mi_observer.observer_core.speakers.voice_models import Segmentation, VoiceModel, Voiceprint
from mi_observer.observer_core.speech.detection import Stretch

_PER_SECOND = SAMPLE_RATE // FRAME
_LONGEST = 240  # frames
_SAME_CUT = 15  # frames by which Whisper's times wander between two hearings
_TOO_SHORT_FOR_TWO = 3 * SAMPLE_RATE // 2
_LIKELY_CHANGE = -2.0  # log-odds
_CHANGE_AT_A_PAUSE = -2.5
_LISTENING = re.compile(r"m+-?h+m+|uh-?huh")


@dataclass(frozen=True, eq=False)
class Phrase:
    words: tuple[Word, ...]
    voiceprint: Voiceprint
    seconds: float
    timbres: Floats  # (words, features)
    shares: Floats  # each word's share of the sound
    changes: Floats  # before each word, the log-odds of a change of voice, judged by sound alone

    @cached_property
    def text(self) -> str:
        return text_of(self.words)


def is_listening(word: Word) -> bool:
    """An "mm-hm". A "yeah" or an "okay" is as often the speaker's own."""
    return _LISTENING.fullmatch(plain(word.text)) is not None


def change_in_writing(before: Word, after: Word) -> float:
    """What Whisper's punctuation adds to the log-odds of a change of voice."""
    if is_listening(before) or is_listening(after):
        return 5.0
    capital = after.text[:1].isupper() and after.text.split("'")[0] != "I"
    return 1.5 * ends_sentence(before.text) + 1.7 * before.text.endswith((",", ".", "?", "!", "-")) + 1.3 * capital


def find_phrases(
    stretch: Stretch, words: Sequence[Word], voices: VoiceModel, segmentation: Segmentation | None
) -> list[Phrase]:
    if not words:
        return []
    sound = _Sound(stretch.samples.tobytes(), voices, segmentation)
    spans = [((word.start - stretch.start) // FRAME, (word.end - stretch.start) // FRAME) for word in words]
    # Whisper counts the pause before a word as part of it, so the cut may lie well inside.
    inner = [sound.timbre.quietest(start - 5, max(start + 8, end - 15)) for start, end in spans[1:]]
    edges = np.maximum.accumulate([0, *inner, len(sound.timbre)]).tolist()
    changes = np.array([_CHANGE_AT_A_PAUSE, *map(sound.change_at, spans, spans[1:], inner)])
    odds = changes + np.array([0, *map(change_in_writing, words, words[1:])])
    cuts = [i for i in range(1, len(words)) if odds[i] > _LIKELY_CHANGE or ends_sentence(words[i - 1].text)]
    phrases = []
    for sentence in pairwise([0, *cuts, len(words)]):
        for first, last in _shortened(*sentence, edges, odds):
            start, end = sound.timbre.audible(edges[first], edges[last])
            own = list(pairwise(np.clip(edges[first : last + 1], start, end).tolist()))
            lengths = np.clip([b - a for a, b in own], 5, 50)
            phrases.append(
                Phrase(
                    tuple(words[first:last]),
                    sound.voiceprint(start, end),
                    (end - start) / _PER_SECOND,
                    np.array([sound.timbre.of(*span) for span in own]),
                    lengths / lengths.sum(),
                    changes[first:last],
                )
            )
    return phrases


def _shortened(first: int, last: int, edges: list[int], odds: Floats) -> Iterator[tuple[int, int]]:
    """Cut a long run of words where a change is likeliest, leaning to the middle: Whisper runs two people into one."""
    length = edges[last] - edges[first]
    if last - first < 2 or length <= _LONGEST:
        yield first, last
        return
    shorter_side = [min(edge - edges[first], edges[last] - edge, _PER_SECOND) for edge in edges[first + 1 : last]]
    cut = first + 1 + int(np.argmax(odds[first + 1 : last] + 3 * np.array(shorter_side) / _PER_SECOND))
    yield from _shortened(first, cut, edges, odds)
    yield from _shortened(cut, last, edges, odds)


@lru_cache(maxsize=16)
class _Sound:
    """What the models have made of one stretch, kept because Whisper hears a stretch more than once."""

    def __init__(self, samples: bytes, voices: VoiceModel, segmentation: Segmentation | None) -> None:
        self._samples, self._voices, self._segmentation = np.frombuffer(samples, np.float32), voices, segmentation
        self._voiceprints: dict[tuple[int, int], Voiceprint] = {}
        self.timbre = Timbre(self._samples)

    def voiceprint(self, start: int, end: int) -> Voiceprint:
        slack = min(_SAME_CUT, (end - start) // 8)
        for (known_start, known_end), known in self._voiceprints.items():
            if abs(known_start - start) <= slack and abs(known_end - end) <= slack:
                return known
        samples = self._samples[max(min(start, end - _PER_SECOND // 5), 0) * FRAME : end * FRAME]
        return self._voiceprints.setdefault((start, end), self._voices.voiceprint(samples))

    def change_at(self, before: tuple[int, int], after: tuple[int, int], place: int) -> float:
        """Log-odds of a change of voice between two words. The weights are rounded from a logistic regression."""
        decibels, colour = self.timbre.contrast(place)
        odds = -7 + 0.05 * decibels + 2.2 * colour + 2.5 * min((after[1] - after[0]) / _PER_SECOND, 1)
        if self._activity is None:
            return odds
        return odds - 0.5 + 2.5 * float(np.abs(self._speaking(*before) - self._speaking(*after)).sum())

    @cached_property
    def _activity(self) -> Floats | None:
        if self._segmentation is None or len(self._samples) <= _TOO_SHORT_FOR_TWO:
            return None
        return self._segmentation.activity(self._samples).astype(np.float64)

    def _speaking(self, start: int, end: int) -> Floats:
        assert self._activity is not None
        scale = len(self._activity) / len(self.timbre)
        first = min(max(int(start * scale), 0), len(self._activity) - 1)
        heard: Floats = self._activity[first : max(int(end * scale), first) + 1].mean(axis=0) + 0.02
        return heard / float(heard.sum())
