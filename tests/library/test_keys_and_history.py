import pytest
from library.made_up import PASSPHRASE, SECOND, details, expire_on, flip, likeness, record, send, texts, tone

from mi_observer.observer_core.library import history, keys, settings
from mi_observer.observer_core.library.backup import back_up
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.errors import Damaged, Locked, SessionBusy, WrongKey
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.restore import restore
from mi_observer.observer_core.library.session import opened_with
from mi_observer.observer_core.library.vault import Vault


class Killed(BaseException):
    pass


def kill(*_):
    raise Killed


def unlocked(folder):
    (library := Library(folder)).unlock(PASSPHRASE)
    return library


def opens_nothing(key, folder):
    for path in [*folder.glob("sessions/*"), folder / "index.db"]:
        with pytest.raises(Damaged):
            opened_with(path, [key])
    sealed = (settings.unseal(path.read_bytes(), key) for path in folder.glob("settings.*"))
    return not any(sealed) and not history.read(folder, [key])


def test_after_a_renewal_the_old_key_opens_nothing_here_and_all_else_goes_on(library, sam, path, tmp_path):
    session, recording = record(library, 1), library.start_recording(details())
    theirs, old, me = send(library, session, sam, path), library.key, library.me
    back_up(library, before := tmp_path / "before.mibackup")
    with pytest.raises(WrongKey):
        library.renew_key("not the passphrase")
    library.renew_key(PASSPHRASE)
    recording.sound.append(tone(3))
    recording.sound.close()
    assert len(library.cards("KX")) == 2 and library.me == me and not library.settings.recovery_key_kept
    assert opens_nothing(old, library.folder) and library.history()[0].action == "handed over"
    with pytest.raises(WrongKey):
        Library(library.folder).recover(keys.to_code(old), PASSPHRASE)
    Editor(theirs, sam.me).comment(0, "Still paired")
    assert send(sam, theirs, library, path).reviewed.threads
    library.delete(session.id)
    assert restore(library, before).added == 1 and opens_nothing(old, library.folder)
    back_up(library, before)
    (new := Library(tmp_path / "new")).recover(library.recovery_key, PASSPHRASE)
    assert restore(new, before).added == 2 and new.me == me
    assert likeness(new.open(recording.id).sound.read(0, SECOND), tone(1)) > 0.99


@pytest.mark.parametrize(
    "step", [(Vault, "keep"), (settings.SettingsFiles, "save"), (history, "rewrite"), (Library, "open")]
)
def test_a_renewal_that_is_cut_short_loses_nothing(library, monkeypatch, step):
    session_id, old = record(library, 0.1).id, library.key
    library.configure(words_days=30)
    library.note("opened", session_id)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(*step, kill)
        library.renew_key(PASSPHRASE)
    again = unlocked(library.folder)
    assert again.cards("marmalade") and again.settings.words_days == 30 and again.history(session_id)
    assert again.key == old if step[0] is Vault else opens_nothing(old, library.folder)


def test_a_renewal_waits_for_another_process_and_then_locks_it(library):
    other = unlocked(library.folder)
    recording = other.start_recording(details())
    with pytest.raises(SessionBusy):
        library.renew_key(PASSPHRASE)
    recording.sound.close()
    library.renew_key(PASSPHRASE)
    with pytest.raises(Locked, match="renewed"):
        other.cards()
    other.unlock(PASSPHRASE)
    assert len(other.cards()) == 1


def test_the_history_says_who_did_what_outlasts_the_session_and_holds_nothing_of_it(library, sam, path, tmp_path):
    session = record(library, 0.1)
    library.note("opened", session.id)
    theirs = send(library, session, sam, path)
    Editor(theirs, sam.me).erase([1])
    send(sam, theirs, library, path)
    library.configure(audio_days=1)
    expire_on(library, 1)
    assert len(texts(session)) == 11
    library.delete(session.id)
    told = [(each.who.split(" (")[0], each.action) for each in library.history(session.id)]
    assert told == [
        ("Tess", "opened"),
        ("Tess", "handed over"),
        ("Sam", "erased a passage of"),
        ("Tess", "received"),
        ("MI Observer", "expired the audio of"),
        ("Tess", "deleted"),
    ]
    assert not any(word in repr(library.history()) for word in ("KX", "Barthol", path.name))
    back_up(library, backup := tmp_path / "b.mibackup")
    flip(library.folder / history.FILE, 9)
    assert len(library.history(session.id)) == 5
    restore(library, backup)
    assert len(library.history(session.id)) == 6
