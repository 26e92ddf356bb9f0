from dataclasses import replace

import pytest
from coaching.sessions import (
    ADVICE,
    BLAME,
    CLOSED,
    COMPLEX,
    FACT,
    GOOD,
    LECTURE,
    OPEN,
    PUSHY,
    QUIZ,
    SIMPLE,
    WISH,
    lines,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from mi_observer.observer_core.coaching.advice import coach
from mi_observer.observer_core.coaching.reasons import reason_for
from mi_observer.observer_core.dialogue import Unheard
from mi_observer.observer_core.review.erasing import wordless_line
from mi_observer.observer_core.schemes import MISC, MITI

MISSED = [FACT, COMPLEX, WISH, CLOSED] * 2 + [FACT, COMPLEX]


def coached(made, **choices):
    return coach(dict(enumerate(made)), timed=True, **choices)


def quoted(point, script):
    return {script[row] for example in point.examples for row in example.own}


@pytest.mark.parametrize("scheme", [MISC, MITI])
@pytest.mark.parametrize(
    ("script", "step", "shown"),
    [
        (PUSHY, "persuading", ADVICE),
        (QUIZ, "questions", CLOSED),
        ([CLOSED] * 6 + [FACT], "questions", CLOSED),
        ([FACT, LECTURE] * 3, "reflecting", LECTURE),
        ([FACT, LECTURE], "reflecting", LECTURE),
        (MISSED, "change_talk", CLOSED),
        ([FACT, SIMPLE] * 4, "deepen", SIMPLE),
        ([FACT, COMPLEX, FACT, COMPLEX, FACT, LECTURE], "talk_share", LECTURE),
        ([FACT, COMPLEX, CLOSED, FACT] * 3, "closed_questions", CLOSED),
    ],
)
def test_the_step_is_the_gravest_habit_and_quotes_it(script, step, shown, scheme):
    coaching = coached(lines(script, miti=scheme is MITI), scheme=scheme)
    assert coaching.step.key == step and coaching.mended[step] is False
    assert quoted(coaching.step, script) == {shown}


def test_arguing_is_told_from_persuading_only_by_a_coder_that_can():
    script = [*PUSHY, FACT, BLAME, FACT, BLAME]
    step = coached(lines(script, miti=True)).step
    assert step.key == "arguing" and quoted(step, script) == {BLAME}
    assert "advice, warnings or argument" in coached(lines(script)).step.finding


def test_a_good_session_gets_two_strengths_and_only_a_moment_to_learn_from():
    coaching = coached(lines(GOOD))
    assert [(each.key, quoted(each, GOOD)) for each in coaching.strengths] == [("caught", {COMPLEX}), ("open", {OPEN})]
    assert all(coaching.mended.values()) and "may be no habit" in coaching.step.finding


def test_nobody_is_accused_on_doubtful_codes_or_for_one_slip_but_a_persons_word_is_enough():
    doubted = coached(lines(PUSHY, sure=0.45))
    assert doubted.step.key != "persuading" and not doubted.strengths
    slip = lines([*GOOD * 3, BLAME], miti=True)
    assert coached(slip).step.key not in ("arguing", "persuading") and "arguing" not in coached(slip).mended
    assert coached([*slip[:-1], MITI.with_key(slip[-1], "CONFRONT")]).step.key == "arguing"


def test_a_reflection_is_not_praised_if_it_may_be_blame():
    def praised(made):
        return [each.key for each in coached(made).strengths]

    assert "complex" not in praised(lines(PUSHY)) and "complex" in praised(lines(PUSHY, miti=True))
    astray = [replace(line, follows=0.1) for line in lines(GOOD, miti=True)]
    assert not {"caught", "complex", "reflected"} & set(praised(astray))
    assert coached(astray).step.key == "following"


def test_change_talk_is_named_by_its_target_and_not_missed_across_a_gap():
    made = lines(MISSED)
    assert "spoke for drinking less" in coached(made, target="drinking less").step.finding
    gaps = [Unheard(line.end - 1, line.end + 1) for line in made if line.code == "CHANGE"]
    assert coached(made, gaps=gaps).step.key != "change_talk"
    apart = {row + 10 * sum(each.code == "CHANGE" for each in made[:row]): line for row, line in enumerate(made)}
    assert coach(apart, timed=True).step.key != "change_talk"


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*GOOD, ADVICE, BLAME, LECTURE, ("FA", "Mm-hm."), ("FN", "Yeah.")]), max_size=30),
    st.booleans(),
)
def test_any_session_quotes_the_right_people_once_and_keeps_its_step_when_its_words_expire(script, miti):
    made = lines(script, miti=miti)
    coaching = coached(made)
    own = [row for point in coaching.points for example in point.examples for row in example.own]
    assert len(own) == len(set(own)) and {made[row].role for row in own} <= {"therapist"}
    for point in coaching.points:
        assert point.examples and {made[row].role for each in point.examples for row in each.client} <= {"client"}
    expired = coached([wordless_line(line) for line in made])
    assert (expired.step and expired.step.key, expired.mended) == (coaching.step and coaching.step.key, coaching.mended)


def test_a_reason_gives_the_rule_the_clients_words_and_the_nearest_code():
    made = lines([WISH, FACT, COMPLEX], miti=True)
    made[-1] = replace(made[-1], probabilities={"REC": 0.5, "RES": 0.4, "GI": 0.1})
    reason = reason_for(made)
    assert WISH[1] in reason.rests_on and "Simple reflection" in reason.nearest and reason.doubt
    assert "may not follow" in reason_for([*made[:2], replace(made[-1], follows=0.1)]).rests_on
    assert reason_for(lines([FACT, BLAME], miti=True), MITI).rule.startswith("To confront")
    assert "toward drinking less" in reason_for(made[:1], MITI, "drinking less").rests_on


def test_questions_with_a_lecture_between_them_are_no_run():
    assert coached(lines([CLOSED, FACT, LECTURE] * 4)).step.key == "reflecting"
