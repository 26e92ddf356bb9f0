import json
from dataclasses import replace

import pytest
from agreement.coded import ANN, BEN, CY, code, exchanges
from library.made_up import STEP, flip
from msgspec import structs
from sklearn.metrics import cohen_kappa_score

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.review.entries import Entry, Person
from mi_observer.observer_core.schemes import MISC

PUBLISHED = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]


def formally(session, person, first, after, *, finished=True):
    """Their sample is those exchanges."""
    begun = Entry("coding", person, 0, 2 * first * STEP, 2 * after * STEP, choice="chosen", text="sleep")
    session.add_step([begun, *[Entry("finished", person, 0, number=1.0)] * finished])


def test_shrout_and_fleisss_table_as_four_peoples_counts_of_questions(library, observer):
    for day, counts in enumerate(PUBLISHED, 1):
        session = exchanges(library, 10, day=day)
        for person, questions in zip([ANN, BEN, CY, Person("d4", "Di")], counts, strict=True):
            code(session, person, ["Q"] * questions + ["CR"] * (10 - questions))
    status, printed, _ = observer("agreement", "--json")
    found = {each["measure"]: each for each in json.loads(printed)["coefficients"]}
    assert status == 0 and [round(found["Q"][part], 3) for part in ("value", "low", "high", "n")] == [
        0.29,
        0.019,
        0.761,
        6,
    ]
    assert found["GI"]["value"] is None and "every coder has 0" in found["GI"]["remark"]
    assert (found["therapist"]["statistic"], found["therapist"]["n"]) == ("Fleiss's kappa", 60)
    assert "0.290  0.019 to 0.761" in observer("agreement")[1]


def test_kappa_for_any_pair_matches_scikit_learn(library, api):
    session = exchanges(library, 7)
    given = {"Ann": "QUO QUC RES QUC RES MIN GI", "Ben": "QUO QUO RES QUC REC GI GI"}
    code(session, ANN, given["Ann"], MISC, blind=True)
    code(session, BEN, given["Ben"], MISC)
    found = api.agreement()
    lines = found.lines["therapist"]
    assert lines.kappa.value == pytest.approx(cohen_kappa_score(*map(str.split, given.values())))
    assert (lines.lines, lines.same, lines.blind, lines.confusion["RES", "REC"]) == (7, 4, 0, 1)
    assert [each.row for each in found.disagreements] == [2, 8, 10] and found.lines["client"].kappa.value is None
    against_the_model = api.agreement(coders=["ann", "model"]).lines["therapist"]
    assert (against_the_model.same, against_the_model.blind) == (1, 7)


def test_a_few_corrections_are_no_coding_and_never_borrow_the_models_counts(library, api):
    code(exchanges(library, 10), ANN, "RES QUO", MISC)
    found = api.agreement()
    assert [*found.measures["QUO"].figures.values()] == [[None, 10]] and found.lines["therapist"].lines == 2
    assert any("Ann coded only some of the therapist's turns" in note for note in found.notes)


def test_counts_follow_the_volley_rules_on_the_part_that_both_sampled(library, api):
    session = exchanges(library, 6, roles="TTC")
    code(session, ANN, "Q Q SR CR PERSUADE PWP AF Q Q Q Q Q", empathy=4, partnership=3)
    code(session, BEN, "Q CR SR SR PERSUADE PERSUADE AF none", empathy=2)
    session.add_step([Entry("coding", BEN, 0, 0, 12 * STEP, choice="chosen"), Entry("finished", BEN, 0, number=1.0)])
    found = {key: each.figures[session.id] for key, each in api.agreement().measures.items()}
    assert [found[key] for key in ("Q", "CR", "SR", "PWP", "PERSUADE")] == [[2, 1], [1, 1], [0, 1], [1, 0], [0, 1]]
    assert (found["reflection_to_question"], found["empathy"], found["relational_global"]) == (
        [0.5, 2],
        [4, 2],
        [3.5, None],
    )


