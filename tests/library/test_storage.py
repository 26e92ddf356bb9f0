import keyring
import numpy as np
import pytest
from library.made_up import (
    PASSPHRASE,
    SECOND,
    codes,
    details,
    everything_inside,
    expire_on,
    files_in,
    likeness,
    new_library,
    no_room,
    record,
    reopened,
    texts,
    tone,
)

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import backup
from mi_observer.observer_core.library.exporting import for_export
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.records import Copy
from mi_observer.observer_core.library.restore import restore
from mi_observer.observer_core.library.session import Session, opened_with
from mi_observer.observer_core.result import to_document
from mi_observer.observer_core.review.measures import figures


def test_sound_comes_back_in_step_and_without_clicks_at_the_joins(library):
    session_id = record(library, 7.3).id
    sound = reopened(library).open(session_id).sound
    heard = sound.read(0, 10 * SECOND)
    assert len(heard) == sound.length == len(tone(7.3))
    assert likeness(heard, tone(7.3)) > 0.99
    assert np.abs(heard - tone(7.3))[2 * SECOND - 200 : 2 * SECOND + 200].max() < 0.06


def test_nothing_is_recorded_without_consent(library):
    with pytest.raises(ObserverError, match="consent"):
        library.start_recording(details(consent_to_record=None))
    assert library.cards() == []


def test_a_recording_carries_on_while_the_library_is_locked(library):
    session = library.start_recording(details())
    library.lock()
    session.sound.append(tone(3))
    session.sound.mark_gap("paused")
    session.sound.append(tone(2, 3 * SECOND))
    session.sound.close()
    with pytest.raises(ObserverError, match="locked"):
        library.open(session.id)
    library.unlock(PASSPHRASE)
    sound = reopened(library).open(session.id).sound
    assert likeness(sound.read(0, 9 * SECOND), tone(5)) > 0.99
    assert [(gap.position, gap.reason) for gap in sound.gaps] == [(3 * SECOND, "paused")]


def test_a_wrong_passphrase_or_recovery_key_changes_nothing(library, session, tmp_path):
    mistyped = library.recovery_key[:-2]
    library.lock()
    before = files_in(library.folder)
    with pytest.raises(ObserverError, match="passphrase does not open"):
        library.unlock("another one")
    with pytest.raises(ObserverError, match="typing mistake"):
        library.recover(mistyped, "a new passphrase")
    with pytest.raises(ObserverError, match="another library"):
        library.recover(new_library(tmp_path / "other").recovery_key, "a new passphrase")
    assert files_in(library.folder) == before


def test_the_key_can_live_in_the_keyring_and_leaves_it_for_a_passphrase(tmp_path, monkeypatch):
    kept = {}
    monkeypatch.setattr(keyring, "set_password", lambda _, name, value: kept.update({name: value}))
    monkeypatch.setattr(keyring, "get_password", lambda _, name: kept.get(name))
    monkeypatch.setattr(keyring, "delete_password", lambda _, name: kept.pop(name))
    library = new = Library(tmp_path / "library")
    new.set_up(None)
    key = library.key
    library.lock()
    library.unlock(None)
    assert library.key == key
    library.vault.keep(key, PASSPHRASE)
    assert kept == {}


def test_session_files_and_the_recovery_key_are_enough(library, session, editor):
    editor.set_code([0], "QUC")
    key, me = library.recovery_key, library.me.id
    library.cards()
    library.close()
    for path in library.folder.glob("*.*"):
        path.unlink()
    again = Library(library.folder)
    again.recover(key.lower().replace("-", " "), "a new passphrase")
    assert [card.facts.id for card in again.cards("marmalade")] == [session.id]
    assert codes(again.open(session.id))[0] == "QUC"
    assert again.me.id == me


