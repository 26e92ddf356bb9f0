import re
from datetime import date, timedelta

import numpy as np
import pytest
from library.made_up import (
    SECOND,
    FakeModels,
    codes,
    everything_inside,
    expire_on,
    finish,
    likeness,
    new_library,
    pair,
    record,
    send,
    texts,
    tone,
)

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import handover, pairing
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.exporting import for_export
from mi_observer.observer_core.writing import WouldDestroy


def test_both_changes_to_one_line_are_kept_and_merging_twice_changes_nothing(library, session, editor, sam, path):
    theirs = send(library, session, sam, path)
    assert likeness(theirs.sound.read(0, 24 * SECOND), tone(24)) > 0.99
    for who, code, text in ((editor, "RES", "Mine."), (Editor(theirs, sam.me), "QUO", "Theirs.")):
        who.set_code([2], code)
        who.set_text(4, text)
    send(sam, theirs, library, path)
    lines = session.reviewed.lines
    assert {lines[2].said.code, *(rival.choice for rival in lines[2].rivals)} == {"RES", "QUO"}
    assert {lines[4].said.text, *(rival.text for rival in lines[4].rivals)} == {"Mine.", "Theirs."}
    before = session.database.path.read_bytes()
    assert "nothing has changed" in handover.receive(library, path).message
    assert session.database.path.read_bytes() == before
    editor.confirm([2, 4])
    send(library, session, sam, path)
    assert (texts(theirs), codes(theirs)) == (texts(session), codes(session))
    assert not any(line.rivals for line in theirs.reviewed.lines)


def test_an_excerpt_holds_nothing_from_outside_it(library, session, editor, sam, path):
    editor.comment(1, "Bartholomew again")
    editor.give_feedback("notes", "Bartholomew")
    start, end = 13 * SECOND - SECOND, 15 * SECOND + SECOND * 3 // 4
    theirs = send(library, session, sam, path, (start, end))
    assert texts(theirs) == texts(session)[6:8]
    assert not sam.cards("bartholomew")
    assert not theirs.sound.read(0, start).any()
    assert np.abs(theirs.sound.read(end + 400, SECOND)).max() < 0.02
    send(library, session, sam, path, (0, 2 * SECOND))
    assert texts(theirs) == [texts(session)[row] for row in (0, 6, 7)]
    assert likeness(theirs.sound.read(start, 3 * SECOND), tone(3, start)) > 0.98


def test_a_merge_cannot_bring_erased_words_back_and_carries_the_erasure(library, session, editor, sam, path):
    theirs = send(library, session, sam, path)
    Editor(theirs, sam.me).set_text(1, "Bartholomew, you mean.")
    editor.erase([1])
    send(sam, theirs, library, path)
    send(library, session, sam, path)
    for copy in (session, theirs):
        assert "Bartholomew" not in repr((copy.log, copy.analysis))
        assert np.abs(copy.sound.read(2 * SECOND, SECOND)).max() < 1e-3


def test_a_hand_over_expires_and_can_be_sent_afresh(library, session, sam, path):
    theirs, later = send(library, session, sam, path), date.today() + timedelta(8)
    with pytest.raises(ObserverError, match="expired"):
        handover.receive(sam, path, later)
    expire_on(sam, 8)
    assert theirs.sound.length == 0 and not sam.cards("marmalade") and not sam.cards("KX")
    assert sam.cards()[0].figures == library.cards()[0].figures
    send(library, session, sam, path)
    assert texts(theirs) == texts(session) and theirs.sound.length


def test_only_the_paired_recipient_can_open_a_whole_file(library, session, sam, path, tmp_path):
    handover.hand_over(library, session, sam.card, path, date.today())
    other = new_library(tmp_path / "other", "Olga")
    with pytest.raises(ObserverError, match="not paired"):
        handover.receive(other, path)
    pair(library, other)
    with pytest.raises(ObserverError, match="someone else"):
        handover.receive(other, path)
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(ObserverError, match="cut off"):
        handover.receive(sam, path)
    assert sam.cards() == other.cards() == []


def test_sharing_needs_its_own_consent(library, sam, path):
    with pytest.raises(ObserverError, match="consent to share"):
        send(library, record(library, 1, consent_to_share=None), sam, path)
    assert not path.exists()


def test_a_pairing_code_survives_email_but_not_a_missing_piece(library, sam):
    code = pairing.pairing_code(sam)
    assert pairing.pair(library, f"> {code[:30]}\r\n> {code[30:]} ") == sam.card
    with pytest.raises(ObserverError, match="whole pairing code"):
        pairing.pair(library, code[:-5])


def test_different_kinds_of_change_to_one_line_all_show(library, session, editor, sam, path):
    theirs = send(library, session, sam, path)
    supervisor = Editor(theirs, sam.me)
    editor.split(11, 3)
    editor.set_role([2], "client")
    supervisor.set_code([2], "RES")
    supervisor.set_code([0], "QUO")
    supervisor.set_text(11, "That took courage. Walking helps people rest.")
    send(sam, theirs, library, path)
    assert texts(session)[11:] == ["That took courage.", "Walking helps people rest."]
    assert [rival.choice for rival in session.reviewed.lines[2].rivals] == ["RES"]
    editor.set_code([2], "FN")
    editor.set_role([0], "client")
    assert not any(line.rivals for line in session.reviewed.lines)


def test_a_hand_over_holds_nothing_undone_overwritten_or_edited_out(library, session, editor, sam, path):
    editor.comment(0, "An unkind remark")
    editor.undo()
    for text in ("A first draft", "Warm"):
        editor.give_feedback("notes", text)
    editor.set_text(1, "My brother Barty says I drink too much, but it helps.")
    editor.split(1, 8)
    finish(session, FakeModels())
    editor.set_text(1, "My brother NAME says I drink too much,")
    theirs = send(library, session, sam, path)
    assert (texts(theirs), codes(theirs)) == (texts(session), codes(session))
    assert not re.findall("unkind|first draft|barthol|barty|unwind", everything_inside(theirs.database))
    supervisor = Editor(theirs, sam.me)
    for text, rating in (("A harsh verdict", 1), ("Go on", 4)):
        supervisor.give_feedback("notes", text)
        supervisor.rate("empathy", rating)
    send(sam, theirs, library, path)
    assert "harsh" not in everything_inside(session.database) and len(session.reviewed.of("global")) == 1
    editor.undo()
    assert texts(send(library, session, sam, path))[1] == "My brother Barty says I drink too much,"


@pytest.mark.parametrize("clinician", ["Tess", "T. Smith"])
def test_a_trainees_rating_never_replaces_the_supervisors_nor_passes_for_it(library, sam, path, clinician):
    session = record(library, 0.1, clinician=clinician)
    (trainee := Editor(session, library.me)).rate("partnership", 5)
    assert (for_export(session)[1].globals, for_export(session)[1].rated_by) == ({"partnership": 5}, "Tess")
    Editor(theirs := send(library, session, sam, path), sam.me).rate("empathy", 2)
    send(sam, theirs, library, path)
    trainee.rate("empathy", 5)
    for copy in (session, send(library, session, sam, path)):
        exported = for_export(copy)[1]
        assert (exported.globals, exported.rated_by, exported.reviewer) == ({"empathy": 2}, "Sam", "Sam")
        assert copy.reviewed.raters[library.me] == {"partnership": 5, "empathy": 5}


def test_a_hand_over_replaces_only_a_hand_over(library, session, sam):
    with pytest.raises(WouldDestroy):
        handover.hand_over(library, session, sam.card, session.database.path, date.today())
    assert texts(library.open(session.id)) and not session.facts.copies
