"""Real models, fetched once for the computer and loaded once for each worker."""

import os
from dataclasses import replace

import pytest
import voice_models

from mi_observer.observer_core.downloads.store import CACHE, alone_with
from mi_observer.observer_core.models.catalogue import needed_models
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.progress import no_progress


@pytest.fixture(scope="session")
def voice_folder():
    """Real voice models, named to the product for the rest of the run. The others too, as the engine downloads none."""
    from mi_observer.observer_core.coding.coder import Coder

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OBSERVER_VOICE_MODELS", str(folder := CACHE / "test-voice-models"))
        needed = needed_models(ModelOptions(), "cpu")
        for model in needed[:: -1 if os.environ.get("PYTEST_XDIST_WORKER") == "gw1" else 1]:  # each has its own lock
            model.fetch(no_progress)
        with alone_with(folder):
            voice_models.build(folder)
            Coder()  # its first use converts it, which two workers would both do
        yield folder


@pytest.fixture(scope="session")
def models(voice_folder):
    """Whisper reads the same sound in the same way only once."""
    from mi_observer.observer_core.models.loading import load_models

    loaded = load_models(ModelOptions(whisper="base.en", device="cpu"), live=True)
    read, readings = loaded.speech.read, {}

    def remembering(sounds, way):
        if (key := (way, *(hash(sound.tobytes()) for sound in sounds))) not in readings:
            readings[key] = read(sounds, way)
        return [replace(reading, pieces=list(reading.pieces)) for reading in readings[key]]

    loaded.speech.read = remembering
    return loaded
