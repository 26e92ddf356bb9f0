import pytest
from library.made_up import new_library, pair, record
from nacl.pwhash import argon2id

from mi_observer.observer_core.library import database, keys
from mi_observer.observer_core.library.editor import Editor


@pytest.fixture(autouse=True)
def cheap_passphrases(monkeypatch):
    """The cost is stored with each library. The format's fixture has the real one."""
    monkeypatch.setattr(keys, "_COST", (argon2id.OPSLIMIT_MIN, argon2id.MEMLIMIT_MIN))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    """That guards only against a power cut. A process that a test starts, and may kill, still waits."""
    monkeypatch.setattr(database, "_DURABLE", "PRAGMA synchronous = OFF;")


@pytest.fixture
def library(tmp_path):
    made = new_library(tmp_path / "home" / "library")
    yield made
    made.close()


@pytest.fixture
def session(library):
    return record(library)


@pytest.fixture
def editor(library, session):
    return Editor(session, library.me)


@pytest.fixture
def sam(library, tmp_path):
    """A supervisor, paired with the library's owner."""
    supervisor = new_library(tmp_path / "sam", "Sam")
    pair(library, supervisor)
    yield supervisor
    supervisor.close()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "one.mihandover"
