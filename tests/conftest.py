import os
from pathlib import Path

import pytest
import voice_models
from library.fixtures import cheap_passphrases  # noqa: F401

from mi_observer.app.garbage import collecting_on_this_thread
from mi_observer.observer_core.downloads.store import CACHE
from mi_observer.observer_core.models.catalogue import needed_models
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.progress import no_progress

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("OBSERVER_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("OBSERVER_PASSPHRASE", raising=False)


@pytest.fixture(autouse=True)
def garbage_collected_as_in_the_app(request):
    if "qapp" not in request.fixturenames:
        yield
        return
    request.getfixturevalue("qapp")
    with collecting_on_this_thread():
        yield


@pytest.fixture(scope="session")
def test_data():
    """Corpora and real speech, which cannot be kept in the repository."""
    if not (folder := os.environ.get("OBSERVER_TEST_DATA")):
        pytest.skip("OBSERVER_TEST_DATA does not name a folder of corpora and recordings")
    return Path(folder)


@pytest.fixture(scope="session")
def voice_folder():
    """Real voice models, named to the product for the rest of the run. The others too, as the engine downloads none."""
    with pytest.MonkeyPatch.context() as patch:
        folder = voice_models.build(CACHE / "test-voice-models")
        patch.setenv("OBSERVER_VOICE_MODELS", str(folder))
        for model in needed_models(ModelOptions(), "cpu"):
            model.fetch(no_progress)
        yield folder
