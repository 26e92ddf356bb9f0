import os
from pathlib import Path

import pytest
from library.fixtures import cheap_passphrases, no_waiting_for_the_disk  # noqa: F401
from real_models import models, voice_folder  # noqa: F401
from two_workers import *  # noqa: F403

from mi_observer.app.garbage import collecting_on_this_thread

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