def test_what_is_left_out_is_named_and_the_rest_go_on(library, api):
    apart, unfinished, blind, damaged, whole = (exchanges(library, 4, day=day) for day in range(1, 6))
    for session in (apart, unfinished, blind, damaged, whole):
        code(session, ANN, "Q Q CR SR")
        code(session, BEN, "Q CR CR SR")
    formally(apart, ANN, 0, 2)
    formally(apart, BEN, 2, 4)
    formally(unfinished, BEN, 0, 4, finished=False)
    Editor(blind, library.me).blind = True
    flip(library.path_of(damaged.id), 200)
    found = api.agreement()
    notes = " ".join(found.notes)
    assert [each.id for each in found.sessions] == [unfinished.id, whole.id] and found.measures["Q"].icc.n == 1
    assert (
        "do not overlap, so it is left out: KX-1" in notes
        and "Ben did not finish coding, so it is in no ICC: KX-2" in notes
    )
    assert f"{blind.id} blind" in notes and damaged.id in notes
    with pytest.raises(ObserverError, match="blind"):
        api.settle(blind.id, 0, "Q")


def test_the_model_joins_in_miti_only_if_it_gave_those_codes(library, api):
    plain, refined = exchanges(library, 4), exchanges(library, 4, day=2)
    said = {"by_scheme": {"miti": {"SEEK": 1.0}}, "impressions": {"empathy": (3.4, 0.5)}}
    refined.save_analysis(
        replace(refined.analysis, utterances=tuple(replace(u, **said) for u in refined.analysis.utterances))
    )
    for session in (plain, refined):
        code(session, ANN, "Q SEEK CR SR", empathy=4)
        code(session, BEN, "Q SEEK CR CR", empathy=5)
    found = api.agreement(model=True)
    assert found.measures["SEEK"].figures == {plain.id: [1, 1, None], refined.id: [1, 1, 4]}
    assert found.measures["empathy"].figures[refined.id] == pytest.approx([4, 5, 3.4])
    assert any(note.startswith("The model gave no MITI") for note in found.notes)


def test_namesakes_who_never_met_stay_two(library, api):
    for day, other in enumerate([ANN, structs.replace(CY, name="ann")], 1):
        session = exchanges(library, 2, day=day)
        code(session, BEN, "Q CR")
        code(session, other, "Q SR")
    assert [coder.name for coder in api.agreement().coders] == ["Ann (A1A1)", "ann (C3C3)", "Ben"]
    with pytest.raises(ObserverError, match=r"The coders are: Ann \(A1A1\); ann \(C3C3\); Ben"):
        api.agreement(coders=["Ann", "Ben"])


def test_a_consensus_counts_keeps_everyones_codes_and_calibrates_a_class(library, api, observer):
    session = exchanges(library, 5)
    code(session, ANN, "Q CR CR SR AF", empathy=4, partnership=3)
    code(session, BEN, "Q SR SR SR AF", empathy=2, partnership=3)
    before = api.agreement().lines["therapist"].kappa
    assert observer("consensus", session.id, "3=complex reflection", "5=CR", "empathy=4", "--agreed")[0] == 0
    after = api.agreement()
    assert after.lines["therapist"].kappa == before and [each.settled for each in after.disagreements] == [
        "CR",
        "CR",
        "4",
    ]
    assert api.read(session.id)[1].globals == {"partnership": 3, "empathy": 4}
    ben, ann = api.calibrate("consensus")
    assert (ann.lines.kappa.value, ann.ratings_within_one, ben.ratings_within_one) == (1, (2, 2), (1, 2))
    assert (ben.commonest_slip, ben.differences["CR"]) == ("Complex reflection coded as Simple reflection (2)", -2)
    assert "Ben" in observer("agreement", "--reference", "Ann")[1].splitlines()[4]
    for wrong, cause in [
        ("2=Q", "only the clinician"),
        ("99=Q", "only 10 lines"),
        ("1=X", "not a code"),
        ("empathy=7", "1 to 5"),
    ]:
        status, _, told = observer("consensus", session.id, wrong)
        assert status == 1 and cause in told
