"""Real models on real and synthetic speech."""

import json
import runpy
import socket
from dataclasses import replace

import numpy as np
import pytest
from live.driving import demo_samples, write_wav
from schemes.scripted import ScriptedCoder

from mi_observer import assets
from mi_observer.app.cli import main
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.codes import ROLE_CODES
from mi_observer.observer_core.events import apply_events
from mi_observer.observer_core.pipeline import Pipeline
from mi_observer.observer_core.result import to_document
from mi_observer.observer_core.setting import Setting
from mi_observer.observer_core.speakers.voice_models import BasicVoices


def analyse(models, samples, *, coded=False):
    pipeline = Pipeline(models, live=False, setting=Setting(words_only=not coded))
    pipeline.feed(samples)
    pipeline.finish()
    return pipeline.analysis()


def roles_saying(analysis, *phrases):
    return [next(line.role for line in analysis.utterances if words in line.text.lower()) for words in phrases]


def test_the_demo_shows_both_roles_and_many_codes(models):
    analysis = analyse(models, demo_samples(0, 200), coded=True)
    assert roles_saying(analysis, "my doctor", "how many drinks", "walk the dog") == ["client", "therapist", "client"]
    assert len({line.code for line in analysis.utterances}) >= 6
    assert analysis.warnings == ()
    assert analysis.models["voices"].startswith("pyannote")


@pytest.mark.parametrize("basic", [False, True])
def test_roles_are_right_when_the_client_speaks_first(models, basic):
    chosen = replace(models, voices=BasicVoices(), segmentation=None) if basic else models
    analysis = analyse(chosen, demo_samples(5, 54))
    assert analysis.utterances[0].role == "client"
    assert roles_saying(analysis, "how many drinks", "relax") == ["therapist", "client"]
    assert analysis.models["voices"].startswith("basic") == basic
    assert any("basic" in warning for warning in analysis.warnings) == basic


@pytest.mark.parametrize(("basic", "least_right"), [(False, 0.95), (True, 0.90)])
def test_a_real_interview(models, test_data, basic, least_right):
    scorer, interview = runpy.run_path(test_data / "score_transcript.py"), test_data / "audio/osce/MSK0001.mp3"
    chosen = replace(models, voices=BasicVoices(), segmentation=None) if basic else models
    document = to_document(analyse(chosen, np.concatenate(list(AudioFile(interview)))))
    rates = scorer["rates"](scorer["count"](document["utterances"], interview.with_suffix(".txt")))
    assert rates["wer"] <= 0.15
    assert rates["role"] >= least_right


def test_one_real_voice_stays_one(models, test_data):
    clips = sorted((test_data / "audio/read-speech/1998").glob("*.flac"))[:5]
    analysis = analyse(models, np.concatenate([block for clip in clips for block in AudioFile(clip)]))
    assert len({line.role for line in analysis.utterances}) == 1
    assert "Only one voice" in analysis.warnings[0]


@pytest.mark.parametrize("level", [0.0, 0.2])
def test_no_words_are_invented_in_silence_or_noise(models, level):
    analysis = analyse(models, np.random.default_rng(0).normal(0, level, 20 * 16000).astype(np.float32))
    assert (analysis.utterances, analysis.warnings) == ((), ("No speech was heard.",))


def test_live_events_add_up_to_the_final_analysis(models):
    pipeline, shown, speech = Pipeline(models, live=True), {}, demo_samples(0, 22)
    for start in range(0, len(speech), 777):
        apply_events(pipeline.feed(speech[start : start + 777]), shown)
    assert len(shown) >= 4
    apply_events(pipeline.finish(), shown)
    assert tuple(shown[number] for number in sorted(shown)) == pipeline.analysis().utterances


def test_the_target_reaches_the_live_coder(models):
    pipeline = Pipeline(replace(models, coder=ScriptedCoder()), live=True, setting=Setting(target="drinking less"))
    pipeline.feed(demo_samples(0, 6))
    pipeline.finish()
    assert pipeline.analysis().target == "drinking less"
    assert pipeline.analysis().utterances[0].by_scheme["miti"]


def test_no_sentence_is_doubled_live(models):
    pipeline, speech, shown = Pipeline(models, live=True, setting=Setting(words_only=True)), demo_samples(0, 85), {}
    for start in range(0, len(speech), 1600):
        apply_events(pipeline.feed(speech[start : start + 1600]), shown)
        texts = [line.text for line in shown.values()]
        assert len(texts) == len(set(texts))
    assert any("cut down before" in text for text in texts)


def test_the_demo_command_follows_the_contract_with_no_network(models, tmp_path, monkeypatch, capsys):
    contacted = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: contacted.append(address))
    monkeypatch.setattr(socket.socket, "connect", lambda *address: contacted.append(address))
    monkeypatch.setattr(assets, "DEMO", write_wav(tmp_path / "short.wav", demo_samples(0, 17)))
    assert main(["demo", "--json", "-", "--device", "cpu"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert contacted == []
    assert (result["format"], result["duration"], result["models"]["device"]) == (1, 17.0, "cpu")
    assert {line["role"] for line in result["utterances"]} == {"therapist", "client"}
    assert sum(result["summary"]["counts"].values()) == len(result["utterances"])
    for line in result["utterances"]:
        assert line["start"] < line["end"] <= line["emitted_at"]
        assert line["first_role"] in ("therapist", "client")
        assert tuple(line["probabilities"]) == ROLE_CODES[line["role"]]
        assert sum(line["probabilities"].values()) == pytest.approx(1, abs=1e-3)
