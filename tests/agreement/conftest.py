import pytest
from library.made_up import PASSPHRASE, new_library
from week.stand_ins import desk  # noqa: F401

from mi_observer.app.cli import main
from mi_observer.observer_core.api import open_library
from mi_observer.observer_core.application import analyser
from mi_observer.observer_core.library.vault import library_folder


@pytest.fixture
def library():
    library = new_library(library_folder())
    yield library
    library.close()


@pytest.fixture
def api(library, made_up_models):
    with open_library(PASSPHRASE) as opened:
        yield opened


@pytest.fixture
def made_up_models(monkeypatch):
    from library.made_up import FakeModels

    monkeypatch.setattr(analyser, "Analyser", lambda *_: FakeModels())


@pytest.fixture
def observer(library, made_up_models, monkeypatch, capsys):
    """Gives the exit status, standard output and standard error."""
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    return lambda *arguments: (main([*map(str, arguments)]), *capsys.readouterr())
