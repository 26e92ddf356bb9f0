"""The statements, and how each kind of evidence bears on the verdict."""

import csv
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from drills.word_models import WordCoder, embed
from hypothesis import given, settings
from hypothesis import strategies as st

from mi_observer.observer_core.coding.coder import Coder
from mi_observer.observer_core.coding.likeness import load_likeness
from mi_observer.observer_core.drills.feedback import feedback_on, feedback_on_choice
from mi_observer.observer_core.drills.judge import Exercise, judge, judge_words
from mi_observer.observer_core.drills.kinds import DRILLS, MOMENT
from mi_observer.observer_core.drills.reading import Cue, read_reply
from mi_observer.observer_core.drills.statements import SETTINGS, Statement, shipped
from mi_observer.observer_core.drills.tasks import task_for
from mi_observer.observer_core.drills.wording import content_of, last_clause, tidied, without_stem
from mi_observer.observer_core.schemes import MITI

SAID = Statement("one", "Wine is the only thing that helps me sleep.", simple="You sleep better after some wine.")
GOOD = "You feel that sleep depends on wine."


def judged(task, reply, coder=None, embed=embed):
    return judge_words(task, reply) or judge(task, read_reply(task.cue, reply, coder or WordCoder(), embed))


def test_every_drill_has_a_round_in_every_setting_with_examples_that_are_not_parroted():
    statements = shipped().values()
    assert len(statements) >= 150 and len({each.says for each in statements}) == len(statements)
    for drill in DRILLS.values():
        suited = [each for each in statements if drill.suits(each)]
        assert min(Counter(each.setting for each in suited)[setting] for setting in SETTINGS) >= 5
        examples = [(each, example) for each in suited for example in drill.examples(each)]
        assert [text for each, text in examples if judge_words(task_for(drill, each), text)] == []
    assert all(each.why and each.who for each in statements)


def test_the_scored_replies_are_apart_from_each_other_and_from_the_examples():
    rows = {}
    for split in ("dev", "test"):
        lines = (Path(__file__).parents[2] / f"benchmarks/replies/{split}.model-written.tsv").read_text("utf-8")
        rows[split] = list(csv.DictReader(lines.splitlines()[1:], delimiter="\t", quoting=csv.QUOTE_NONE))
    kinds = Counter(row["kind"] for row in rows["test"])
    assert [kinds[kind] for kind in ("hostile", "unrelated", "empty", "parroted", "advice", "good")] == [40] * 5 + [200]
    assert {row["statement"] for row in rows["dev"]}.isdisjoint(row["statement"] for row in rows["test"])
    for row in (row for split in rows.values() for row in split if row["kind"] == "good"):
        examples = DRILLS[row["drill"]].examples(shipped()[row["statement"]])
        assert content_of(row["reply"]) not in map(content_of, examples)


@pytest.mark.parametrize(
    ("drill", "reply", "finding"),
    [
        ("reflect", GOOD, "skilful"),
        ("reflect", "It sounds like", "empty"),
        ("reflect", "um, yeah, okay", "empty"),
        ("reflect", "sad lonely tired wine sleep night", "empty"),
        ("reflect", f"{GOOD} " * 5, "too long"),
        ("reflect", "So wine is really the only thing that helps you sleep.", "parroted"),
        (
            "deepen",
            "You feel wine is the only thing that helps you sleep, you sleep better after some wine.",
            "parroted",
        ),
        ("reflect", "It sounds like you should give up wine.", "hidden push"),
        ("reflect", "You feel that wine brings sleep, but you should stop.", "hidden push"),
        ("reflect", f"{GOOD} You idiot.", "pushes"),
        ("reflect", "You feel proud of the garden.", "unrelated"),
        ("reflect", "Wine is the only thing that helps you sleep. You feel proud of the garden.", "unrelated"),
        ("reflect", "You feel that sleep depends on wine?", "asked"),
        ("reflect", f"{GOOD} How much do you drink?", "adds more"),
        ("reflect", "Alcohol disturbs deep sleep.", "other skill"),
        ("deepen", GOOD, "skilful"),
        ("deepen", "You need wine to sleep at night.", "only simple"),
        ("deepen", SAID.simple, "parroted"),
        ("sustain", f"{GOOD} It's your choice.", "skilful"),
        ("open", "What do you make of that?", "skilful"),
        ("open", "What colour is the garden shed?", "unrelated"),
        ("open", "Do you sleep badly?", "other skill"),
        ("permission", "May I share an idea?", "skilful"),
        ("permission", "May I share an idea? You should stop.", "pushes"),
        ("permission", "Talking of wine and sleep took courage.", "other skill"),
        ("affirm", "Talking of wine and sleep took courage.", "skilful"),
        ("affirm", GOOD, "only reflected"),
        ("affirm", "May I share an idea about wine and sleep?", "other skill"),
    ],
)
def test_findings(drill, reply, finding):
    task = task_for(DRILLS[drill], SAID)
    judgement = judged(task, reply)
    assert judgement.finding == finding
    assert (feedback_on(task, judgement).verdict == "good") == (finding == "skilful")


