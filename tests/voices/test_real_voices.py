"""Real readers in a simulated room, with real models and no segmentation, which is what most users have."""

import importlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from mi_observer import assets
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.models.voice_files import EMBEDDING, own_file
from mi_observer.observer_core.speakers.enrolment import voiceprints_of
from mi_observer.observer_core.speakers.voice_models import BasicVoices


@pytest.fixture
def models(models):
    return replace(models, segmentation=None)


def test_two_women_in_one_room_are_told_apart_and_either_can_be_enrolled(models, test_data, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    rooms, sound = map(importlib.import_module, ["rooms", "room_sound"])
    rng = np.random.default_rng(2)
    readings = [
        sound.reading(test_data / "audio/read-speech", reader, lambda samples: rooms.words_in(samples, models))
        for reader in ("1998", "533")
    ]
    starts, texts = zip(*(sound.split(reading, 12) for reading in readings), strict=True)
    case = rooms.Case("", "", sound.quick_exchange(*texts, rng), [sound.alone(start, rng) for start in starts])
    counts = rooms.measure(case, rooms.hear(case.speech.samples, models, live=False), models)
    assert counts["right"] >= 0.93 * counts["words"] > 100
    assert (counts["counted"], counts["recognised"]) == (1, 2)


def test_enrolment_without_speech_is_refused(models):
    with pytest.raises(ObserverError, match="Too little speech"):
        voiceprints_of(np.zeros(160_000, np.float32), models.voices)


def test_voiceprints_are_the_same_as_pyannote_and_torchaudio_give(models):
    import torch
    from pyannote.audio.pipelines.speaker_verification import ONNXWeSpeakerPretrainedSpeakerEmbedding
    from torchaudio.compliance import kaldi

    samples = np.concatenate(list(AudioFile(assets.FOLDER / "demo/session.ogg")))[32_000:67_000]
    waveform = torch.from_numpy(samples)[None]
    theirs = ONNXWeSpeakerPretrainedSpeakerEmbedding(str(own_file(EMBEDDING)))(waveform[None])[0]
    assert models.voices.voiceprint(samples) == pytest.approx(theirs, abs=0.01 * float(np.abs(theirs).max()))
    frames = kaldi.mfcc(waveform * 32768, num_ceps=30, num_mel_bins=60)
    theirs = frames[frames[:, 0] >= frames[:, 0].quantile(0.35)].mean(0).numpy()
    assert BasicVoices().voiceprint(samples) == pytest.approx(theirs, abs=0.05)
