"""Carrying the models to a computer with no internet."""

import json
import shutil
import zipfile

import pytest

from mi_observer.app.cli import main
from mi_observer.observer_core.downloads import checksums
from mi_observer.observer_core.models import setting_up, voice_files
from mi_observer.observer_core.models.catalogue import needed_models
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.progress import no_progress


def contents(cache):
    folders = [model.folder for model in needed_models(ModelOptions(), "cpu")]
    return {file.relative_to(cache): file.read_bytes() for folder in folders for file in folder.glob("*")}


@pytest.fixture
def saved(hub, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(setting_up, "prepare_coder", lambda *_: None)  # these models are made-up bytes
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    hub.files[voice_files.SEGMENTATION.repository] = {"pytorch_model.bin": b"a pickle"}
    path = tmp_path / "clinic é.mimodels"
    assert main(["models", "export", str(path)]) == 1 and "not on this computer yet" in capsys.readouterr().err
    assert main(["models", "download"]) == 0 and "was refused" in capsys.readouterr().err
    assert voice_files.SEGMENTATION.cached()
    assert main(["models", "export", str(path)]) == 0
    monkeypatch.delenv("HF_TOKEN")
    capsys.readouterr()
    return path


def test_the_models_arrive_whole_with_no_pickle_and_no_request(saved, cache, hub):
    shutil.rmtree(voice_files.SEGMENTATION.folder)
    before, hub.requests = contents(cache), []
    shutil.rmtree(cache)
    assert main(["models", "import", str(saved)]) == 0
    assert contents(cache) == before and len(before) == 34
    assert b"a pickle" not in saved.read_bytes()
    assert voice_files.fetch_voice_model(voice_files.EMBEDDING, no_progress) is None
    assert not hub.requests


def test_a_damaged_model_is_not_passed_on(saved, cache, capsys):
    (cache / "whisper-tiny" / "model.bin").write_bytes(b"cut short")
    assert checksums.is_damaged(cache / "whisper-tiny")
    assert main(["models", "export", str(saved)]) == 1 and "whisper-tiny is damaged" in capsys.readouterr().err


def rewritten(changes):
    def rewrite(path):
        with zipfile.ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist()} | changes
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in files.items():
                if content is not None:
                    archive.writestr(name, content)

    return rewrite


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


BAD = [
    (flip_a_byte, "is damaged"),
    (lambda path: path.write_bytes(path.read_bytes()[:-5000]), "is damaged"),
    (lambda path: path.write_text("notes"), "not a model file"),
    (rewritten({"bundle.json": None}), "not a model file"),
    (rewritten({"bundle.json": "{"}), "is damaged"),
    (rewritten({"bundle.json": json.dumps({"format": 2})}), "another version"),
    (rewritten({"whisper-tiny/../../../escaped": "x"}), "no model of ours"),
    (rewritten({"pyannote--segmentation-3.0/pytorch_model.bin": "x"}), "no model of ours"),
    (rewritten({"whisper-tiny/model.bin": None}), "lacks a part"),
    (lambda path: path.unlink(), "could not be read"),
]


def test_a_bad_file_is_refused_in_one_line_and_changes_nothing(saved, cache, tmp_path, capsys):
    (cache / "whisper-tiny" / "config.json").write_text("only on this computer")
    sound, before = saved.read_bytes(), contents(cache)
    for spoil, words in BAD:
        saved.write_bytes(sound)
        spoil(saved)
        assert main(["models", "import", str(saved)]) == 1
        assert words in capsys.readouterr().err.splitlines()[-1]
        assert contents(cache) == before and not [*tmp_path.rglob("escaped"), *cache.glob("tmp*")]
