from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from mi_observer.app.wording import code_words
from mi_observer.observer_core.codes import CLIENT_CODES, THERAPIST_CODES
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.review.erasing import wordless_line
from mi_observer.observer_core.roles.casting import Casting
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.scores.influence import influence
from mi_observer.observer_core.scores.responses import change_talk_reflected
from mi_observer.observer_core.scores.summary import summarise
from mi_observer.observer_core.scores.volleys import volleys


def line(code, text="Some words.", **more):
    role = "client" if code in CLIENT_CODES else "therapist"
    return Utterance(0, role, role, text, 0, 100, code=code, **more)


def scores(lines, rule="utterance"):
    return summarise([line(each) if isinstance(each, str) else each for each in lines], timed=False)[rule].scores


def test_each_formula():
    found = scores(["RES", "RES", "REC", "QUO", "QUC", "CHANGE", "CHANGE", "CHANGE", "SUSTAIN", "FN", "MIN"])
    assert {name: score.value for name, score in found.items()} == {
        "reflection_to_question": 1.5,
        "percent_open_questions": 50,
        "percent_complex_reflections": pytest.approx(100 / 3),
        "percent_adherent": 0,
        "percent_change_talk": 75,
    }


def test_only_substantive_mia_is_adherent():
    lines = [line("MIA", substantive=False), line("MIA", substantive=True), "MIN"]
    assert scores(lines)["percent_adherent"].value == 50


def test_no_questions_gives_no_ratio():
    score = scores(["RES"] * 3)["reflection_to_question"]
    assert (score.value, score.counts_text) == (None, "3 reflections, no questions")


def test_by_volley_a_code_counts_once_and_complex_outranks_simple():
    lines = ["RES", line("FN", "Mm-hmm."), "REC", "REC", line("QUC", "Is it?"), line("FN", "Yes."), "RES", "QUC"]
    assert (
        scores(lines, "volley")["percent_complex_reflections"].counts_text
        == "1 complex reflection, 1 simple reflection"
    )
    assert scores(lines, "volley")["reflection_to_question"].value == 1


def test_by_volley_an_open_and_a_closed_question_are_one():
    found = scores(["REC", "QUO", "QUC", "FN"] * 10, "volley")
    assert (found["reflection_to_question"].value, found["percent_open_questions"].value) == (1, 100)


def doubted(code, other, chance=0.4, text="Some words."):
    return line(code, text, probabilities={code: 1 - chance, other: chance})


def test_a_figure_is_the_middle_of_its_range_and_not_the_count_of_the_likeliest_codes():
    score = scores([doubted("REC", "RES")] * 20)["percent_complex_reflections"]
    assert score.range[0] + 10 < score.value < score.range[1] - 10
    assert score.counts_text == f"about {score.top} complex reflections, {20 - score.top} simple reflections"
    assert score.value == pytest.approx(100 * score.top / 20)


@pytest.mark.parametrize("seed", range(10))
def test_every_score_rests_on_the_same_counts(seed):
    chance, lines = np.random.default_rng(seed), []
    for codes in [THERAPIST_CODES, THERAPIST_CODES, CLIENT_CODES] * (1 + 4 * seed):
        chances = dict(zip(codes, chance.dirichlet([0.3] * len(codes)), strict=True))
        lines.append(line(max(chances, key=chances.get), probabilities=chances))
    for summary in summarise(lines, timed=False).values():
        ratio, opened, deep = list(summary.scores.values())[:3]
        counts = [summary.estimated_counts[code] for code in ("REC", "RES", "QUO", "QUC")]
        assert [deep.top, deep.rest, opened.top, opened.rest] == counts
        assert (ratio.top, ratio.rest) == (sum(counts[:2]), sum(counts[2:]))
        assert all(each.range[0] <= each.value <= each.range[1] for each in summary.scores.values() if each.range)


def test_a_reflection_of_either_kind_counts_as_one():
    either = line("REC", probabilities={"REC": 0.38, "RES": 0.36, "GI": 0.26})
    assert scores([either, line("QUO")])["reflection_to_question"].value == 1


def test_a_figure_that_could_be_anything_is_not_shown():
    score = scores([doubted("REC", "RES")])["percent_complex_reflections"]
    assert (score.range, score.value_text, score.range_text) == ((0, 100), "–", "unknown until reviewed")


def test_a_range_narrows_with_each_share_of_the_lines_that_is_reviewed():
    lines, widths = [doubted("REC", "RES"), doubted("RES", "REC")] * 20, []
    for done in range(0, 41, 10):
        partly = [replace(each, reviewed=place < done) for place, each in enumerate(lines)]
        low, high = scores(partly)["percent_complex_reflections"].range
        widths.append(high - low)
    assert all(wider > narrower for wider, narrower in pairwise(widths))
    assert widths[-1] == 0


