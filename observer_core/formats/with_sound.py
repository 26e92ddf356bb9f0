"""Join what was heard in a recording to a transcript, or to the other people's recordings.

Both take the analyses that the pipeline gives for sound, and use only their words.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import numpy as np

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.coding.coded import utterance_from
from mi_observer.observer_core.coding.cutting import cut_utterances
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Turn, Unheard, Utterance, Word, text_of
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.finding import track_speaker
from mi_observer.observer_core.formats.matching import matching_runs
from mi_observer.observer_core.formats.preparing import Choices, Dialogue, settle_roles
from mi_observer.observer_core.formats.times import USUAL_WORD
from mi_observer.observer_core.formats.transcript import Transcript

_ANOTHER_SESSION, _ROUGH = 0.3, 0.6  # shares of the transcript's words that were heard


def on_recording(dialogue: Dialogue, length: int) -> Dialogue:
    """For a transcript that keeps its own times. `length` is the recording's, in samples."""
    overruns = (dialogue.duration or 0) > length + 30 * SAMPLE_RATE
    notes = ["The transcript runs on after the recording ends. Check that they are of one session."] * overruns
    return replace(dialogue, duration=max(length, dialogue.duration or 0), warnings=(*dialogue.warnings, *notes))


def aligned(dialogue: Dialogue, heard: Analysis) -> Dialogue:
    """Give a transcript's words the times of the same words in its recording. Its text and roles stand."""
    # In the order of the page, which for a sentence around a listener's "mm-hm" is not that of the utterances.
    written = sorted((word for line in dialogue.utterances for word in line.words), key=lambda word: word.start)
    spoken = _words_of(heard)
    pairs = [
        (wrote + step, spoken[said + step])
        for wrote, said, size in matching_runs([*map(_key, written)], [*map(_key, spoken)])
        if size > 1 or len(written) < 4  # single words match by chance
        for step in range(size)
    ]
    if len(pairs) <= _ANOTHER_SESSION * len(written):
        raise ObserverError("The transcript's words are not those of the recording. Import them one at a time.")
    places = [place + side for place, _ in pairs for side in (0.0, 0.999)]
    times = [time for _, word in pairs for time in (word.start, word.end)]
    first = max(times[0] - (places[0] + 1) * USUAL_WORD, 0)
    last = min(times[-1] + (len(written) - places[-1]) * USUAL_WORD, heard.duration or 0)
    curve = [-1, *places, len(written)], np.maximum.accumulate([first, *times, last])
    starts, ends = (np.interp(np.arange(len(written)) + side, *curve).round().tolist() for side in (0.0, 0.999))
    moved = {
        id(word): replace(word, start=int(s), end=int(e)) for word, s, e in zip(written, starts, ends, strict=True)
    }
    lines: list[Utterance] = []
    for line in dialogue.utterances:
        words = tuple(moved[id(word)] for word in line.words)
        start, end = (words[0].start, words[-1].end) if words else (lines[-1].end if lines else 0,) * 2
        lines.append(replace(line, start=start, end=end, words=words))
    share = len(pairs) / len(written)
    notes = [f"Only {share:.0%} of the transcript's words were heard, so its times are rough."] * (share < _ROUGH)
    return replace(
        dialogue,
        utterances=tuple(lines),
        duration=heard.duration,
        warnings=(*dialogue.warnings, *notes),
        models={"speech": f"{heard.models['speech']}, for times only"},
        not_understood=_untranscribed(heard.not_understood, moved.values()),
        needs_aligning=False,
    )


def from_tracks(
    tracks: Sequence[tuple[Path, Analysis]], therapist: str | None = None, client: str | None = None
) -> Dialogue:
    """One recording for each person: the file says who spoke. Someone who rejoined has two."""
    voices: dict[str, list[Word]] = {}
    for path, heard in tracks:
        speaker = track_speaker(path)
        voices.setdefault(speaker, []).extend(replace(word, speaker=speaker) for word in _words_of(heard))
    # Cut one person at a time, so that talking over each other does not chop sentences.
    pieces = [p for words in voices.values() for p in cut_utterances(sorted(words, key=lambda w: w.start), timed=True)]
    pieces.sort(key=lambda words: words[0].start)
    turns = tuple(Turn(words[0].speaker, text_of(words)) for words in pieces)
    roles, doubts = settle_roles(Transcript("the meeting", turns), Choices(therapist, client=client), may_guess=True)
    return Dialogue(
        tuple(utterance_from(words, roles[words[0].speaker], number) for number, words in enumerate(pieces)),
        max(heard.duration or 0 for _, heard in tracks),
        tuple(doubts),
        models={"speech": tracks[0][1].models["speech"], "voices": "channels: one file for each person"},
        not_understood=_united(gap for _, heard in tracks for gap in heard.not_understood),
        needs_aligning=False,
    )


def mixed(sounds: Iterable[Iterable[Samples]]) -> Iterator[Samples]:
    """Play `AudioFile`s together, whose blocks are all of one length but for the last."""
    for blocks in zip_longest(*sounds, fillvalue=np.zeros(0, np.float32)):
        total = np.zeros(max(map(len, blocks)), np.float32)
        for block in blocks:
            total[: len(block)] += block.reshape(len(block), -1).sum(1) if len(block) else 0
        yield total.clip(-1, 1)


def _untranscribed(gaps: Iterable[Unheard], written: Iterable[Word]) -> tuple[Unheard, ...]:
    """What the speech model did not understand is lost only where the transcript has no words either."""
    middles = sorted((word.start + word.end) // 2 for word in written)
    return tuple(gap for gap in gaps if bisect_left(middles, gap.start) == bisect_left(middles, gap.end))


def _united(gaps: Iterable[Unheard]) -> tuple[Unheard, ...]:
    united: list[Unheard] = []
    for gap in sorted(gaps, key=lambda gap: gap.start):
        if united and gap.start <= united[-1].end:
            united[-1] = Unheard(united[-1].start, max(gap.end, united[-1].end))
        else:
            united.append(gap)
    return tuple(united)


def _words_of(heard: Analysis) -> list[Word]:
    return sorted((word for line in heard.utterances for word in line.words), key=lambda word: word.start)


def _key(word: Word) -> str:
    return re.sub(r"\W", "", word.text.casefold())
