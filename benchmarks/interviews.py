"""A real interview with a time for each word of its reference, and the same interview in worse rooms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyroomacoustics
import soxr
from scipy import ndimage, signal
from scoring import pairs, reference_turns, tokens

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Turn, Word


@dataclass(frozen=True)
class Interview:
    sound: Samples
    turns: list[Turn]  # each speaker is a role
    times: list[int]  # of each of the turns' tokens


def timed(sound: Samples, reference: Path, heard: Sequence[Word], *, excerpt: bool) -> Interview:
    """References have no times, so they take those of the words heard in the clean sound."""
    turns = reference_turns(reference, [word.text for word in heard] if excerpt else None)
    said = tokens(turn.text for turn in turns)
    numbered = [token._replace(source=number) for number, token in enumerate(said)]
    same = [(a.source, heard[b.source]) for a, b in pairs(numbered, tokens(w.text for w in heard)) if a.text == b.text]
    times = np.interp(range(len(said)), [n for n, _ in same], [max(w.start, w.end - SAMPLE_RATE // 6) for _, w in same])
    return Interview(sound, turns, times.astype(int).tolist())


def opening(excerpt: Interview) -> Interview:
    """Without its last turn, which the excerpt's end cut off."""
    turns = excerpt.turns[:-1]
    count = len(tokens(turn.text for turn in turns))
    end = _pause_between(excerpt.sound, excerpt.times[count - 1], excerpt.times[count])
    return Interview(excerpt.sound[:end], turns, excerpt.times[:count])


def reverberant(interview: Interview, rng: np.random.Generator) -> Samples:
    """A bare room that rings for 0.6 s, with the microphone two metres away."""
    size = [5.0, 4.0, 2.7]
    absorption, order = pyroomacoustics.inverse_sabine(0.6, size)
    walls = pyroomacoustics.Material(absorption)
    room = pyroomacoustics.ShoeBox(size, fs=SAMPLE_RATE, materials=walls, max_order=min(order, 50))
    room.add_source([1.5, rng.uniform(1.5, 2.5), 1.2])
    room.add_microphone([3.5, rng.uniform(1.5, 2.5), 0.8])
    room.compute_rir()
    wet = signal.oaconvolve(interview.sound, room.rir[0][0])[: len(interview.sound)]
    return np.asarray(wet * interview.sound.std() / wet.std(), np.float32)


def noisy(interview: Interview, rng: np.random.Generator) -> Samples:
    """Pink noise, 10 dB below the speech."""
    return interview.sound + pink_noise(len(interview.sound), rng) * _speech_level(interview.sound) / 10**0.5


def one_quieter(interview: Interview, rng: np.random.Generator) -> Samples:
    """The client is 12 dB below the therapist, over a room's hush 35 dB below the therapist."""
    sound, roles = interview.sound, [interview.turns[t.source].speaker for t in tokens(t.text for t in interview.turns)]
    is_client = np.full(len(sound), roles[0] == "client")
    for (before, start), (after, end) in pairwise(zip(roles, interview.times, strict=True)):
        if before != after:
            is_client[_pause_between(sound, start, end) :] = after == "client"
    therapist, client = _speech_level(sound[~is_client]), _speech_level(sound[is_client])
    gain = ndimage.uniform_filter1d(np.where(is_client, therapist / client / 4, 1), SAMPLE_RATE // 50)
    return np.asarray(sound * gain + pink_noise(len(sound), rng) * therapist / 10**1.75, np.float32)


def on_the_phone(interview: Interview, _: np.random.Generator) -> Samples:
    """300 to 3,400 Hz, at 8 kHz, in eight-bit mu-law."""
    band = signal.butter(6, [300, 3400], "bandpass", fs=SAMPLE_RATE, output="sos")
    narrow = soxr.resample(signal.sosfilt(band, interview.sound), SAMPLE_RATE, 8000).clip(-1, 1)
    steps = np.rint(np.log1p(255 * np.abs(narrow)) / np.log(256) * 127)
    return np.asarray(soxr.resample(np.sign(narrow) * (256 ** (steps / 127) - 1) / 255, 8000, SAMPLE_RATE), np.float32)


CONDITIONS: dict[str, Callable[[Interview, np.random.Generator], Samples]] = {
    "clean": lambda interview, _: interview.sound,
    "reverberation": reverberant,
    "noise": noisy,
    "quiet": one_quieter,
    "phone": on_the_phone,
}


def degraded(interview: Interview, condition: str) -> Interview:
    return replace(interview, sound=CONDITIONS[condition](interview, np.random.default_rng(len(interview.times))))


def pink_noise(length: int, rng: np.random.Generator) -> Samples:
    """From 50 Hz up, with a standard deviation of 1."""
    hertz = np.fft.rfftfreq(length, 1 / SAMPLE_RATE)
    noise = np.fft.irfft(np.fft.rfft(rng.normal(size=length)) * (hertz >= 50) / np.sqrt(hertz + 1), length)
    return np.asarray(noise / noise.std(), np.float32)


def _pause_between(sound: Samples, start: int, end: int) -> int:
    return start + int(ndimage.uniform_filter1d(np.abs(sound[start : end + 1]), SAMPLE_RATE // 10).argmin())


def _speech_level(sound: Samples) -> float:
    """Over the moments within 25 dB of the loud ones, so that pauses do not count."""
    power = np.square(sound[: len(sound) // 800 * 800]).reshape(-1, 800).mean(axis=1)
    return float(np.sqrt(power[power > np.percentile(power, 95) / 10**2.5].mean()))
