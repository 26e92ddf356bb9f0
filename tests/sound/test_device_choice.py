"""The choice between GPU and CPU, with stand-ins for the models, since few machines that run tests have a GPU."""

from types import SimpleNamespace

import pytest

from mi_observer.observer_core.downloads.store import NotDownloaded
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.models import gpu, loading, speech_choice
from mi_observer.observer_core.models.options import ModelOptions


@pytest.fixture
def machine(monkeypatch):
    machine = SimpleNamespace(cublas=True, loaded=[])

    def whisper(_folder, name, device):
        if device == "cuda" and not machine.cublas:
            raise RuntimeError("Library libcublas.so.12 is not found")
        machine.loaded.append((name, device))
        return SimpleNamespace(name=name, seconds_to_encode=lambda: 0.3)

    def coder(_folder, device, _progress):
        machine.loaded.append(("coder", device))
        return SimpleNamespace(code=lambda context: None)

    monkeypatch.setattr(gpu, "why_no_gpu", lambda: None)
    monkeypatch.setattr(speech_choice, "fetch_whisper", lambda name, progress: name)
    monkeypatch.setattr(speech_choice, "Whisper", whisper)
    monkeypatch.setattr(loading, "Coder", coder)
    monkeypatch.setattr(loading, "load_voices", lambda device, _: (machine.loaded.append(("voices", device)), None))
    return machine


def test_a_working_gpu_gets_every_model(machine):
    assert loading.load_models(ModelOptions(), live=True).device == "cuda"
    assert machine.loaded == [(name, "cuda") for name in ("large-v3-turbo", "base.en", "coder", "voices", "tiny")]


def test_a_gpu_that_fails_its_first_inference_gives_way_to_the_cpu_and_says_why(machine):
    machine.cublas, said = False, []
    assert loading.load_models(ModelOptions(), lambda doing, _: said.append(doing), live=True).device == "cpu"
    assert machine.loaded == [(name, "cpu") for name in ("base.en", "tiny", "coder", "voices")]
    assert any("Using the CPU" in line and "libcublas" in line for line in said)


def test_insisting_on_a_gpu_that_fails_is_an_error(machine):
    machine.cublas = False
    with pytest.raises(ObserverError, match=r"libcublas.*--device cpu"):
        loading.load_models(ModelOptions(device="cuda"), live=True)


def test_a_gpu_whose_own_model_is_not_here_uses_the_smaller_one(machine, monkeypatch):
    def fetch(name, _progress):
        if name == "large-v3-turbo":
            raise NotDownloaded("not here")

    monkeypatch.setattr(speech_choice, "fetch_whisper", fetch)
    assert loading.load_models(ModelOptions(), live=True).speech.name == "base.en"
