from dataclasses import replace
from types import SimpleNamespace

import pytest
from formal.worked import ANSWER, CLIENT, ROUND, ROUND_COUNTS, WORKED, code_all, every_count, session_of
from library.made_up import SECOND, new_library, pair, send

from mi_observer.observer_core.application.formal import Formal
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.cards import card_of
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.exporting import for_export
from mi_observer.observer_core.review.codings import coding_of
from mi_observer.observer_core.review.entries import Person
from mi_observer.observer_core.review.samples import SAMPLE_LENGTH, Sample
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.scores.summary import summarise


def begun(library, session, *, blind=True, sample=Sample(), who=None):  # noqa: B008
    formal = Formal(SimpleNamespace(library=library), Editor(session, who or library.me))
    formal.begin(sample, "drinking less", blind=blind, capacity="supervisor")
    return formal


@pytest.mark.parametrize("rule", WORKED)
def test_the_volley_rules(library, rule):
    lines, counts = WORKED[rule]
    code_all(formal := begun(library, session_of(library, [*lines, ANSWER], miti_head=True)))
    assert formal.tally == every_count(counts)
    formal.finish()
    assert (formal.coding.basis, formal.coding.summary.counts) == ("coded", every_count(counts))
    in_reports = summarise(for_export(formal.session)[0].utterances, timed=True, scheme=MITI)["volley"]
    assert in_reports.counts == every_count(counts)


def test_the_coder_has_the_last_word_on_where_a_volley_ends(library):
    script = [("Q", "Was that at home?"), (CLIENT, "Mm-hm."), ("Q", "Were you on your own?"), ("Q", "Who did you see?")]
    code_all(formal := begun(library, session_of(library, script)))
    found = [formal.tally["Q"]]
    for row in (1, 3, 1, 3):
        formal.toggle_volley(row)
        found.append(formal.tally["Q"])
    assert found == [2, 1, 2, 3, 2]
    assert [line.repeats for line in formal.sheet] == [False, False, False, True]


def test_keep_going_sounds_need_no_key_and_take_no_code_from_the_model(library):
    script = [(CLIENT, "Do you see what I mean?"), ("none", "Yes."), ANSWER, ("Q", "Who did you see?")]
    formal = begun(library, session_of(library, script, miti_head=True), blind=False)
    assert [line.to_code for line in formal.sheet] == [False, False, False, True]
    formal.code([3], "Q")
    formal.finish()
    scored = summarise(formal.session.reviewed.scored(), timed=True, scheme=MITI)["volley"]
    assert formal.coding.summary.counts == scored.counts == every_count({"Q": 1})


def test_a_seed_gives_its_sample_again_and_samples_cover_the_session(library):
    formal = Formal(None, Editor(session_of(library, ROUND * 3), library.me))
    drawn = formal.sample_at_random()
    assert formal.sample_at_random(drawn.seed) == drawn
    assert formal.sample_at_random(7).span == (194 * SECOND, 194 * SECOND + SAMPLE_LENGTH)  # 0.3238… of 600 starts
    starts = [formal.sample_at_random(seed).span[0] / SECOND for seed in range(300)]
    assert 0 <= min(starts) < 10 and 590 < max(starts) < 600
    formal.begin(drawn, "  drinking\nless ", blind=True, capacity=None)
    assert (formal.coding.sample, formal.coding.seed, formal.coding.target) == (drawn.span, drawn.seed, "drinking less")
    with pytest.raises(ObserverError, match="between 0:00 and 9:59"):
        formal.sample_from(600 * SECOND)
    with pytest.raises(ObserverError, match="whole number"):
        formal.sample_at_random(-1)
    with pytest.raises(ObserverError, match="not in your sample"):
        formal.code([len(ROUND) * 3], "Q")
    short = Formal(None, Editor(session_of(library, ROUND), library.me))
    assert short.sample_at_random(7) == Sample()


