"""What comes back, and how practice is stored, erased, expired, backed up and handed over."""

import random
from datetime import date, timedelta
from types import SimpleNamespace

import pytest
from library.made_up import PASSPHRASE, expire_on, files_in, flip, new_library, no_room, pair, reopened

from mi_observer.observer_core.application.practice import Practice, short_id
from mi_observer.observer_core.drills.kinds import REFLECT
from mi_observer.observer_core.drills.records import Attempt, Item, PracticeRecord
from mi_observer.observer_core.drills.schedule import coming_back, next_round
from mi_observer.observer_core.drills.statements import Statement
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import assignments, practice
from mi_observer.observer_core.library.backup import back_up
from mi_observer.observer_core.library.errors import Damaged
from mi_observer.observer_core.library.restore import restore

ITEM, TODAY = Item("reflect", "school-1"), date.today()


def attempt(verdict="good", days=0, item=ITEM, reply="marmalade", **more):
    return Attempt(short_id(), item, TODAY + timedelta(days), verdict, reply, **more)


def practice_in(library):
    return Practice(SimpleNamespace(library=library, locked=False))


def inside(library):
    """Decrypted, with nothing hidden."""
    return repr(practice.unsealed((library.folder / practice.FILE).read_bytes(), [library.key]))


def replies(library):
    return [each.reply for each in practice.read(library).attempts]


@pytest.fixture
def tess(tmp_path):
    library = new_library(tmp_path / "tess")
    practice_in(library).note(attempt())
    return library


def test_a_miss_comes_back_after_one_three_and_seven_days():
    def due(*attempts):
        return [(day - TODAY).days for day in coming_back(attempts).values()]

    miss = attempt("missed")
    assert due(attempt()) == due(attempt("unchecked")) == []
    assert due(miss) == due(attempt("unsure")) == due(attempt(helped=True)) == [1]
    assert due(miss, attempt(first=False)) == due(miss, attempt()) == [1]
    assert due(miss, attempt(days=1)) == [4]
    assert due(miss, attempt(days=1), attempt(days=4)) == [11]
    assert due(miss, attempt(days=1), attempt("nearly", 4)) == [5]
    assert due(miss, attempt(days=1), attempt(days=4), attempt(days=11)) == []


def test_a_round_is_what_is_due_and_then_what_is_new():
    seen = [attempt(item=Item("reflect", f"school-{number}")) for number in range(2, 23)]
    record = PracticeRecord((attempt("missed"), attempt("missed", item=Item("reflect", "erased")), *seen))
    first, *rest = next_round(REFLECT, record, "school", TODAY + timedelta(1), random.Random(0))
    assert first == ITEM and {item.statement for item in rest} == {f"school-{number}" for number in range(23, 27)}


def test_it_is_encrypted_and_follows_a_new_key(tess):
    assert not any(b"marmalade" in content for content in files_in(tess.folder).values())
    old = tess.key
    tess.renew_key(PASSPHRASE)
    with pytest.raises(Damaged):
        practice.unsealed((tess.folder / practice.FILE).read_bytes(), [old])
    assert replies(reopened(tess)) == ["marmalade"]


def test_words_expire_with_a_sessions_and_verdicts_stay(tess):
    tess.configure(words_days=30)
    expire_on(tess, 29)
    assert replies(tess) == ["marmalade"]
    expire_on(tess, 30)
    assert "marmalade" not in inside(tess) and practice_in(tess).lately(REFLECT).passed == 1


def test_a_backup_brings_it_to_a_new_computer_and_never_undoes_an_erasure(tess, tmp_path):
    mine = practice_in(tess)
    mine.note(second := attempt(reply="quince"))
    back_up(tess, path := tmp_path / "all.mibackup")
    restore(other := new_library(tmp_path / "new"), path, tess.recovery_key)
    assert replies(other) == ["marmalade", "quince"]
    mine.erase([second.id])
    mine.note(attempt(reply="damson"))
    restore(tess, path)
    assert replies(tess) == ["marmalade", "damson"] and "quince" not in inside(tess)
    mine.erase_all()
    restore(tess, path)
    assert inside(tess) == repr(PracticeRecord())


def test_damage_stops_nothing_else_and_a_backup_mends_it(tess, tmp_path):
    back_up(tess, path := tmp_path / "all.mibackup")
    flip(tess.folder / practice.FILE, 50)
    (mine := practice_in(tess)).note(attempt(reply="quince"))
    assert "damaged" in mine.problem and "damaged" in expire_on(tess, 0)[0] and "damaged" in str(back_up(tess, path))
    restore(tess, path)
    mine.refresh()
    assert not mine.problem and replies(tess) == ["marmalade", "quince"]
    flip(tess.folder / practice.FILE, 50)
    mine.erase_all()
    assert not mine.problem and replies(tess) == []


def test_a_reply_made_on_a_full_disk_is_saved_later(tess):
    mine = practice_in(tess)
    with no_room():
        mine.note(attempt(reply="quince"))
    assert "not being saved" in mine.problem and replies(tess) == ["marmalade"]
    mine.refresh()
    assert replies(tess) == ["marmalade", "quince"]


def test_an_assignment_goes_to_one_person_brings_back_only_its_replies_and_expires(tess, tmp_path):
    sam, eve = new_library(tmp_path / "sam", "Sam"), new_library(tmp_path / "eve", "Eve")
    pair(sam, tess)
    pair(sam, eve)
    theirs = practice_in(sam)
    for says in ("I keep ferrets, and they come first.", "Nobody is to see this one."):
        theirs.keep_statement(Statement("", says))
    own = [theirs.record.statements[0].id]
    with pytest.raises(ObserverError, match="suits no ticked drill"):
        theirs.draft(tess.card, ["affirm"], 1, "", own, "", TODAY)
    draft = theirs.draft(tess.card, ["reflect", "spot"], 2, "school", own, "By Friday", TODAY + timedelta(9))
    out, _ = theirs.hand_over(draft, lambda: tmp_path / "out.mihandover")
    assert b"ferrets" not in out.read_bytes()
    with pytest.raises(Damaged, match="someone else"):
        assignments.receive(eve, out)
    assignments.receive(tess, out)
    assert "before" in assignments.receive(tess, out).message and "Nobody" not in inside(tess)

    mine = practice_in(tess)
    (given,) = mine.record.assignments
    first, *others = mine.left_of(given)
    assert (first.statement, len(others)) == (own[0], 4)
    mine.note(attempt(item=first, reply="quince", assignment=given.id))
    assert mine.left_of(given) == others
    back, _ = mine.hand_over(given, lambda: tmp_path / "back.mihandover")
    for _ in range(2):
        assignments.receive(sam, back)
    theirs.refresh()
    assert [each.reply for each in theirs.replies_to(theirs.record.assignments[0])] == ["quince"]
    assert "marmalade" not in inside(sam) and not theirs.record.attempts

    for library in (tess, sam):
        expire_on(library, 10)
    assert "ferrets" not in inside(tess) and "Friday" not in inside(tess) and "quince" not in inside(sam)
    with pytest.raises(ObserverError, match="no longer here"):
        assignments.receive(sam, back)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (Statement("", " \n"), "what the client says"),
        (Statement("", "I smoke. " * 99), "600 characters"),
        (Statement("", "I like a smoke.", talk="sustain"), "Name the change"),
    ],
)
def test_a_statement_that_cannot_be_used_is_refused(tess, typed, cause):
    with pytest.raises(ObserverError, match=cause):
        practice_in(tess).keep_statement(typed)
