import random
from types import SimpleNamespace

import huggingface_hub
import platformdirs
import pytest
from first_run.hub import serving
from huggingface_hub import constants, file_download
from huggingface_hub.utils import _http
from week.stand_ins import desk  # noqa: F401

from mi_observer.observer_core.coding.backbone import LIKENESS
from mi_observer.observer_core.coding.folder import SHIPPED, CoderSettings
from mi_observer.observer_core.downloads import store, transfer
from mi_observer.observer_core.models import whisper_files
from mi_observer.observer_core.models.catalogue import BACKBONE_FILES


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """A computer with no models, for this process and any that it starts."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    folder = platformdirs.user_cache_path("mi-observer", appauthor=False)
    if not folder.is_relative_to(tmp_path):
        pytest.skip("this system's cache folder cannot be moved")
    monkeypatch.setattr(store, "CACHE", folder)
    for name in ("OBSERVER_VOICE_MODELS", "HF_TOKEN", "HF_HUB_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def waits(monkeypatch):
    """The pauses between tries, which take no time."""
    waits = []
    for module in (file_download, _http, transfer):
        monkeypatch.setattr(module, "time", SimpleNamespace(sleep=waits.append))
    return waits


@pytest.fixture
def point_at(monkeypatch, waits):
    def point(url):
        monkeypatch.setenv("HF_ENDPOINT", url)
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        huggingface_hub.close_session()

    yield point
    huggingface_hub.close_session()


@pytest.fixture
def hub(cache, point_at):
    """It has made-up bytes for the Whispers and the backbone, and refuses the voice models."""
    with serving() as hub:
        noise = random.Random(0).randbytes
        for name in ("tiny", "base.en", "small.en"):
            small = dict.fromkeys([*whisper_files.NEEDED_FILES, "vocabulary.txt"], b"{}")
            hub.files[f"Systran/faster-whisper-{name}"] = small | {"model.bin": noise(1_000_000)}
        hub.files[CoderSettings.load(SHIPPED).backbone] = {name: noise(1000) for name in BACKBONE_FILES}
        hub.files[LIKENESS.repository] = {name: noise(1000) for name in LIKENESS.files}
        point_at(hub.url)
        yield hub