def test_a_blind_coder_gets_nothing_of_the_models_or_anothers_until_finished(library, tmp_path):
    sheets = []
    for miti_head in (False, True):
        session = session_of(library, ROUND, miti_head=miti_head)
        if miti_head:
            (other := Editor(session, Person("other", "Ana"))).set_key([0, 1, 20], MITI, "CR")
            other.set_floor(1, True)
            other.rate("empathy", 5)
        formal = begun(library, session)
        formal.code([0], "Q")
        sheets.append((formal.sheet, formal.tally, formal.coding.ratings))
    assert sheets[0] == sheets[1]
    assert card_of(session).blind and not card_of(session).figures
    form = tmp_path / "form.pdf"
    for look in (formal.side_by_side, formal.every_coding, lambda: formal.save_form("Ana", form, overwrite=True)):
        with pytest.raises(ObserverError, match="blind"):
            look()
    for lean_on_it in (lambda: formal.confirm(1), lambda: formal.finish("model"), lambda: for_export(session)):
        with pytest.raises(ObserverError, match="blind"):
            lean_on_it()
    formal.begin(Sample(), "walking more", blind=False, capacity="supervisor")
    assert session.formally_blind
    formal.finish("none")
    assert not session.blind and formal.coding.blind == formal.coding.coded == formal.coding.lines
    formal.reopen()
    formal.code([0], "SR")
    assert formal.coding.blind == formal.coding.coded - 1
    with pytest.raises(ObserverError, match="cannot be blind"):
        formal.begin(Sample(), "walking more", blind=True, capacity="supervisor")


@pytest.mark.parametrize("miti_head", [False, True])
def test_correcting_the_model(library, miti_head):
    session = session_of(library, ROUND, miti_head=miti_head)
    if not miti_head:
        first, second, *rest = session.analysis.utterances
        lines = replace(first, code="QUO"), replace(second, code="MIN"), *rest
        session.save_analysis(replace(session.analysis, utterances=lines))
    formal = begun(library, session, blind=False)
    formal.confirm(0)
    assert formal.sheet[0].code == ("CONFRONT" if miti_head else "Q")
    assert formal.coding.ratings == {}
    with pytest.raises(ObserverError, match="not coded: 30"):
        formal.finish()
    if miti_head:
        formal.finish("model")
        assert (formal.coding.basis, formal.coding.coded, formal.coding.ratings) == ("estimated", 1, {})
        with pytest.raises(ObserverError, match="Reopen"):
            formal.code([1], "Q")
    else:
        assert formal.sheet[1].suggested == ("PERSUADE", "CONFRONT")
        with pytest.raises(ObserverError, match="no one code"):
            formal.confirm(1)
        with pytest.raises(ObserverError, match="no MITI codes"):
            formal.finish("model")


def test_what_the_trainee_changes_afterwards_leaves_a_finished_coding_as_it_was(library, tmp_path):
    pair(library, sam := new_library(tmp_path / "sam", "Sam"))
    session = session_of(library, ROUND)
    code_all(formal := begun(sam, send(library, session, sam, tmp_path / "out.mihandover")))
    formal.rate("empathy", 2)
    formal.finish()
    send(sam, formal.session, library, tmp_path / "back.mihandover")
    tess, confronts = Editor(session, library.me), [code for code, _ in ROUND].index("CONFRONT")
    tess.rate("empathy", 5)
    tess.set_key([confronts], MITI, "AF")
    assert "Sam's code, Confront, counts here" in tess.overruled([confronts])
    tess.toggle_not_mi([confronts])
    tess.set_role([confronts], "client")
    tess.merge_with_next(0)
    sams = coding_of(session.reviewed, sam.me)
    assert (sams.basis, sams.summary.counts, sams.ratings) == ("coded", every_count(ROUND_COUNTS), {"empathy": 2})
    assert (session.reviewed.rater, session.reviewed.ratings_by(library.me.id)) == (sam.me, {"empathy": 5})


def test_the_whole_of_an_excerpt_is_not_the_whole_session(library, tmp_path):
    pair(library, sam := new_library(tmp_path / "sam", "Sam"))
    span = Editor(session := session_of(library, ROUND), library.me).span_of([0, 7])
    code_all(formal := begun(sam, send(library, session, sam, tmp_path / "out.mihandover", span)))
    formal.finish()
    send(sam, formal.session, library, tmp_path / "back.mihandover")
    sams = coding_of(session.reviewed, sam.me)
    assert (sams.sample, sams.basis, sams.summary.counts) == (span, "coded", every_count({"Q": 1, "CR": 1}))
