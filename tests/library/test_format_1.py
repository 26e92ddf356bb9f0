"""Files written by release 0.1.0. The people and sessions in them are made up."""

import json
import shutil
from datetime import date
from pathlib import Path

import pytest
from library.made_up import (
    PASSPHRASE,
    SECOND,
    add_text,
    codes,
    everything_inside,
    files_in,
    likeness,
    new_library,
    no_room,
    send,
    texts,
    tone,
)

from mi_observer.observer_core.library import handover
from mi_observer.observer_core.library.expiry import confirm_date, expire
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.restore import restore

FIXTURES = Path(__file__).parents[1] / "fixtures"
FOLDER = FIXTURES / "supervision-format-1"  # Tess and her supervisor Sam, a backup, and a hand-over each way
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
ID = EXPECTED["id"]


def unlocked(folder, tmp_path):
    library = Library(shutil.copytree(folder, tmp_path / folder.name))
    library.unlock(PASSPHRASE)
    return library


def state(session):
    comments = [[entry.text for entry in thread] for thread in session.reviewed.threads]
    known = {"texts": texts(session), "codes": codes(session), "samples": session.sound.length, "comments": comments}
    return known | {"entries": len(session.log)}


def test_a_library_opens_whole(tmp_path):
    library = unlocked(FIXTURES / "library-format-1" / "library", tmp_path)
    expected = json.loads((FIXTURES / "library-format-1" / "expected.json").read_text())
    assert library.recovery_key == expected["recovery_key"]
    assert {card.facts.id: card.problem for card in library.cards()} == dict.fromkeys(expected["sessions"], "")
    for session_id, known in expected["sessions"].items():
        session = library.open(session_id)
        assert all(state(session)[part] == known[part] for part in ("texts", "codes", "samples", "comments"))
        assert session.database.rows("PRAGMA user_version") == [(2,)]
        if session.sound.length:
            assert likeness(session.sound.read(0, SECOND), tone(1)) > 0.99
    assert library.vault.header().format == 2


def test_the_file_that_a_restore_set_aside_gives_back_its_work_and_is_destroyed(tmp_path):
    tess = unlocked(FOLDER / "tess", tmp_path)
    assert state(tess.open(ID)) == EXPECTED["before_the_damage"]
    assert not list(tess.folder.rglob("*.damaged"))
    assert "marmalade" not in everything_inside(tess.open(ID).database) and not tess.cards("marmalade")
    assert (tess.settings.audio_days, tess.warning) == (40_000, None)


def test_a_full_disk_puts_the_migration_off_and_loses_nothing(tmp_path):
    folder = shutil.copytree(FOLDER / "sam", tmp_path / "sam")
    before = files_in(folder / "sessions")
    with no_room():
        sam = Library(folder)
        sam.unlock(PASSPHRASE)
        assert "disk is full" in sam.cards()[0].problem
    assert files_in(folder / "sessions") == before
    assert not sam.cards()[0].problem and state(sam.open(ID)) == EXPECTED["borrowed"]


def test_a_backup_restores_whole_into_another_library(tmp_path):
    other = new_library(tmp_path / "other")
    restored = restore(other, FOLDER / "tess.mibackup", EXPECTED["recovery_key"])
    assert (restored.added, restored.damaged, len(restored.notes)) == (2, 0, 1)
    assert state(other.open(ID)) == EXPECTED["sent"]
    assert state(other.open(EXPECTED["transcript_id"])) == EXPECTED["transcript"]
    assert likeness(other.open(ID).sound.read(0, SECOND), tone(1)) > 0.99


def test_hand_overs_open_both_ways(tmp_path):
    tess, sam = unlocked(FOLDER / "tess", tmp_path), unlocked(FOLDER / "sam", tmp_path)
    sam.delete(ID)
    handover.receive(sam, FOLDER / "out.mihandover")
    assert state(sam.open(ID)) == EXPECTED["sent"]
    handover.receive(tess, FOLDER / "back.mihandover")
    reviewed = tess.open(ID).reviewed
    assert (codes(tess.open(ID))[0], reviewed.threads[0][0].text) == ("QUC", "A good opening.")
    assert (reviewed.rater.name, reviewed.ratings) == ("Sam", {"empathy": 3})


def test_a_loan_knows_what_had_not_been_sent_back(tmp_path):
    tess, sam = unlocked(FOLDER / "tess", tmp_path), unlocked(FOLDER / "sam", tmp_path)
    confirm_date(sam, date(2099, 2, 1))
    expire(sam, date(2099, 2, 1))
    assert state(sam.open(ID))["comments"] == [["Not sent yet."]]
    assert ["Not sent yet."] in state(send(sam, sam.open(ID), tess, tmp_path / "a.mihandover"))["comments"]


@pytest.mark.parametrize(
    "rows",
    [
        "Therapist,How was the week? Tell me.,\nClient,Long. I slept badly.,",
        "Therapist,How was the week? Tell me.,QUO\nClient,Long. I slept badly.,FN",
    ],
)
def test_a_transcript_is_still_known_when_it_or_a_table_of_it_is_added(tmp_path, rows):
    tess = unlocked(FOLDER / "tess", tmp_path)
    assert add_text(tess, tmp_path / "a.csv", "speaker,text,code\n" + rows).session.id == EXPECTED["transcript_id"]