@pytest.mark.parametrize("place", [1, 2, 3, 4])
@pytest.mark.parametrize("sound", [doubted("FN", "CHANGE", text="Mm-hm."), doubted("CHANGE", "FN", text="Uh-huh")])
def test_a_clients_mm_hm_changes_nothing(place, sound):
    lines = [doubted("CHANGE", "FN"), doubted("GI", "MIN"), doubted("RES", "GI"), doubted("REC", "RES"), line("QUO")]
    with_sound = [*lines[:place], sound, *lines[place:]]
    assert scores(with_sound * 5, "volley") == scores(lines * 5, "volley")
    assert change_talk_reflected(with_sound * 5) == change_talk_reflected(lines * 5)
    assert change_talk_reflected(with_sound).value == 100


def test_change_talk_is_reflected_even_after_an_mm_hm_that_gives_leave():
    lines = [line("CHANGE"), line("QUC", "Can I check that?"), line("FN", "Mm-hm."), line("RES")]
    assert change_talk_reflected(lines).value == 100
    assert change_talk_reflected([*lines[:2], line("FN"), lines[3]]).value == 0


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([line("GI"), line("FN", "Yeah."), line("GI")], [[0, 2]]),
        ([line("RES"), line("FN", "Mm-hm."), line("RES")], [[0, 2]]),
        ([line("RES"), line("FN", "Yeah."), line("RES")], [[0], [1], [2]]),
        ([line("RES"), replace(line("FN", "Yeah."), end=50), line("RES")], [[0, 2]]),
        ([line("QUC", "do you"), line("FN", "mm-hm"), line("QUC")], [[0], [1], [2]]),
        ([line("FN"), line("FA", "Go on."), line("FN")], [[0, 2]]),
        ([line("GI"), replace(line("FN"), role="other", code=None), line("GI")], [[0, 2]]),
        ([line("GI"), replace(line("FN"), code=None), line("GI")], [[0], [1], [2]]),
    ],
)
def test_what_ends_a_volley_with_the_words_and_once_they_have_expired(lines, expected):
    assert volleys(lines) == volleys([wordless_line(each) for each in lines]) == expected


def test_a_doubt_has_no_influence_where_the_volley_already_earns_the_code():
    unsure = doubted("RES", "GI")
    shifts = influence(MISC, [line("REC"), unsure, line("FN"), unsure, line("FN"), doubted("GI", "FA")])
    assert [shift > 0 for shift in shifts] == [False, False, False, True, False, False]


def test_a_level_stands_only_beside_its_own_manuals_rule():
    with_levels = {rule: {n for n, s in scores([], rule).items() if s.levels} for rule in ("utterance", "volley")}
    assert with_levels["volley"] == {"reflection_to_question", "percent_complex_reflections"}
    assert with_levels["utterance"] == {"percent_open_questions", "percent_adherent"}


def test_there_is_no_band_until_doubt_is_gone_and_counts_are_enough():
    doubtful = [line("QUO", probabilities={"QUO": 0.6, "QUC": 0.4})] * 12
    score = scores(doubtful)["percent_open_questions"]
    assert score.range[0] < 70 < score.range[1]
    assert score.band is None
    reviewed = [replace(each, reviewed=True) for each in doubtful]
    score = scores(reviewed)["percent_open_questions"]
    assert (score.range, score.band) == ((100, 100), "good")
    assert scores(reviewed[:4])["percent_open_questions"].band is None


def test_talk_share_is_time_or_words_and_leaves_out_a_third_voice():
    lines = [line("GI", "one two three"), line("FN", "four"), Utterance(0, "x", "other", "five six", 0, 900)]
    assert summarise(lines, timed=False)["utterance"].therapist_talk_share == 0.75
    assert summarise(lines, timed=True)["utterance"].therapist_talk_share == 0.5


def test_an_unlikely_min_is_not_named_live():
    assert code_words(line("MIN", unsure=True), live=True) == "Unsure"
    assert code_words(line("MIN"), live=True) == "MI non-adherent"
    assert code_words(line("RES", unsure=True), live=True) == "Simple reflection (unsure)"


def test_roles_come_from_the_words_and_not_from_who_is_first():
    client, therapist = ["I don't know why my wife sent me."], ["What would you like to get out of today?"]

    def decide_roles(said):
        casting = Casting(speakers_are_certain=True)
        for speaker, sentences in said.items():
            for sentence in sentences:
                casting.count(speaker, sentence)
        return casting.roles()

    assert decide_roles({"A": client, "B": therapist}) == {"A": "client", "B": "therapist"}
    assert decide_roles({"A": client}) == {"A": "client"}
    assert decide_roles({"A": therapist}) == {"A": "therapist"}
