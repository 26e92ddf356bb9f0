"""How much of a stretch's speech its words account for. Whisper can skip a passage and be sure of the rest."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Unheard, Word
from mi_observer.observer_core.speech.detection import FRAME, Stretch

_SPOKEN = 0.5  # the detector's chance of speech
A_WORD, _A_PHRASE = SAMPLE_RATE // 4, SAMPLE_RATE  # of speech: the least that is missed alone, and among words
_LEEWAY = SAMPLE_RATE // 8  # in the aligner's times
_SLOWEST_SPEECH = 1.2  # words a second, pauses aside
_FADED, _MOST_EARLY = 10**-2.5, SAMPLE_RATE // 2  # of the loudest frame's power; samples
_MUCH = 0.05  # of all speech


def longest_time_to_say(text: str) -> int:
    """The aligner stretches a word over whatever was skipped before it."""
    return round(SAMPLE_RATE * (0.45 + 0.05 * len(text) + 0.3 * sum(map(str.isdigit, text))))


def speech_in(stretch: Stretch) -> int:
    return FRAME * int(np.sum(stretch.chances >= _SPOKEN))


def to_its_end(last: Word, stretch: Stretch) -> Word:
    """The aligner ends a stretch's last word early, which would clip the line when it is played."""
    power = np.square(stretch.samples[: FRAME * len(stretch.chances)]).reshape(-1, FRAME).mean(axis=1)
    sounding = np.flatnonzero((stretch.chances >= _SPOKEN) & (power > _FADED * power.max(initial=0)))
    end = stretch.start + FRAME * (int(sounding.max(initial=-1)) + 1)
    return replace(last, end=end) if 0 < end - last.end < _MOST_EARLY else last


def unheard_in(stretch: Stretch, words: Sequence[Word]) -> list[Unheard]:
    spoken = stretch.start + FRAME * np.flatnonzero(stretch.chances >= _SPOKEN)
    starts = [stretch.start, *(word.end + _LEEWAY for word in words)]
    ends = [*(max(word.start, word.end - longest_time_to_say(word.text)) - _LEEWAY for word in words), stretch.end]
    between = (spoken[slice(*np.searchsorted(spoken, gap))] for gap in zip(starts, ends, strict=True))
    return [
        Unheard(max(int(frames[0]) - _LEEWAY, stretch.start), min(int(frames[-1]) + FRAME + _LEEWAY, stretch.end))
        for frames in between
        if FRAME * len(frames) >= (_A_PHRASE if words else A_WORD)
    ]


def shortfall(stretch: Stretch, words: Sequence[Word]) -> int:
    """Samples of speech that have no words, or too few. A few words can be spread thinly enough to leave no gap."""
    too_few = speech_in(stretch) - round((len(words) + 1) * SAMPLE_RATE / _SLOWEST_SPEECH)
    return max(sum(gap.end - gap.start for gap in unheard_in(stretch, words)), too_few)


def much_is_missing(analysis: Analysis) -> str | None:
    missing = sum(gap.end - gap.start for gap in analysis.not_understood)
    share = missing / (missing + sum(line.end - line.start for line in analysis.utterances) or 1)
    if share < _MUCH or (missing < 5 * SAMPLE_RATE and analysis.utterances):
        return None
    return (
        f"About {share:.0%} of the speech was not understood, and the scores leave it out. "
        "Listen to those places, and next time put the microphone nearer."
    )