@pytest.mark.parametrize("harm", [lambda d: d[: len(d) // 2], lambda d: d[:-100], lambda d: b"", lambda d: d[::-1]])
def test_a_damaged_file_is_named_harms_no_other_and_is_restored(library, session, harm, tmp_path):
    other = record(library, 3)
    backup.back_up(library, tmp_path / "b.mibackup")
    library = reopened(library)
    for path in (library.path_of(session.id), library.folder / "index.db"):
        path.write_bytes(harm(path.read_bytes()))
    with pytest.raises(ObserverError, match=f"{session.id} is damaged"):
        library.open(session.id).sound.read(0, 24 * SECOND)
    assert len(library.cards()) == 2
    assert texts(library.open(other.id))
    restored = restore(library, tmp_path / "b.mibackup")
    assert (restored.added, restored.already_here, restored.damaged) == (1, 1, 0)
    assert f"could not all be read in {session.id}" in str(restored)
    assert likeness(library.open(session.id).sound.read(0, 24 * SECOND), tone(24)) > 0.99


def test_damage_in_the_sound_leaves_the_words(library, session):
    library = reopened(library)
    data = bytearray(library.path_of(session.id).read_bytes())
    data[12 * 4096 + 99] ^= 1
    library.path_of(session.id).write_bytes(data)
    opened = library.open(session.id)
    with pytest.raises(ObserverError, match="damaged"):
        opened.sound.read(0, 24 * SECOND)
    assert len(texts(opened)) == 12
    assert opened.sound.read(22 * SECOND, SECOND).any()


def test_a_full_disk_is_explained_and_loses_nothing_once_there_is_room(library, session, editor):
    recording = library.start_recording(details())
    recording.sound.append(tone(5))
    with no_room():
        with pytest.raises(ObserverError, match="disk is full"):
            recording.sound.append(tone(2, 5 * SECOND))
        with pytest.raises(ObserverError, match="disk is full"):
            editor.set_code([0], "GI")
        with pytest.raises(ObserverError, match="disk is full"):
            library.start_recording(details())
        assert len(library.cards()) == 2
        assert Session(opened_with(library.path_of(recording.id), [library.key])).sound.length == 4 * SECOND
    assert codes(session)[0] == "QUO"
    recording.sound.close()
    library = reopened(library)
    assert likeness(library.open(recording.id).sound.read(0, 9 * SECOND), tone(7)) > 0.99
    assert [card.facts.id for card in library.cards("marmalade")] == [session.id]


def test_a_newer_library_or_session_is_refused_untouched(library, session):
    session.database.rows("PRAGMA user_version = 3")
    library = reopened(library)
    before = library.path_of(session.id).read_bytes()
    with pytest.raises(ObserverError, match="newer MI Observer"):
        library.open(session.id)
    assert "newer" in library.cards()[0].problem
    assert library.path_of(session.id).read_bytes() == before
    library.close()
    (library.folder / "library.json").write_text('{"format": 3, "id": []}')
    before = files_in(library.folder)
    with pytest.raises(ObserverError, match="newer MI Observer"):
        Library(library.folder)
    assert files_in(library.folder) == before


def test_erasing_takes_sound_words_and_comments_even_from_a_new_analysis(library, session, editor):
    original = session.analysis
    editor.comment(1, "Bartholomew again")
    editor.set_text(1, "My brother Bartholomew says so.")
    assert library.cards("barthol")
    editor.erase([1])
    session.save_analysis(original)
    assert not library.cards("barthol")
    assert "barthol" not in everything_inside(session.database) + everything_inside(library._index._database)
    sound = reopened(library).open(session.id).sound
    assert np.abs(sound.read(2 * SECOND, 2 * SECOND)).max() < 1e-3
    assert likeness(sound.read(4 * SECOND, SECOND), tone(1, 4 * SECOND)) > 0.95


def test_audio_and_then_words_expire_while_the_scores_stay(library, session, editor):
    editor.split(11, 3)
    editor.set_code([11], "MIA", True)
    editor.set_role([4], "client")
    editor.toggle_off_target(8)
    editor.give_feedback("notes", "About the marmalade")
    before = figures(session.reviewed), to_document(for_export(session)[0])["summary"]
    library.configure(audio_days=10, words_days=20)
    expire_on(library, 9)
    assert session.sound.length
    expire_on(library, 10)
    assert session.sound.length == 0 and library.cards("marmalade")
    assert session.database.path.stat().st_size < 50_000
    expire_on(library, 20)
    assert "marmalade" not in everything_inside(session.database) + everything_inside(library._index._database)
    session = reopened(library).open(session.id)
    assert (figures(session.reviewed), to_document(for_export(session)[0])["summary"]) == before


def test_deleting_destroys_the_key_and_lists_known_copies(library, session, tmp_path):
    backup.back_up(library, tmp_path / "b.mibackup")
    session.note_copy(Copy("hand-over", "to Sam"))
    assert [copy.kind for copy in library.copies_of(session.id)] == ["hand-over", "backup"]
    remains = tmp_path / "remains.session"
    remains.hardlink_to(library.path_of(session.id))
    library.delete(session.id)
    assert library.cards() == []
    with pytest.raises(ObserverError, match="damaged"):
        opened_with(remains, [library.key])


def test_a_backup_restores_into_another_library_with_its_recovery_key(library, session, tmp_path):
    path, other = tmp_path / "b.mibackup", new_library(tmp_path / "other")
    backup.back_up(library, path)
    with pytest.raises(ObserverError, match="recovery key"):
        restore(other, path)
    restore(other, path, library.recovery_key)
    assert likeness(other.open(session.id).sound.read(0, SECOND), tone(1)) > 0.99
    path.write_bytes(path.read_bytes()[:-500])
    with pytest.raises(ObserverError, match="cut off"):
        restore(library, path)


@pytest.mark.parametrize(("query", "found"), [("MARMA kx-417", 1), ('"fence" OR (', 0), ("fence*", 1), ("'", 1)])
def test_a_search_is_only_words(library, session, query, found):
    assert len(library.cards(query)) == found
