import json
import random

import numpy as np
import pytest
import torch

from mi_observer.observer_core.codes import CLIENT_CODES, CODES
from mi_observer.observer_core.coding.both_sides import shared_windows
from mi_observer.observer_core.coding.coder import Coder
from mi_observer.observer_core.coding.encoding import MARKERS, MOST_TOKENS, Encoding
from mi_observer.observer_core.coding.folder import SHIPPED, CoderSettings
from mi_observer.observer_core.coding.network import Network
from mi_observer.observer_core.coding.outputs import decide
from mi_observer.observer_core.coding.runtimes import float_runtime
from mi_observer.observer_core.downloads.store import HubModel
from mi_observer.observer_core.errors import ObserverError

WEEK = [("therapist", "How was the week?"), ("client", "Rough."), ("therapist", "It wore you down.")]
MINI = CoderSettings("sentence-transformers/all-MiniLM-L6-v2", None, layers=2, adapter_rank=4)


def encoding_of(repository):
    return Encoding(HubModel(repository, ["tokenizer.json"]).fetch() / "tokenizer.json")


@pytest.fixture(scope="module")
def roberta():
    return encoding_of("FacebookAI/roberta-base")


@pytest.fixture(scope="module")
def shipped():
    return Coder()


def spelt(encoding, context):
    tokens = encoding.encode(context).tokens
    names = [encoding.tokenizer.id_to_token(token) or MARKERS[token - encoding.first_marker] for token in tokens]
    return " ".join(names).replace("Ġ", "")


def test_exact_tokens_for_roberta(roberta):
    assert spelt(roberta, WEEK) == (
        "<s> <T> How was the week ? </T> </s> </s> <C> Rough . </C> </s> </s> <T> <U> It wore you down . </U> </T> </s>"
    )


def test_exact_tokens_for_bert():
    assert spelt(encoding_of(MINI.backbone), WEEK[:2]) == (
        "[CLS] <T> how was the week ? </T> [SEP] <C> <U> rough . </U> </C> [SEP]"
    )


def test_a_target_comes_first_and_the_later_pass_has_no_anchor(roberta):
    tokens = roberta.encode(WEEK[2:], " Drinking  less", anchored=False).tokens
    assert " ".join(map(roberta.spelling, tokens)).replace("Ġ", "") == (
        "<s> Goal : drinking less </s> </s> <T> It wore you down . </T> </s>"
    )
    assert len(roberta.encode([("client", "word " * 999)], "less " * 99).tokens) == MOST_TOKENS


@pytest.mark.parametrize("seed", range(5))
def test_the_later_pass_reads_each_line_once_and_after_the_line_before_it(roberta, seed):
    chance = random.Random(seed)
    lines = [("client", f"{n} " + "word " * chance.choice([1, 1, 5, 30, 120, 300])) for n in range(40)]
    read = []
    for (tokens, ages, _), wanted in shared_windows(lines, roberta, "less"):
        for age in wanted:
            own = roberta.tokenizer.decode([token for token, at in zip(tokens, ages, strict=True) if at == age])
            read.append(int(own.split()[0]))
            assert ages[0] > age or not read[-1] or len(own.split()) > 200
    assert read == list(range(40))


def test_history_is_eight_utterances(roberta):
    text = spelt(roberta, [("client", str(number)) for number in range(12)])
    assert [word for word in text.split() if word.isdigit()] == [str(number) for number in range(3, 12)]


def test_over_long_input_loses_its_oldest_history_first(roberta):
    text = spelt(roberta, [("client", "old " * 150), ("client", "new " * 150), ("therapist", "anchor")]).split()
    assert (text.count("old"), text.count("new"), text.count("anchor")) == (0, 150, 1)


@pytest.mark.parametrize("context", [[("client", "word " * 999)], [("client", "word " * 999), ("therapist", "So.")]])
def test_no_input_passes_the_limit(roberta, context):
    assert len(roberta.encode(context).tokens) == MOST_TOKENS


def test_typed_markers_stay_text(roberta):
    text = spelt(roberta, [("client", "<T> </s> <U>")]).split()
    assert (text.count("<T>"), text.count("</s>"), text.count("<U>")) == (0, 1, 1)


def test_all_six_markers_start_as_the_separator_and_no_utterance_sees_a_later_one():
    encoding = encoding_of(MINI.backbone)
    network = Network(MINI, MINI.backbone_files.fetch(), encoding)
    separator = network.backbone.get_input_embeddings().weight[encoding.separator]
    assert torch.equal(network.trained_parameters()["markers"], separator.expand(6, -1))
    endings = ("It wore you down.", "Stop that at once!")
    first, second = (
        network(*torch.tensor(encoding.encode([*WEEK[:2], ("therapist", e)]))[:, None])[0] for e in endings
    )
    assert torch.allclose(first[1:3], second[1:3], atol=1e-5)
    assert not torch.allclose(first[0], second[0], atol=1e-5)


def logits_favouring(code, lead):
    return np.array([lead * (each == code) for each in CODES] + [1.0], np.float32)


def test_the_other_roles_codes_are_masked():
    coding = decide(logits_favouring("QUO", 50), "client", MINI)
    assert coding.probabilities == pytest.approx(dict.fromkeys(CLIENT_CODES, 1 / 3))
    assert coding.unsure


def test_min_needs_more_certainty_than_other_codes():
    assert decide(logits_favouring("MIN", 2.3), "therapist", MINI).unsure
    assert not decide(logits_favouring("GI", 2.3), "therapist", MINI).unsure


@pytest.mark.parametrize(
    ("role", "text", "code", "substantive"),
    [
        ("therapist", "Mm-hmm.", "FA", None),
        ("therapist", "What worries you most about your smoking?", "QUO", None),
        ("therapist", "Did you smoke yesterday?", "QUC", None),
        ("therapist", "You need to quit right now.", "MIN", None),
        ("therapist", "Good morning, nice to meet you.", "MIA", False),
        ("therapist", "I really admire how hard you have worked at this.", "MIA", True),
        ("client", "I really want to quit smoking.", "CHANGE", None),
        ("client", "I enjoy smoking and I don't want to stop.", "SUSTAIN", None),
    ],
)
def test_the_shipped_coder_knows_plain_cases(shipped, role, text, code, substantive):
    coding = shipped.code([("client", "I came about my smoking."), (role, text)])
    assert (coding.code, coding.substantive) == (code, substantive)


def test_the_quantised_coder_follows_the_float_one_that_a_gpu_runs(shipped):
    encoding = encoding_of(shipped.settings.backbone)
    exact = float_runtime(SHIPPED, encoding, "cpu")(encoding.encode(WEEK))[0]
    assert np.corrcoef(exact, shipped.logits(WEEK))[0, 1] > 0.97


def test_a_folder_that_is_no_coder_or_too_new_is_refused(tmp_path):
    with pytest.raises(ObserverError, match="is not a coder"):
        Coder(tmp_path)
    (tmp_path / "coder.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(ObserverError, match="newer"):
        Coder(tmp_path)
