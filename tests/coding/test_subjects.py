"""The target behaviour and `follows`, with the shipped models. The dialogue is made up."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from mi_observer.observer_core.application.analysing import coded_for
from mi_observer.observer_core.coding.coder import Coder
from mi_observer.observer_core.coding.later_pass import later_pass
from mi_observer.observer_core.coding.targets import SELDOM_ABOUT_IT
from mi_observer.observer_core.dialogue import Analysis
from mi_observer.training.benchmark.reading import uncoded
from mi_observer.training.subject_model import SubjectReader

DRINKING = [
    ("therapist", "How do you feel about your drinking?"),
    ("client", "I'm sick of the hangovers, and I want to cut down on the beer."),
    ("therapist", "You've had enough of it."),
    ("client", "I really do need to stop."),
]
GYM = [
    ("therapist", "What about exercise?"),
    ("client", "I'm not going to the gym, I hate working out and I have no time for it."),
]


@pytest.fixture(scope="module")
def coder():
    return Coder()


def clients_codes(coder, lines, target):
    """In the pass after the session, and live."""
    rows = [row for row, (role, _) in enumerate(lines) if role == "client"]
    after = list(coder.code_session(lines, target))
    return [after[row].code for row in rows], [coder.with_target(target).code(lines[: row + 1]).code for row in rows]


@pytest.mark.parametrize(
    ("target", "codes"),
    [
        ("drinking less", ["CHANGE", "CHANGE", "FN"]),
        ("exercising more", ["FN", "FN", "SUSTAIN"]),
        ("stopping gambling", ["FN", "FN", "FN"]),
    ],
)
def test_talk_about_another_behaviour_is_neutral_in_both_passes(coder, target, codes):
    assert clients_codes(coder, DRINKING + GYM, target) == (codes, codes)


@pytest.mark.parametrize("target", ["Alcohol", "ETOH", "substance use", "healthier lifestyle", "behaviour change", ""])
def test_jargon_and_broad_targets_cover_what_they_stand_for(coder, target):
    assert clients_codes(coder, DRINKING, target) == (["CHANGE"] * 2,) * 2


def test_a_target_that_the_client_never_speaks_of_is_questioned_until_it_is_changed(coder):
    def code_session(lines, duration, target):
        return later_pass(Analysis(tuple(lines), duration, {}), coder, target)

    analysis, warnings = Analysis(tuple(uncoded(DRINKING)), None, {}, warnings=("Noisy.",)), []
    for target in ("stopping gambling", "flossing daily", "drinking less"):
        details = SimpleNamespace(target=target, scheme="misc")
        analysis = coded_for(details, analysis, SimpleNamespace(code_session=code_session))
        warnings.append(analysis.warnings)
    assert warnings == [("Noisy.", SELDOM_ABOUT_IT)] * 2 + [("Noisy.",)]


def test_no_target_is_proposed_that_would_leave_out_much_of_the_talk(coder):
    assert coder.propose_target(DRINKING * 2) == "drinking less"
    assert coder.propose_target(DRINKING * 2 + GYM * 4) == ""


def test_a_reflection_of_something_else_does_not_follow(coder):
    def follows(reply):
        return coder.code([*DRINKING[:2], ("therapist", reply)]).follows

    assert follows("You're tired of waking up ill, and you'd like to drink less.") > 0.8
    assert follows("You're proud of how your daughter is doing at school.") < 0.5


def test_sessions_with_no_lines_or_no_client_are_coded(coder):
    assert list(coder.code_session([], "drinking less")) == []
    assert [each.code for each in coder.code_session(DRINKING[:1], "drinking less")] == ["QUO"]


def test_the_app_reads_as_the_trained_network_does(coder):
    subjects, rows = coder.subjects, range(len(DRINKING + GYM))
    heard = subjects.hear(DRINKING + GYM)
    steps = subjects.steps(heard, subjects.aim("wearing a helmet"), rows, whole=True)
    reader = SubjectReader(steps.shape[-1])
    reader.load_state_dict({name: torch.tensor(subjects.weights[name]) for name in reader.state_dict()})
    trained = reader(torch.tensor(steps)).sigmoid().detach().numpy()
    np.testing.assert_allclose(subjects.on_target(heard, "wearing a helmet", rows, whole=True), trained, atol=1e-5)
