"""Real bank calls, with a channel for each person, heard with headphones and through loudspeakers."""

import wave

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein
from scipy import signal

from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.audio.samples import to_pcm16
from mi_observer.observer_core.coding.cutting import plain
from mi_observer.observer_core.pipeline import Pipeline
from mi_observer.observer_core.setting import Setting
from mi_observer.observer_core.speech.call import CallDetector
from mi_observer.observer_core.speech.detection import PATIENT, PROMPT

SECOND = 16000


def read(path):
    return np.concatenate(list(AudioFile(path)))


def write(path, frames):
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, SECOND, 0, "NONE", ""))
        file.writeframes(to_pcm16(frames))
    return path


@pytest.fixture(scope="module")
def call(test_data):
    agent, caller = (read(test_data / f"audio/calls/0002f70f7386445b.{side}.wav") for side in ("agent", "caller"))
    sides = [np.pad(agent, (round(2.05 * SECOND), 0)), caller]
    frames = np.stack([np.pad(side, (0, max(map(len, sides)) - len(side))) for side in sides], axis=1)
    return 0.5 * frames / np.abs(frames).max(0)


def through_loudspeakers(frames, delay=0.15, strength=0.5):
    """The microphone also hears the second channel: late, distorted, and ringing in the room."""
    chance = np.random.default_rng(1)
    room = chance.normal(0, 1, SECOND // 2) * np.exp(-np.arange(SECOND // 2) / (0.07 * SECOND))
    room[0] = np.linalg.norm(room)
    echo = np.roll(signal.fftconvolve(np.tanh(4 * frames[:, 1]), room)[: len(frames)], round(delay * SECOND))
    heard = frames.copy()
    heard[:, 0] += strength * echo * frames[:, 1].std() / echo.std() + chance.normal(0, 5e-4, len(frames))
    return heard


def speech_by_channel(frames, cuts):
    detector, speaking = CallDetector(cuts), np.zeros(frames.shape, bool)
    for stretch in detector.feed(frames) + detector.finish():
        speaking[stretch.start : stretch.end, stretch.channel] = stretch.samples != 0
    return speaking


@pytest.mark.parametrize(("delay", "strength"), [(0.02, 0.1), (0.15, 0.5), (0.5, 1.0), (-0.1, 0.3)])
@pytest.mark.parametrize("cuts", [PATIENT, PROMPT])
def test_an_echo_is_not_taken_for_speech_and_no_speech_for_an_echo(call, delay, strength, cuts):
    heard = through_loudspeakers(call, delay, strength)
    kept, echo = speech_by_channel(heard, cuts), heard[:, 0] - call[:, 0]
    assert ((call**2 * kept).sum(0) > 0.97 * (call**2).sum(0)).all()
    assert (echo**2 * (kept[:, 0] & ~speech_by_channel(call, cuts)[:, 0])).sum() < 0.03 * (echo**2).sum()


def test_only_a_person_to_a_channel_counts_as_two_channels(call, tmp_path):
    both = call.sum(1, keepdims=True)
    hiss = np.random.default_rng(0).normal(0, 1e-3, call.shape)
    shapes = {
        "apart": (call, 2),
        "apart, with hiss": (call + hiss, 2),
        "loudspeakers": (through_loudspeakers(call), 2),
        "the same in both": (both * [1, 1], 1),
        "panned": (call @ [[1, 0.25], [0.25, 1]] + hiss, 1),
        "one side": (both * [1, 0] + hiss, 1),
        "inverted": (both * [1, -1], 1),
    }
    found = {name: read(write(tmp_path / "sound.wav", frames)).ndim for name, (frames, _) in shapes.items()}
    assert found == {name: channels for name, (_, channels) in shapes.items()}


def said(pipeline, role):
    return plain(" ".join(line.text for line in pipeline.analysis().utterances if line.role == role)).split()


@pytest.mark.parametrize("live", [False, True])
def test_channels_give_the_roles_and_an_echo_doubles_no_line(models, call, test_data, live):
    pipeline, heard = (
        Pipeline(models, live=live, setting=Setting(own_call=True, words_only=True)),
        through_loudspeakers(call),
    )
    for start in range(0, len(heard), SECOND):
        pipeline.feed(heard[start : start + SECOND])
    pipeline.finish()
    assert pipeline.analysis().models["voices"].startswith("channels")
    rows = [row.split() for row in (test_data / "audio/calls/0002f70f7386445b.stm").read_text().splitlines()]
    for role, side in (("therapist", "agent"), ("client", "caller")):
        truth = [word for row in rows if side in row[2] for word in row[5:] if word[0] not in "[<"]
        assert Levenshtein.distance(said(pipeline, role), truth) < 0.25 * len(truth)
    therapist = said(pipeline, "therapist")
    pipeline.swap_roles()
    assert said(pipeline, "client") == therapist


def test_a_file_with_the_microphone_on_the_right_is_read_with_it_first(call, tmp_path):
    heard = through_loudspeakers(call)
    assert np.allclose(read(write(tmp_path / "call.wav", heard[:, ::-1])), heard, atol=1e-3)
