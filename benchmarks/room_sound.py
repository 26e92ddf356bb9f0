"""Conversations made from read speech, heard through one microphone in a simulated room."""

import csv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, cycle
from pathlib import Path

import numpy as np
import pyroomacoustics
from scipy import signal

from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Word

_FRAME = SAMPLE_RATE // 100


@dataclass(frozen=True)
class Speech:
    samples: Samples
    words: list[Word]

    @property
    def speaker(self) -> str:
        return self.words[0].speaker


def readers(folder: Path) -> dict[str, str]:
    """Each reader's sex."""
    return {row["speaker"]: row["sex"] for row in _clips(folder)}


def reading(folder: Path, reader: str, hear: Callable[[Samples], list[Word]]) -> Speech:
    """All of a reader's clips in a row, at one level, with the words that are heard in them while they are clean."""
    paths = [folder / reader / f"{row['id']}.flac" for row in _clips(folder) if row["speaker"] == reader]
    clips = (np.concatenate(list(AudioFile(path))) for path in paths)
    samples = np.concatenate([clip * np.float32(0.05 / clip.std()) for clip in clips])
    return Speech(samples, [replace(word, speaker=reader) for word in hear(samples)])


def split(speech: Speech, seconds: float) -> tuple[Speech, Speech]:
    """What is said before and after about this time."""
    count = sum(word.end <= seconds * SAMPLE_RATE for word in speech.words)
    cut = speech.words[count].start
    return Speech(speech.samples[:cut], speech.words[:count]), Speech(
        speech.samples[cut:], _moved(speech.words[count:], -cut)
    )


