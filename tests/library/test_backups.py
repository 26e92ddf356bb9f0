"""Damage is found and named, and a restore undoes nothing."""

import random
import shutil
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from library.made_up import (
    PASSPHRASE,
    SECOND,
    analysis,
    codes,
    details,
    everything_inside,
    files_in,
    flip,
    likeness,
    new_library,
    no_room,
    record,
    reopened,
    texts,
    tone,
)

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.backup import back_up
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.errors import Damaged, NeedsRecoveryKey
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.restore import restore
from mi_observer.observer_core.writing import CannotWrite, WouldDestroy

PAGE = 4096
FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "supervision-format-1"


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "b.mibackup"


def test_damage_in_any_page_harms_no_other_session_nor_the_backup_and_a_restore_undoes_no_erasure(library, backup):
    session_id, other = record(library, 4).id, record(library, 0.1).id
    back_up(library, backup)
    editor = Editor(library.open(session_id), library.me)
    editor.erase([1])
    editor.comment(0, "Since the backup")
    del editor
    path, good_backup, lost_edits = library.path_of(session_id), backup.read_bytes(), 0
    whole = path.read_bytes()
    for page in range(len(whole) // PAGE):
        path.write_bytes(whole)
        backup.write_bytes(good_backup)
        flip(path, page * PAGE + 99)
        library = reopened(library)
        assert len(library.cards()) == 2 and library.copies_of(session_id)
        with pytest.raises(Damaged, match=session_id):
            library.open(session_id).database.check_every_page()
        try:
            library.open(session_id).sound.read(0, 4 * SECOND)
        except Damaged as error:
            assert session_id in str(error)
        done = back_up(library, backup)
        assert (done.saved, done.damaged, done.carried_over) == ([other], [session_id], [session_id])
        assert str(done).startswith("Not backed up")
        restored, session = restore(library, backup), library.open(session_id)
        assert (restored.added, restored.damaged) == (1, 0)
        assert "barthol" not in everything_inside(session.database)
        assert np.abs(session.sound.read(2 * SECOND, SECOND)).max() < 1e-3
        assert likeness(session.sound.read(0, SECOND), tone(1)) > 0.99
        assert bool(session.reviewed.threads) != ("could not all be read" in str(restored))
        lost_edits += not session.reviewed.threads
    assert 0 < lost_edits <= 3  # the file's first pages, and the log's own
    assert {file.suffix for file in path.parent.iterdir()} == {".session"}


def test_a_restore_keeps_the_sound_and_the_analysis_that_came_after_the_backup(library, backup):
    session = library.start_recording(details(client="before"))
    session.sound.append(tone(4))
    back_up(library, backup)
    session.sound.append(tone(4, 4 * SECOND))
    session.sound.close()
    session.save_analysis(analysis())
    session.change(details=details(client="after"))
    flip(session.database.path, 9 * PAGE + 99)
    assert restore(library, backup).added == 1
    session = library.open(session.id)
    assert (session.facts.details.client, len(texts(session)), session.facts.analysed) == ("after", 12, True)
    assert likeness(session.sound.read(0, 8 * SECOND), tone(8)) > 0.99


def test_a_restore_does_not_bring_back_what_expired_or_was_erased_before_a_deletion(library, backup):
    expired, deleted = record(library, 1), record(library, 1)
    back_up(library, backup)
    expired.expire_words()
    library.cards()
    Editor(deleted, library.me).erase([1])
    library.delete(deleted.id)
    expired.database.path.write_bytes(b"")
    assert restore(library, backup).added == 2
    assert "marmalade" not in everything_inside(library.open(expired.id).database)
    assert "barthol" not in everything_inside(library.open(deleted.id).database)


def test_a_newer_backup_adds_its_edits_to_a_session_restored_from_an_older_one(library, backup, tmp_path):
    session = record(library, 1)
    back_up(library, older := tmp_path / "older.mibackup")
    Editor(session, library.me).set_code([0], "GI")
    back_up(library, backup)
    library.delete(session.id)
    assert (restore(library, older).added, restore(library, backup).already_here) == (1, 1)
    assert codes(library.open(session.id))[0] == "GI"


def test_a_backup_replaces_only_a_backup_of_this_library_and_a_full_disk_leaves_that_whole(library, backup, tmp_path):
    session = record(library, 1)
    back_up(new_library(tmp_path / "other"), others := tmp_path / "other.mibackup")
    back_up(library, backup)
    library.cards()
    before = files_in(tmp_path)
    for path in (others, session.database.path, library.folder / "library.json"):
        with pytest.raises(WouldDestroy):
            back_up(library, path)
    with no_room(), pytest.raises(CannotWrite):
        back_up(library, backup)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("format_1", [False, True])
def test_damage_to_a_backups_own_lists_is_always_told(library, backup, tmp_path, format_1):
    if format_1:
        library = Library(shutil.copytree(FORMAT_1 / "tess", tmp_path / "tess"))
        library.unlock(PASSPHRASE)
        shutil.copy(FORMAT_1 / "tess.mibackup", backup)
    else:
        record(library, 0.1), record(library, 0.1)
        back_up(library, backup)
    whole, archive = backup.read_bytes(), zipfile.ZipFile(backup)
    headers = [part.header_offset + step for part in archive.infolist() for step in range(60)]
    chance = random.Random(1)
    for place in chance.sample(headers, 8) + chance.sample(range(archive.start_dir, len(whole)), 24):
        backup.write_bytes(whole)
        flip(backup, place, chance.randrange(8))
        for card in library.cards():
            library.delete(card.facts.id)
        try:
            told = str(restore(library, backup))
        except ObserverError as error:
            told = str(error)
        assert len(library.cards()) == 2 or "damaged" in told.lower(), (place, told)


def test_any_damage_to_the_key_file_is_named_and_the_recovery_key_mends_it(library):
    session_id, key, path = record(library, 0.1).id, library.recovery_key, library.folder / "library.json"
    whole = path.read_bytes()
    for place in range(len(whole)):
        path.write_bytes(whole)
        flip(path, place, place % 8)
        try:
            Library(library.folder).unlock(PASSPHRASE)
        except NeedsRecoveryKey as error:
            assert "damaged" in str(error)
    path.write_bytes(whole.replace(b'"id":"', b'"id":"0'))
    (again := Library(library.folder)).recover(key, "a new passphrase")
    assert texts(again.open(session_id))


def test_the_recovery_key_mends_a_wrong_id_in_a_key_file_of_format_1(tmp_path):
    path = shutil.copytree(FORMAT_1 / "tess", tmp_path / "tess") / "library.json"
    (whole := Library(shutil.copytree(path.parent, tmp_path / "whole"))).unlock(PASSPHRASE)
    flip(path, path.read_bytes().index(b'"id":"') + 9)
    with pytest.raises(ObserverError, match="another library"):
        Library(path.parent).recover(new_library(tmp_path / "other").recovery_key, PASSPHRASE)
    (again := Library(path.parent)).recover(whole.recovery_key, PASSPHRASE)
    assert len(again.cards()) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="lists the open files as Linux does")
def test_a_restore_goes_past_a_damaged_session_and_removes_no_file_that_is_open(library, backup, monkeypatch):
    """Windows refuses to."""
    ids = [record(library, 0.1).id for _ in range(3)]
    back_up(library, backup)
    with zipfile.ZipFile(backup) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    first = next(name for name in parts if name.startswith("sessions/"))
    with zipfile.ZipFile(backup, "w") as archive:
        for name, content in (parts | {first: parts[first][:-99] + bytes(99)}).items():
            archive.writestr(name, content)

    def as_windows(real):
        def refusing(*paths, **options):
            held = {link.resolve() for link in Path("/proc/self/fd").iterdir()}
            assert not held & set(paths)
            return real(*paths, **options)

        return refusing

    for name in ("unlink", "replace"):
        monkeypatch.setattr(Path, name, as_windows(getattr(Path, name)))
    for session_id in ids:
        library.delete(session_id)
    restored = restore(library, backup)
    assert (restored.added, restored.damaged) == (2, 1)
    back_up(library, backup)
