"""The choice between GPU and CPU, with stand-ins for the models, since few machines that run tests have a GPU."""

import sys
from types import SimpleNamespace

import pytest

from mi_observer.observer_core.downloads.errors import NotDownloaded
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.models import gpu, loading, speech_choice
from mi_observer.observer_core.models.options import ModelOptions


@pytest.fixture
def machine(monkeypatch):
    machine = SimpleNamespace(cublas=True, float16=True, loaded=[])

    def whisper(_folder, name, device, *_):
        if device == "cuda" and not machine.cublas:
            raise RuntimeError("Library libcublas.so.12 is not found")
        if device == "cuda" and not machine.float16:
            raise ValueError("Requested float16 compute type, but the target device does not support it")
        machine.loaded.append((name, device))
        return SimpleNamespace(name=name, seconds_to_encode=lambda: 0.3)

    def coder(_folder, device, _progress):
        machine.loaded.append(("coder", device))
        return SimpleNamespace(code=lambda context: None)

    monkeypatch.setattr(gpu, "why_no_gpu", lambda: None)
    monkeypatch.setattr(speech_choice, "fetch_whisper", lambda name, progress: name)
    monkeypatch.setattr(speech_choice, "Whisper", whisper)
    monkeypatch.setattr(loading, "Coder", coder)
    monkeypatch.setattr(
        loading, "load_voices", lambda device, _, live: (machine.loaded.append(("voices", device)), None)
    )
    return machine


def test_a_working_gpu_gets_every_model(machine):
    assert loading.load_models(ModelOptions(), live=True).device == "cuda"
    assert machine.loaded == [(name, "cuda") for name in ("large-v3-turbo", "base.en", "coder", "voices", "tiny")]


def test_a_gpu_that_fails_its_first_inference_gives_way_to_the_cpu_and_says_why(machine):
    machine.cublas, said = False, []
    assert loading.load_models(ModelOptions(), lambda doing, _: said.append(doing), live=True).device == "cpu"
    assert machine.loaded == [(name, "cpu") for name in ("base.en", "tiny", "coder", "voices")]
    assert any("Using the CPU" in line and "libcublas" in line for line in said)


def test_a_card_too_old_for_float16_gives_way_to_the_cpu(machine):
    machine.float16 = False
    models = loading.load_models(ModelOptions(), live=True)
    assert models.device == "cpu" and "float16" in models.why_not_gpu


@pytest.mark.parametrize(
    ("driver", "built_for", "words"),
    [(0, "13.0", "no NVIDIA GPU"), (12080, "13.0", "driver is for CUDA 12"), (13000, None, "build of PyTorch")],
)
def test_the_driver_and_pytorch_are_each_blamed_only_for_their_own_fault(monkeypatch, driver, built_for, words):
    def tell(version):
        version.contents.value = driver

    library = SimpleNamespace(cuInit=lambda _: 0 if driver else 100, cuDriverGetVersion=tell)
    monkeypatch.setattr(gpu.ctypes, "CDLL", lambda _: library)
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(version=SimpleNamespace(cuda=built_for)))
    assert words in gpu.why_no_gpu()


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
