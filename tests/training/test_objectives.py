"""Each pretraining objective's corruption and targets, and that it can be learnt."""

import math
import random

import pytest
import tiny
import torch

from mi_observer.observer_core.coding.encoding import CLIENT, NOBODY, THERAPIST
from mi_observer.training.batches import collate
from mi_observer.training.parts import network_for, task_for
from mi_observer.training.sessions import CorpusLine, said
from mi_observer.training.trainer import Run, Trainer

SESSIONS = tiny.sessions(60)
LINES = SESSIONS[0].lines


def joint(backbone, objective):
    return tiny.settings(backbone, encoding="JOINT", history=4, reading="separator", task=objective)


def windows_of(backbone, objective, lines=LINES):
    settings = joint(backbone, objective)
    encoding = settings.load_encoding()
    task = task_for(settings, encoding, network_for(settings, encoding), SESSIONS)
    return encoding, [task.window(lines, random.Random(seed)) for seed in range(40)]


def by_age(encoded):
    """Each utterance's tokens and speaker, the newest first."""
    rows = list(zip(*encoded, strict=True))[1:]
    return [[(token, who) for token, age, who in rows if age == each] for each in range(encoded.ages[0] + 1)]


@pytest.mark.parametrize(("objective", "share"), [("mlm", 0.15), ("speaker-mlm", 0.3)])
def test_words_are_masked_and_are_the_targets(backbone, objective, share):
    encoding, windows = windows_of(backbone, objective)
    whole, chosen = encoding.encode(said(LINES)), set()
    words = [place for place, token in enumerate(whole.tokens) if not encoding.spelling(token).startswith("[")]
    for window in windows:
        hidden = [place for place, token in enumerate(window.encoded.tokens) if token != whole.tokens[place]]
        speakers = frozenset(whole.speakers[place] for place in hidden)
        pool = [place for place in words if objective == "mlm" or whole.speakers[place] in speakers]
        assert set(hidden) <= set(pool) and len(hidden) == round(share * len(pool))
        assert {encoding.spelling(window.encoded.tokens[place]) for place in hidden} == {"[MASK]"}
        targets = {place: target for place, target in enumerate(window.targets) if not math.isnan(target)}
        assert targets == {place: whole.tokens[place] for place in hidden}
        chosen.add(speakers)
    alone = {frozenset([THERAPIST]), frozenset([CLIENT])}
    assert chosen == alone if objective == "speaker-mlm" else frozenset([THERAPIST, CLIENT]) in chosen


def test_turn_shift_cuts_turns_and_hides_the_speakers(backbone):
    turns = [
        CorpusLine("client", "I love wine dearly."),
        CorpusLine("therapist", "So wine matters. Is wine all good?"),
        LINES[4],
    ]
    _, (window, *_) = windows_of(backbone, "turn-shift", turns)
    assert window.targets[:0:-1] == (1, 0, 1) and math.isnan(window.targets[0])
    assert set(window.encoded.speakers) == {NOBODY}


def test_order_recovery_shuffles_and_its_targets_give_the_order_back(backbone):
    encoding, windows = windows_of(backbone, "order")
    for window in windows:
        ranked = sorted(zip(window.targets, by_age(window.encoded), strict=True))
        assert [utterance for _, utterance in ranked] == by_age(encoding.encode(said(LINES)))
        assert sorted(window.targets) == pytest.approx(torch.arange(5.0).softmax(0).tolist())
    assert len({window.targets for window in windows}) > 20


def test_one_intruder_of_the_same_role_comes_in_and_is_the_target(backbone):
    encoding, windows = windows_of(backbone, "intruder")
    before = by_age(encoding.encode(said(LINES)))
    for window in windows:
        pairs = list(zip(before, by_age(window.encoded), strict=True))
        assert window.targets == tuple(old != new for old, new in pairs) and sum(window.targets) == 1
        assert all(old[0][1] == new[0][1] for old, new in pairs)
    assert len({window.targets for window in windows}) == 5


@pytest.mark.parametrize("objective", ["mlm", "speaker-mlm", "turn-shift", "order", "intruder"])
def test_the_loss_on_held_out_text_falls(backbone, objective, tmp_path):
    run = Run(joint(backbone, objective), {"own": 6}, learning_rate=5e-3, batch_tokens=300, augment=False)
    trainer, chance = Trainer(run, SESSIONS, "cpu"), random.Random(1)
    held_out = collate([trainer.task.window(each.lines, chance) for each in tiny.sessions(100, "dev")], "cpu")
    before = trainer.task.loss(trainer.network.eval(), held_out).item()
    trainer.train(tmp_path)
    after = trainer.task.loss(trainer.network.eval(), held_out).item()
    print(objective, before, after)
    assert after < 0.85 * before
