import pytest

from mi_observer.observer_core.models.loading import load_models
from mi_observer.observer_core.models.options import ModelOptions


@pytest.fixture(scope="package")
def models(voice_folder):
    return load_models(ModelOptions(whisper="base.en", device="cpu"), live=True)