def turns_of(speech: Speech, lengths: Sequence[int]) -> Iterator[Speech]:
    """Cut a reading into turns of about these many words, each at the quietest place near its end."""
    words, loudness = speech.words, _loudness(speech.samples)
    places = [
        (low := max(word.start // _FRAME - 5, 0)) + int(loudness[low : word.start // _FRAME + 8].argmin())
        for word in words
    ] + [len(loudness) - 1]
    first = 0
    for length in cycle(lengths):
        slack = min(length // 3, 3)
        near = [min(first + length + step, len(words)) for step in range(-slack, slack + 1)]
        last = min(near, key=lambda index: loudness[places[index]])
        heard = places[first] + np.flatnonzero(loudness[places[first] : places[last] + 1] > 0.01)
        if len(heard):
            start, end = max(heard[0] - 5, places[first]) * _FRAME, min(heard[-1] + 10, places[last]) * _FRAME
            inside = [replace(w, start=max(w.start, start), end=min(w.end, end)) for w in words[first:last]]
            yield Speech(speech.samples[start:end], _moved(inside, -start))
        if (first := last) == len(words):
            return


def quick_turns(speech: Speech, rng: np.random.Generator) -> Iterator[Speech]:
    """A quarter have three words or fewer, and most of the rest last two to six seconds."""
    lengths = [int(rng.integers(1, 4) if rng.random() < 0.25 else rng.integers(4, 21)) for _ in range(100)]
    return turns_of(speech, lengths)


def alternating(*each: Iterator[Speech]) -> list[Speech]:
    """Take turns until someone has no more to read."""
    return list(chain.from_iterable(zip(*each, strict=False)))


def quick_succession(turns: Sequence[Speech], rng: np.random.Generator) -> list[tuple[int, Speech]]:
    """Give each turn its start. A quarter cut in up to half a second early, and the rest follow within as long."""
    placed, end = [], SAMPLE_RATE
    for turn in turns:
        gap = -rng.uniform(0.1, 0.5) if rng.random() < 0.25 else rng.uniform(0, 0.5)
        start = end + max(int(gap * SAMPLE_RATE), -len(turn.samples) // 2)
        placed.append((start, turn))
        end = start + len(turn.samples)
    return placed


def in_a_room(placed: Sequence[tuple[int, Speech]], decibels: dict[str, float], rng: np.random.Generator) -> Speech:
    """Each speaker reaches the microphone at their `decibels`, over noise 15 to 25 dB below the quietest."""
    size = rng.uniform([3.5, 3, 2.4], [5.5, 4.5, 3])
    absorption, order = pyroomacoustics.inverse_sabine(rng.uniform(0.3, 0.6), size)
    room = pyroomacoustics.ShoeBox(
        size, fs=SAMPLE_RATE, materials=pyroomacoustics.Material(absorption), max_order=min(order, 40)
    )
    microphone = np.array([size[0] / 2 + 0.1, size[1] / 2 - 0.1, 0.8])
    room.add_microphone(microphone)
    for _ in decibels:
        angle, distance = rng.uniform(0, 2 * np.pi), rng.uniform(0.6, 1.3)
        room.add_source(microphone + np.array([distance * np.cos(angle), distance * np.sin(angle), 0.4]))
    room.compute_rir()
    length = max(start + len(turn.samples) for start, turn in placed) + SAMPLE_RATE
    mixed = signal.lfilter([1], [1, -0.9], rng.normal(size=length))  # a fan's rumble more than a hiss
    mixed *= 0.05 * 10 ** ((min(decibels.values()) - rng.uniform(15, 25)) / 20) / mixed.std()
    for (speaker, level), response in zip(decibels.items(), room.rir[0], strict=True):
        dry = np.zeros(length)
        for start, turn in placed:
            if turn.speaker == speaker:
                dry[start : start + len(turn.samples)] += turn.samples
        wet = signal.oaconvolve(dry, response)[:length]
        mixed += wet * 10 ** (level / 20) * dry.std() / wet.std()
    band = signal.butter(2, [rng.uniform(80, 200), rng.uniform(5000, 7500)], "bandpass", fs=SAMPLE_RATE, output="sos")
    words = [word for start, turn in placed for word in _moved(turn.words, start)]
    return Speech(signal.sosfilt(band, mixed).astype(np.float32), words)


def quick_exchange(loud: Speech, quiet: Speech, rng: np.random.Generator, quieter_by: float = 12) -> Speech:
    turns = alternating(quick_turns(loud, rng), quick_turns(quiet, rng))[rng.integers(2) :]
    return in_a_room(quick_succession(turns, rng), {loud.speaker: 0, quiet.speaker: -quieter_by}, rng)


def ninety_ten(loud: Speech, quiet: Speech, rng: np.random.Generator) -> Speech:
    """One reader goes through their text twice, and the other says a ninth as many words."""
    long = chain(*(turns_of(loud, rng.integers(30, 60, 20).tolist()) for _ in range(2)))
    turns = alternating(long, turns_of(quiet, rng.integers(2, 9, 20).tolist()))
    return in_a_room(quick_succession(turns, rng), {loud.speaker: 0, quiet.speaker: -12}, rng)


def interjections(loud: Speech, quiet: Speech, rng: np.random.Generator) -> Speech:
    """The listener says one word over the middle of every turn. Read speech has no real "mm-hm"."""
    (loud, loud_words), (quiet, quiet_words) = split(loud, 45), split(quiet, 45)
    placed = quick_succession(alternating(turns_of(loud, [18]), turns_of(quiet, [18])), rng)
    replies = {loud.speaker: turns_of(quiet_words, [1]), quiet.speaker: turns_of(loud_words, [1])}
    over = [(start + len(turn.samples) // 2, next(replies[turn.speaker])) for start, turn in placed]
    room = in_a_room(placed + over, {loud.speaker: 0, quiet.speaker: -6}, rng)
    return Speech(room.samples, sorted(room.words, key=lambda word: word.start))


def late_return(loud: Speech, quiet: Speech, rng: np.random.Generator) -> Speech:
    """They talk, one goes on alone, nobody speaks for three minutes, and the other is first to speak again."""
    ours, theirs = list(quick_turns(loud, rng)), list(quick_turns(quiet, rng))
    before = quick_succession([*alternating(iter(ours), iter(theirs[:4])), *ours[4:-4]], rng)
    after = quick_succession(alternating(iter(theirs[4:]), iter(ours[-4:])), rng)
    later = before[-1][0] + 180 * SAMPLE_RATE
    placed = before + [(later + start, turn) for start, turn in after]
    return in_a_room(placed, {loud.speaker: 0, quiet.speaker: -12}, rng)


def visit(loud: Speech, quiet: Speech, visitor: Speech, rng: np.random.Generator) -> Speech:
    """Halfway through, a third person joins in for about twenty seconds of speech."""
    turns = alternating(quick_turns(loud, rng), quick_turns(quiet, rng))
    for number, turn in enumerate(turns_of(split(visitor, 20)[0], [14])):
        turns.insert(len(turns) // 2 + 2 * number, turn)
    return in_a_room(quick_succession(turns, rng), {loud.speaker: 0, quiet.speaker: -12, visitor.speaker: -6}, rng)


def alone(speech: Speech, rng: np.random.Generator) -> Speech:
    return in_a_room([(0, speech)], {speech.speaker: 0}, rng)


def _clips(folder: Path) -> list[dict[str, str]]:
    with (folder / "transcripts.tsv").open(encoding="utf-8") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def _moved(words: Sequence[Word], by: int) -> list[Word]:
    return [replace(word, start=int(word.start + by), end=int(word.end + by)) for word in words]


def _loudness(samples: Samples) -> Samples:
    power = np.square(samples[: len(samples) // _FRAME * _FRAME]).reshape(-1, _FRAME).mean(axis=1)
    loudness: Samples = np.sqrt(np.convolve(power, np.ones(3) / 3, "same")).astype(np.float32)
    return loudness
