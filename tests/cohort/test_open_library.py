import pytest
from library.made_up import PASSPHRASE, SCRIPT, new_library, record

from mi_observer.observer_core.api import ObserverError, open_library
from mi_observer.observer_core.library.vault import library_folder


def test_a_program_opens_lists_and_reads_the_library():
    session = record(new_library(library_folder()), seconds=1)
    with pytest.raises(ObserverError, match="needs a passphrase"), open_library():
        pass
    with open_library(PASSPHRASE) as library:
        assert [(each.id, each.clinician) for each in library.sessions("bartholomew")] == [(session.id, "Tess")]
        assert library.sessions(clinician="Sam") == []
        analysis, details = library.read(session.id)
    assert (len(analysis.utterances), details.client) == (len(SCRIPT), "KX-417")
    with pytest.raises(ObserverError, match="locked"):
        library.sessions()


def test_a_new_librarys_key_is_in_no_warning(monkeypatch):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    with pytest.warns(UserWarning, match="recovery key") as told, open_library(create=True) as library:
        assert all(library.recovery_key not in str(each.message) for each in told)