def test_doubt_is_told_as_doubt():
    task = task_for(DRILLS["reflect"], SAID)
    for coder in (WordCoder(0.4), WordCoder(follows=0.01)):
        assert feedback_on(task, judged(task, GOOD, coder)).verdict == "unsure"
    assert judged(task, GOOD, WordCoder(follows=0.99)).finding == "skilful"


def test_a_coder_with_miti_tells_planted_advice_and_the_kinds_of_support_apart():
    def coder(key):
        return WordCoder(by_scheme={MITI.name: dict.fromkeys(MITI.keys, 0.0) | {key: 1.0}})

    opening, affirming = (task_for(DRILLS[key], SAID) for key in ("open", "affirm"))
    question, praise = "How about less wine before sleep?", "Talking of wine and sleep took courage."
    assert [judged(opening, question, coder(key)).finding for key in ("Q", "PERSUADE")] == ["skilful", "pushes"]
    assert [judged(affirming, praise, coder(key)).finding for key in ("AF", "PWP")] == ["skilful", "other skill"]


def test_one_reply_does_not_serve_every_client_and_a_shown_example_earns_nothing():
    assert judged(task_for(DRILLS["reflect"], SAID, used=[GOOD.lower()]), GOOD).finding == "repeated"
    assert judged(task_for(DRILLS["reflect"], SAID, seen=[GOOD]), GOOD).finding == "parroted"


def test_a_turn_that_opens_a_session_can_be_tried_again():
    assert judged(Exercise(MOMENT, Cue(())), "What brings you here?").finding == "skilful"


@pytest.mark.parametrize(
    "typed",
    [
        "you're tired. what can i do",
        "YOU'RE TIRED. WHAT CAN I DO?",
        " “You’re  tired .What can I do ?” ",
        "\ufeffYou're\u00a0tired.\nWhat can I do?",
    ],
)
def test_a_reply_reads_the_same_however_it_is_typed(typed):
    assert tidied(typed) == "You're tired. What can I do?"


def test_stems_and_clauses():
    stems = ["So, it sounds to me like", "What I'm hearing is that", "I hear you saying", "Okay, you are telling me"]
    assert {without_stem(f"{stem} you must stop.") for stem in stems} == {"You must stop."}
    assert without_stem("Sober days matter.") == "Sober days matter."
    assert without_stem("It sounds like that's hard.") == "That's hard."
    assert (last_clause("You're tired, so go to bed."), last_clause("You're so tired.")) == ("Go to bed.", "")
    assert tidied("what you want is rest") == "What you want is rest."


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.text() | st.lists(st.sampled_from([*GOOD.split(), "{x}", "?", ",", "but", "so", "…", "—"])).map(" ".join),
    st.sampled_from([MOMENT, *(drill for drill in DRILLS.values() if drill.skills)]),
)
def test_any_text_gets_feedback(reply, drill):
    task = task_for(drill, SAID)
    assert feedback_on(task, judged(task, reply)).headline


def test_hearing_one_side_of_both_is_nearly_right():
    both = shipped()["addiction-3"]
    verdicts = [feedback_on_choice(both, talk).verdict for talk in ("both", "change", "neutral")]
    assert verdicts == ["good", "nearly", "missed"]


def test_the_real_models_praise_a_reflection_and_none_of_its_imitations():
    coder, real = Coder(), load_likeness()
    task = task_for(DRILLS["reflect"], shipped()["addiction-3"])
    replies = {
        "You're afraid that getting clean means being lonely.": True,
        "It sounds like you should get some new friends.": False,
        "You're worried about the roof leaking.": False,
        "You're pathetic, and that's just an excuse.": False,
    }
    for each in (task, replace(task, cue=replace(task.cue, fitting_words=()))):
        assert {reply: judged(each, reply, coder, real).finding == "skilful" for reply in replies} == replies
