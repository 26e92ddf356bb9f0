"""MITI 4.2.1's rules, on made-up lines."""

from dataclasses import replace

import pytest

from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.result import to_document
from mi_observer.observer_core.schemes import MISC, MITI, SCHEMES
from mi_observer.observer_core.schemes.scheme import NO_CODE
from mi_observer.observer_core.scores.ratings import estimated_ratings
from mi_observer.observer_core.scores.summary import summarise

CLIENT = Utterance(0, "c", "client", "Some words.", 0, 1, code="FN")


def line(miti, misc=None, **chances):
    kind = MISC.behaviours[misc or next(key for key, choices in MITI.choices.items() if miti in choices)]
    stated = {"miti": {miti: 1 - sum(chances.values()), **chances}}
    return Utterance(0, "t", "therapist", "Some words.", 0, 1, (), kind.code, {}, kind.substantive, by_scheme=stated)


def summary(*lines):
    return summarise([line(x) if isinstance(x, str) else x for x in lines], timed=False, scheme=MITI)["volley"]


def counts(*lines):
    return {code: count for code, count in summary(*lines).counts.items() if count}


def test_a_volley_has_eight_slots_and_fills_each_once():
    assert len(MITI.names) == 10
    assert counts(*MITI.names, *MITI.names) == dict.fromkeys(MITI.names.keys() - {"SR", "PERSUADE"}, 1)


def test_each_volley_counts_anew():
    assert counts("Q", "Q", "Q", CLIENT, "SR", "Q", CLIENT, "PERSUADE") == {"Q": 2, "SR": 1, "PERSUADE": 1}


def test_a_lead_in_earns_nothing_and_a_question_that_seeks_or_advises_is_no_question():
    assert counts(line(NO_CODE, "RES"), "Q") == {"Q": 1}
    assert counts(line("SEEK", "QUO"), line("PERSUADE", "QUC")) == {"SEEK": 1, "PERSUADE": 1}


def test_the_summary_scores_and_their_levels():
    codes = ["CR"] * 5 + ["SR"] * 7 + ["Q"] * 6 + ["AF", "SEEK", "EMPHASIZE", "PWP", "GI", "PERSUADE", "CONFRONT"]
    scores = summary(*(each for code in codes for each in (code, CLIENT))).scores
    assert {name: (score.value, score.levels, score.band) for name, score in scores.items()} == {
        "reflection_to_question": (2, (1, 2), "good"),
        "percent_complex_reflections": (pytest.approx(500 / 12), (40, 50), "fair"),
        "total_adherent": (3, None, None),
        "total_non_adherent": (2, None, None),
    }


def test_a_persons_misc_code_leaves_only_the_miti_codes_that_go_with_it():
    corrected = replace(line("CR", CONFRONT=0.3, PERSUADE=0.1), code="MIN", reviewed=True)
    assert MITI.key_of(corrected) == "CONFRONT"
    assert MITI.chances(corrected) == pytest.approx({"CONFRONT": 0.75, "PERSUADE": 0.25})
    assert summary(corrected).scores["total_non_adherent"].range == (1, 1)


def test_a_rating_is_estimated_with_a_range_and_the_lines_behind_it():
    lines = [replace(line("GI"), impressions={"empathy": (value, 0.5)}) for value in (4.0, 1.0, 4.5, 2.5)]
    sound = replace(lines[0], text="Mm-hm.", impressions={"empathy": (5.0, 0.5)})
    estimate = estimated_ratings(MITI, [CLIENT, *lines, sound])["empathy"]
    assert (estimate.value, estimate.raised_by, estimate.lowered_by) == (3, (3, 1), (2, 4))
    longer = estimated_ratings(MITI, lines * 20)["empathy"]
    assert 1 < estimate.range[0] < longer.range[0] < 3 < longer.range[1] < estimate.range[1] < 5
    assert not estimated_ratings(MITI, lines[:2])


def test_the_document_holds_miti_only_from_a_coder_that_gives_it():
    lines = [replace(line(code), follows=0.25, impressions={"cultivating": (2.0, 0.5)}) for code in ("CR", "Q", "AF")]
    document = to_document(Analysis((CLIENT, *lines), None, {}))
    found = [(each["miti"], each["follows"]) for each in document["utterances"]]
    assert found == [(None, None), ("CR", 0.25), ("Q", None), ("AF", None)]
    miti = document["summary"]["miti"]
    assert (miti["total_adherent"], miti["ranges"]["reflection_to_question"], miti["counts"]["Q"]) == (1, [1, 1], 1)
    assert miti["estimated_globals"]["cultivating_change_talk"] == 2
    without = to_document(Analysis(tuple(replace(each, by_scheme={}) for each in lines), None, {}))
    assert without["summary"]["miti"] is None
    assert not any(each["miti"] for each in without["utterances"])


@pytest.mark.parametrize("scheme", SCHEMES.values(), ids=SCHEMES)
def test_a_scheme_names_only_its_own_behaviours_and_scores_an_empty_session(scheme):
    named = [*scheme.slots, *scheme.groups.values(), *(f.top + f.rest for f in scheme.formulas.values())]
    assert {key for keys in named for key in keys} <= scheme.behaviours.keys()
    assert not any(any(each.counts.values()) for each in summarise([], timed=False, scheme=scheme).values())
