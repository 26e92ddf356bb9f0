"""Once the models are here, nothing is contacted. Sockets are blocked, and attempts logged, in every process."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from first_run.hub import serving
from live.driving import demo_samples, write_wav

HERE = Path(__file__).parent


@pytest.fixture
def watched(tmp_path):
    log = tmp_path / "network.log"

    def run(*arguments, **settings):
        with serving() as hub:  # were the block to fail, this is all that could be reached
            watching = {"PYTHONPATH": str(HERE / "watch"), "NETWORK_LOG": str(log), "HF_ENDPOINT": hub.url}
            environment = {**os.environ, **watching, **settings}
            done = subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)
        assert not hub.requests
        return done, log.read_text().splitlines()

    return run


def test_the_demo_contacts_nobody(watched, voice_folder, tmp_path):
    part = write_wav(tmp_path / "part.wav", demo_samples(48, 77))
    done, log = watched(HERE / "watched_demo.py", part, DISPLAY="offscreen", QT_QPA_PLATFORM="offscreen")
    assert done.stdout, done.stderr
    result = json.loads(done.stdout)
    assert {"QUO", "CHANGE"} <= set(result["codes"]) and result["voices"].startswith("pyannote")
    assert {f"watching {process}" for process in result["processes"]} <= set(log)
    assert not [line for line in log if line.startswith("attempt")]


def test_the_watch_sees_a_download(watched, cache):
    done, log = watched("-m", "mi_observer.app.cli", "models", "download")
    assert any(line.startswith("attempt") and "127.0.0.1" in line for line in log)
    assert done.returncode == 1 and "Check the internet connection" in done.stderr


def test_an_engine_with_no_models_asks_for_none(watched, cache):
    code = (
        "import queue; from mi_observer.observer_core.engine import client, messages; told = queue.Queue(); "
        "client.Engine(client.ModelOptions(device='cpu'), told.put).start()\n"
        "while isinstance(status := told.get(), messages.Loading): pass\nprint(status)"
    )
    done, log = watched("-c", code)
    assert done.stdout.startswith("NoModels") and all(line.startswith("watching") for line in log)
