"""Two `Library` objects on one folder share nothing but its files and locks, as two processes do."""

import multiprocessing

import pytest
from library.busy import comment
from library.made_up import PASSPHRASE, SECOND, codes, details, expire_on, likeness, record, tone

from mi_observer.observer_core.library import cards
from mi_observer.observer_core.library import library as storage
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.errors import NoSuchSession, SessionBusy
from mi_observer.observer_core.library.library import Library, new_facts
from mi_observer.observer_core.review.measures import Figure


@pytest.fixture
def command(library):
    (other := Library(library.folder)).unlock(PASSPHRASE)
    yield other
    other.close()


def test_each_sees_and_keeps_what_the_other_wrote(library, command):
    session = record(library, 0.1)
    assert library.cards() == command.cards()
    Editor(command.open(session.id), command.me).set_code([0], "GI")
    command.open(session.id).change(details=details(client="ZZ"))
    command.configure(audio_days=9)
    session.change(in_inbox=True)
    library.configure(lock_minutes=3)
    assert (codes(session)[0], session.facts.details.client) == ("GI", "ZZ")
    assert library.settings == command.settings and (command.settings.audio_days, command.settings.lock_minutes) == (
        9,
        3,
    )
    assert library.cards("zz") == command.cards("zz") != []
    command.delete(session.id)
    with pytest.raises(NoSuchSession):
        session.change(in_inbox=False)
    assert library.cards() == [] and not session.database.path.exists()


def test_a_recording_can_be_read_but_not_claimed_deleted_or_expired(library, command):
    session = library.start_recording(details())
    session.sound.append(tone(3))
    session.sound.mark_gap("paused")
    Editor(command.open(session.id), command.me).pin_at(0)
    session.change(analysed=True)
    command.configure(audio_days=1)
    assert command.is_claimed(session.id) and not library.is_claimed(session.id) and expire_on(command, 5) == []
    with pytest.raises(SessionBusy):
        command.delete(session.id)
    session.sound.append(tone(2, 3 * SECOND))
    session.sound.close()
    assert not command.is_claimed(session.id) and session.reviewed.of("pin")
    assert likeness(command.open(session.id).sound.read(0, 9 * SECOND), tone(5)) > 0.99


def test_a_session_that_is_being_added_is_not_cleared_away_but_an_abandoned_one_is(library):
    (abandoned := library.path_of("0" * 12).with_suffix(".part")).write_bytes(b"left")
    session = library.create(new_facts(details()), lambda _: Library(library.folder))
    assert session.database.path.exists() and not abandoned.exists()


def test_search_goes_on_after_the_other_has_made_the_index_anew(library, command):
    record(library, 0.1)
    assert library.cards("fence")
    (library.folder / "index.db").write_bytes(b"damaged")
    command.catch_up(0)
    assert library.cards("fence") == command.cards("fence") != []


def test_the_index_never_shows_figures_from_other_scoring_code(library, monkeypatch):
    record(library, 0.1)
    with monkeypatch.context() as older:
        older.setattr(cards, "figures", lambda _: {"percent_open_questions": Figure(99)})
        for module in (cards, storage):
            older.setattr(module, "scoring_version", lambda: "older")
        assert library.cards()[0].figures["percent_open_questions"].value == 99
    (again := Library(library.folder)).unlock(PASSPHRASE)
    assert again.indexed()[0].figures == {}
    assert again.cards()[0].figures["percent_open_questions"].value == 25


def test_two_real_processes_that_write_at_once_lose_nothing(library):
    session_id, context = record(library, 0.1).id, multiprocessing.get_context("spawn")
    together = context.Barrier(2)
    (child := context.Process(target=comment, args=(library.folder, session_id, "child", together))).start()
    comment(library.folder, session_id, "parent", together)
    child.join()
    assert child.exitcode == 0 and len({entry.text for entry in library.open(session_id).log.values()}) == 40
    assert len(library.history()) == 40 and library.settings.lock_minutes == 15 + 40 and library.cards("child19")
