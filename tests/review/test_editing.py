from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from library.made_up import SECOND, FakeModels, analysis, coded, codes, details, finish, texts

from mi_observer.observer_core.codes import ROLE_CODES
from mi_observer.observer_core.coding.coded import utterance_from
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.library import new_facts
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.review.samples import SAMPLE_LENGTH


def test_a_correction_leaves_the_models_output_alone_and_can_be_undone_and_redone(session, editor):
    before = session.analysis
    editor.set_code([2], "RES")
    assert session.analysis == before
    assert (codes(session)[2], session.reviewed.reviewed_share) == ("RES", 1 / 12)
    editor.undo()
    assert (codes(session)[2], session.reviewed.reviewed_share) == ("QUC", 0)
    editor.redo()
    assert codes(session)[2] == "RES"


def test_a_line_never_keeps_a_code_from_another_role_or_other_words(session, editor):
    editor.set_code([2], "RES")
    editor.set_role([2], "client")
    editor.set_text(4, "It is mostly beer.")
    assert codes(session)[2] is codes(session)[4] is None
    finish(session, FakeModels())
    assert (codes(session)[2], codes(session)[4]) == ("CHANGE", "FA")
    with pytest.raises(ObserverError, match="role"):
        editor.set_code([2], "RES")


def test_edits_survive_an_analysis_that_cuts_and_names_differently(session, editor):
    editor.set_code([4], "RES")
    editor.set_text(7, "She matters most.")
    editor.split(11, 3)
    editor.set_code([11], "MIA", True)
    editor.merge_with_next(0)
    wanted = texts(session)
    other = {"T": "C", "C": "T"}
    pieces = [
        (line.role, [replace(w, speaker=other[w.speaker], start=w.start + 90, end=w.end + 90) for w in line.words])
        for line in analysis().utterances
    ]
    pieces[7:8] = [("therapist", pieces[7][1][:3]), ("therapist", pieces[7][1][3:])]
    pieces[4:6] = [("therapist", pieces[4][1] + pieces[5][1])]
    lines = tuple(coded(utterance_from(words, role, n)) for n, (role, words) in enumerate(pieces))
    session.save_analysis(replace(analysis(), utterances=lines))
    assert texts(session) == wanted
    assert (codes(session)[3], codes(session)[10]) == ("RES", "MIA")


def test_not_mi_and_other_topics_leave_the_scores(session, editor):
    editor.toggle_not_mi([2, 3, 4, 5])
    editor.toggle_off_target(8)
    counted = [line.code for line in session.reviewed.scored()]
    assert (len(counted), counted.count("QUC"), counted.count("CHANGE")) == (8, 0, 2)
    editor.toggle_not_mi([4])
    assert len(session.reviewed.scored()) == 9
    assert len(session.reviewed.scored(until=4 * SECOND)) == 2


def test_a_sample_is_twenty_minutes_inside_the_session(session, editor):
    with pytest.raises(ObserverError, match="20 minutes"):
        editor.take_sample()
    session.save_analysis(analysis(repeats=75))
    for start in (None, 29 * 60 * SECOND):
        editor.take_sample(start)
        first, last = session.reviewed.sample
        assert last - first == SAMPLE_LENGTH and first >= 0 and last <= 30 * 60 * SECOND
        assert len(session.reviewed.scored()) == pytest.approx(600, abs=1)
    editor.score_everything()
    assert len(session.reviewed.scored()) == 900


STEPS = st.lists(st.tuples(st.sampled_from("smtrc"), st.integers(0, 30), st.integers(1, 6)), max_size=8)


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(steps=STEPS, timed=st.booleans())
def test_each_edit_does_just_what_it_says_and_undo_takes_all_back(library, steps, timed):
    session = library.create(new_facts(details()), lambda new: new.save_analysis(analysis(timed=timed)))
    editor, expected, done = Editor(session, library.me), texts(session), 0
    for step, place, number in steps:
        row = place % len(expected)
        words, role = expected[row].split(), session.reviewed.lines[row].said.role
        if step == "s" and number < len(words):
            editor.split(row, number)
            expected[row : row + 1] = [" ".join(words[:number]), " ".join(words[number:])]
        elif step == "m" and row + 1 < len(expected):
            editor.merge_with_next(row)
            expected[row : row + 2] = [" ".join(expected[row : row + 2])]
        elif step == "t":
            expected[row] = " ".join(["new"] * number)
            editor.set_text(row, expected[row])
        elif step == "r":
            editor.set_role([row], role := "client" if role == "therapist" else "therapist")
        else:
            editor.set_code([row], ROLE_CODES[role][number % 3])
            assert codes(session)[row] == ROLE_CODES[role][number % 3]
        done += 1
        assert texts(session) == expected
        assert session.reviewed.lines[row].said.role == role
    shuffled = Reviewed(session.analysis, list(session.log.values())[::-1])
    assert [line.said for line in shuffled.lines] == [line.said for line in session.reviewed.lines]
    for _ in range(done):
        editor.undo()
    assert tuple(line.said for line in session.reviewed.lines) == session.analysis.utterances


def test_a_correction_rebuilds_only_its_line_and_matches_a_session_read_afresh(session, editor):
    editor.merge_with_next(4)
    editor.set_role([2], "client")
    editor.toggle_not_mi([0])
    for row, code in [(0, "GI"), (2, "FN"), (6, "MIA"), (6, "RES"), (4, "QUO")]:
        before, counted = session.reviewed, dict(session.reviewed.counted)
        editor.set_code([row], code)
        afresh = Reviewed(session.analysis, list(session.log.values()), session.recodes)
        assert (session.reviewed.lines, session.reviewed.counted) == (afresh.lines, afresh.counted)
        assert session.reviewed.of("code") == afresh.of("code") != before.of("code") and before.counted == counted
        assert (session.reviewed.lines[-1] is before.lines[-1]) == (row != 4)  # a merged line is cut again
