"""Expiry is not set off by a wrong clock, destroys no unsent work, and does not turn itself off."""

import re
from datetime import UTC, date, datetime, timedelta

import pytest
from library.made_up import PASSPHRASE, everything_inside, expire_on, new_library, record, reopened, send, texts

from mi_observer.observer_core.library import handover
from mi_observer.observer_core.library import library as storage
from mi_observer.observer_core.library.backup import back_up
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.expiry import expire
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.restore import restore


def day(number):
    return date.today() + timedelta(number)


def record_on(number, library, monkeypatch):
    class Clock(date):
        today = staticmethod(lambda: day(number))

    with monkeypatch.context() as patch:
        patch.setattr(storage, "date", Clock)
        patch.setattr(storage, "now", lambda: datetime.now(UTC) + timedelta(number))
        expire(library, day(number))
        return record(library, 0.1)


def test_a_clock_that_jumps_ahead_and_comes_back_removes_nothing(library, sam, path):
    session = record(library, 0.1)
    theirs = send(library, session, sam, path)
    library.configure(words_days=30)
    for each in (library, sam):
        for _ in range(2):
            assert "waits a day" in expire(each, day(400))[0]
        assert expire(each, day(0)) == expire(each, day(1)) == []
    assert not session.facts.words_expired and not theirs.facts.words_expired


def test_expiry_is_on_time_in_daily_use_and_one_use_late_after_a_break(library):
    session = record(library, 0.1)
    library.configure(audio_days=2, words_days=30)
    gone = []
    for number in (1, 2, 40, 80):
        expire(library, day(number))
        gone.append((session.facts.audio_expired, session.facts.words_expired))
    assert gone == [(False, False), (True, False), (True, False), (True, True)]


@pytest.mark.parametrize("wrong_by", [-400, 400])
def test_a_session_made_under_a_wrong_clock_expires_neither_at_once_nor_never(library, monkeypatch, wrong_by):
    library.configure(words_days=30)
    session = record_on(wrong_by, library, monkeypatch)
    for number in (0, 1, 28, 29):
        expire(library, day(number))
    assert not session.facts.words_expired
    expire(library, day(30))
    assert session.facts.words_expired


def test_a_clock_that_is_behind_is_told(library):
    library.configure(audio_days=30)
    assert "before the library was last used" in expire(library, day(-9))[0]


def test_a_loans_end_keeps_unsent_work_until_it_has_gone_back(library, sam, path):
    session = record(library, 0.1)
    theirs = send(library, session, sam, path)
    supervisor = Editor(theirs, sam.me)
    supervisor.comment(0, "Sent in time")
    send(sam, theirs, library, path)
    supervisor.comment(2, "Written late")
    supervisor.set_text(4, "Is it mostly cider?")
    supervisor.give_feedback("strengths", "Warm")
    assert "Send back" in expire_on(sam, 8)[0]
    assert not re.findall("marmalade|sent in time", everything_inside(theirs.database))
    send(sam, theirs, library, path)
    assert [thread[0].text for thread in session.reviewed.threads] == ["Sent in time", "Written late"]
    assert (texts(session)[4], session.reviewed.feedback("strengths")[0].text) == ("Is it mostly cider?", "Warm")
    assert "cider" not in everything_inside(theirs.database) and expire_on(sam, 8) == []
    send(library, session, sam, path)
    assert len(theirs.reviewed.threads) == 2 and texts(theirs) == texts(session)


def test_the_latest_hand_over_sets_the_expiry_even_if_it_is_sooner(library, sam, tmp_path):
    session = record(library, 0.1)
    for days in (30, 20, 3):
        handover.hand_over(library, session, sam.card, tmp_path / f"{days}.mihandover", day(days))
    for days in (30, 3, 20):
        handover.receive(sam, tmp_path / f"{days}.mihandover")
    assert sam.open(session.id).facts.loan.expires == day(3)


@pytest.mark.parametrize("with_the_key_first", [True, False])
def test_expiry_comes_with_a_restore_on_a_new_computer_and_waits_a_day(library, tmp_path, with_the_key_first):
    session = record(library, 0.1)
    library.configure(words_days=30)
    back_up(library, backup := tmp_path / "b.mibackup")
    if with_the_key_first:
        (new := Library(tmp_path / "new")).recover(library.recovery_key, PASSPHRASE)
    else:
        new = new_library(tmp_path / "new")
    assert "words after 30 days" in str(restore(new, backup, library.recovery_key))
    assert "waits a day" in expire(new, day(30))[0] and new.warning is None
    expire(new, day(31))
    assert new.open(session.id).facts.words_expired


def test_another_librarys_expiry_is_told_and_not_applied_to_sessions_that_were_here(library, sam, tmp_path):
    record(sam, 0.1)
    library.configure(audio_days=1)
    back_up(library, backup := tmp_path / "b.mibackup")
    assert "Expiry is off here" in str(restore(sam, backup, library.recovery_key))
    assert sam.settings.audio_days == 0


def test_lost_settings_come_back_from_their_spare_or_else_are_told_until_expiry_is_set(library, tmp_path):
    record(library, 0.1)
    library.configure(words_days=30)
    (library.folder / "settings.sealed").unlink()
    library = reopened(library)
    assert (library.settings.words_days, library.warning) == (30, None)
    for path in library.folder.glob("settings.*"):
        path.unlink()
    library = reopened(reopened(library))
    assert "nothing expires" in library.warning
    assert back_up(library, tmp_path / "b.mibackup").saved
    library.configure(audio_days=0, words_days=30)
    assert library.warning is None


def test_a_clock_that_stays_behind_ages_no_session_of_a_library_that_has_no_trusted_date_yet(library):
    session = record(library, 0.1)
    library.configure(words_days=30, last_date=None, trusted_date=None)
    for number in (-400, -399, -398, 0, 1, 2):
        expire(library, day(number))
    assert not session.facts.words_expired
