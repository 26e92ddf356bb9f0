"""Analyses are kept, and people's judgements and added lines outlast them."""

from dataclasses import replace

import pytest
from library.made_up import SECOND, FakeModels, analysis, coded, codes, details, finish, reopened, send, texts

from mi_observer.observer_core.dialogue import Unheard
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.errors import EmptyResult
from mi_observer.observer_core.library.exporting import for_export
from mi_observer.observer_core.library.library import new_facts
from mi_observer.observer_core.review.entries import Person
from mi_observer.observer_core.roles.swapping import swapped

STRETCH = Unheard(6 * SECOND, 10 * SECOND - SECOND // 4)


def with_lines(lines, *stretches):
    return replace(analysis(), utterances=tuple(lines), not_understood=stretches)


def with_a_hole():
    return with_lines([line for line in analysis().utterances if line.id not in (3, 4)], STRETCH)


def flipped():
    return with_lines(map(coded, swapped(analysis().utterances)))


def test_the_live_analysis_can_be_brought_back_and_left_again(library, session, editor):
    session.save_analysis(analysis(), origin="live")
    assert session.facts.awaits_better_pass
    session.save_analysis(with_a_hole(), origin="better pass")
    editor.set_code([0], "GI")
    session = reopened(library).open(session.id)
    _, live, better = session.analyses
    assert (live.origin, better.models, better.words < live.words) == ("live", analysis().models, True)
    for record, lines in ((live, 12), (better, 10)):
        session.make_current(record.id)
        assert (len(texts(session)), codes(session)[0], session.facts.awaits_better_pass) == (lines, "GI", False)


def test_an_empty_result_never_replaces_a_transcript(session):
    session.save_analysis(analysis(), origin="live")
    with pytest.raises(EmptyResult, match="not English"):
        session.save_analysis(with_lines([]).warned("It is not English."), origin="better pass")
    assert (len(texts(session)), len(session.analyses), session.facts.awaits_better_pass) == (12, 2, False)


def test_codes_wait_for_a_decision_when_the_roles_flip(library, session, editor):
    for row, code in ((0, "GI"), (0, "RES"), (1, "FN"), (2, "QUO")):
        editor.set_code([row], code)
    session.save_analysis(flipped(), origin="again")
    misfits = session.reviewed.misfits
    assert [(each.entry.choice, each.reason, each.row) for each in misfits] == [
        ("RES", "role", 0),
        ("FN", "role", 1),
        ("QUO", "role", 2),
    ]
    assert misfits[0].explanation == "Tess chose Simple reflection for a line that now has another role."
    assert library.cards()[0].misfits == 3 and any("do not fit" in each for each in for_export(session)[0].warnings)
    editor.let_go(misfits[0])
    editor.keep_all()
    assert codes(session)[1:3] == ["FN", "QUO"] and not session.reviewed.misfits
    editor.undo()
    editor.undo()
    assert session.reviewed.misfits == misfits
    session.make_current(session.analyses[0].id)
    assert codes(session)[:3] == ["RES", "FN", "QUO"] and not session.reviewed.misfits


def test_a_code_whose_line_has_gone_is_put_on_no_neighbour_until_a_person_says_so(session, editor):
    Editor(session, sam := Person("sam", "Sam")).set_code([4], "RES")
    lines = list(with_a_hole().utterances)
    lines[3] = replace(lines[3], start=lines[3].start - SECOND // 2)
    session.save_analysis(with_lines(lines))
    (misfit,) = session.reviewed.misfits
    assert misfit.reason == "no line" and "RES" not in codes(session)
    editor.keep(misfit, 3)
    assert session.reviewed.lines[3].code_by(sam.id).choice == "RES" and not session.reviewed.misfits


def test_a_missed_line_clears_its_stretch_is_coded_like_any_and_can_be_undone(session, editor):
    session.save_analysis(with_a_hole())
    assert editor.add_line(STRETCH.start, None, "client", "Most evenings, yes.") == 3
    assert session.reviewed.not_understood == () == for_export(session)[0].not_understood
    finish(session, FakeModels())
    assert (session.reviewed.lines[3].said.role, codes(session)[3]) == ("client", "CHANGE")
    editor.set_code([3], "FN")
    editor.set_text(3, "Most evenings. Not all.")
    editor.split(3, 2)
    editor.merge_with_next(3)
    session.save_analysis(analysis(), origin="again")  # it now hears the same speech itself
    assert texts(session)[2:5] == ["Do you drink every evening?", "Most evenings. Not all.", "Do you drink alone?"]
    assert codes(session)[3] == "FN"
    session.make_current(session.analyses[1].id)
    for _ in range(5):
        editor.undo()
    assert len(texts(session)) == 10 and session.reviewed.not_understood == (STRETCH,)


def test_a_short_line_clears_only_its_part_of_a_stretch(session, editor):
    session.save_analysis(with_a_hole())
    editor.add_line(STRETCH.start, None, "client", "Yes.")
    assert session.reviewed.not_understood == (replace(STRETCH, start=STRETCH.start + 2 * SECOND // 5),)


@pytest.mark.parametrize("timed", [True, False])
def test_a_line_added_inside_another_takes_none_of_its_words(library, timed):
    session = library.create(new_facts(details()), lambda new: new.save_analysis(analysis(timed=timed)))
    editor, before = Editor(session, library.me), texts(session)
    for text, code in (("Mm-hm.", "FA"), ("I see.", "GI")):
        row = editor.add_line(session.reviewed.lines[1].said.start + 9, None, "therapist", text)
        editor.set_code([row], code)
    editor.set_code([1], "FN")
    session.save_analysis(analysis(timed=timed))
    assert texts(session) == [*before[:2], "Mm-hm.", "I see.", *before[2:]]
    assert codes(session)[1:5] == ["FN", "FA", "GI", "QUC"] and not session.reviewed.misfits


def test_what_was_not_understood_survives_a_hand_over_an_erasure_and_expiry(library, session, editor, sam, path):
    session.save_analysis(with_a_hole())
    theirs = send(library, session, sam, path, (0, 8 * SECOND))
    assert theirs.reviewed.not_understood == (replace(STRETCH, end=8 * SECOND),)
    editor.erase([0])
    assert send(library, session, sam, path).reviewed.not_understood == (STRETCH,)
    editor.add_line(6 * SECOND, 7 * SECOND, "client", "Yes.")
    session.expire_words()
    assert session.reviewed.not_understood == (replace(STRETCH, start=7 * SECOND),)


def test_erasing_an_added_line_silences_all_of_its_stretch(session, editor):
    session.save_analysis(with_a_hole())
    editor.erase([editor.add_line(STRETCH.start, None, "client", "Bartholomew.")])
    assert abs(session.sound.read(8 * SECOND, SECOND)).max() < 1e-3
    assert len(texts(session)) == 10 and session.reviewed.not_understood == ()
