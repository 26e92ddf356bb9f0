"""The papers' parts and studies, on a tiny backbone."""

import json
import shutil
from collections import Counter
from dataclasses import replace

import pytest
import tiny
import torch
from torch import nn
from transformers import DebertaV2Config, DebertaV2Model

from mi_observer.observer_core.codes import CODES
from mi_observer.observer_core.coding import runtimes
from mi_observer.training import manifest
from mi_observer.training.batches import Window, collate
from mi_observer.training.cli import STUDIES
from mi_observer.training.cli import main as observer_train
from mi_observer.training.integer import IntegerLinear
from mi_observer.training.parts import network_for, task_for
from mi_observer.training.selection import FOLDS, in_fold, with_label_share
from mi_observer.training.sessions import said
from mi_observer.training.studies.grids import Grids
from mi_observer.training.studies.tables import scores_of
from mi_observer.training.trainer import Trainer

SESSIONS = [*tiny.sessions(20), *tiny.sessions(5, "dev"), *tiny.sessions(5, "test")]
UNLABELLED = [*tiny.sessions(3, corpus="dailydialog"), *tiny.sessions(3, corpus="mts")]


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setattr(runtimes, "CACHE", tmp_path)
    manifest.write_manifest(SESSIONS + UNLABELLED, tmp_path / "data.jsonl")
    return str(tmp_path / "data.jsonl")


def test_int8_products_and_their_gradients_agree_with_float():
    torch.manual_seed(0)
    linear, upstream = nn.Linear(96, 160), torch.randn(3, 20, 160) * torch.logspace(-6, 0, 20)[:, None]
    states = (torch.randn(3, 20, 96) * torch.logspace(-1, 1, 20)[:, None]).requires_grad_()
    results = [layer(states) for layer in (linear, IntegerLinear(linear))]
    gradients = [torch.autograd.grad(result, states, upstream)[0] for result in results]
    for exact, rounded in (results, gradients):
        assert 0 < ((exact - rounded).norm(dim=-1) / exact.norm(dim=-1)).max() < 0.04  # for each token, however small


@pytest.mark.parametrize(
    ("flags", "roles"),
    [
        (["--preset", "thesis"], ["therapist", "client"]),
        (["--preset", "thesis", "--encoding", "SPEAKER", "--roles", "client"], ["client"]),
        (["--preset", "gru", "--roles", "therapist"], ["therapist"]),
        (["--preset", "joint", "--fold", "0"], ["therapist", "client"]),
        (["--preset", "joint", "--task", "forecast"], ["therapist", "client"]),
    ],
)
def test_each_preset_learns_a_plain_rule(backbone, data, tmp_path, capsys, flags, roles):
    run, quick = str(tmp_path / "run"), ["--learning-rate", "0.005", "--epochs", "2", "--passes", "own=10"]
    quick += ["--passes", "own=20"] * ("thesis" in flags)  # its batches are larger
    assert observer_train(["train", data, run, "--backbone", str(backbone), "--device", "cpu", *quick, *flags]) == 0
    capsys.readouterr()
    assert observer_train(["evaluate", data, "--coder", run, *(flags[-2:] if "--fold" in flags else [])]) == 0
    scores = json.loads(capsys.readouterr().out)["scores"]
    assert {name: score["macro"]["f1"] for name, score in scores.items()} == {f"Own {role}": 100 for role in roles}


def test_a_backbone_unlike_bert_gives_one_line(backbone, data, tmp_path, capsys):
    shape = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    DebertaV2Model(DebertaV2Config(vocab_size=64, **shape)).save_pretrained(unlike := tmp_path / "unlike")
    shutil.copy(backbone / "vocab.txt", unlike)
    assert observer_train(["train", data, str(tmp_path / "run"), "--backbone", str(unlike)]) == 1
    assert capsys.readouterr().err.endswith("is not enough like BERT. Choose another backbone.\n")


def test_forecasting_is_never_shown_the_line_whose_code_it_must_give(backbone):
    settings = tiny.settings(backbone, encoding="JOINT", reading="first", task="forecast")
    encoding, lines = settings.load_encoding(), SESSIONS[0].lines
    window = task_for(settings, encoding, None, []).window(lines, None)
    assert window == Window(encoding.encode(said(lines[:-1])), [lines[-1]])


def test_focal_loss_by_hand(backbone):
    settings, line = tiny.settings(backbone, reading="gru"), replace(SESSIONS[0].lines[1], codes=("FN",))
    task = task_for(settings, settings.load_encoding(), None, [], "focal")
    loss = task.loss(lambda *_: torch.zeros(1, 9, len(CODES) + 1), collate([task.window([line], None)], "cpu"))
    assert loss.item() == pytest.approx(0.25 * (2 / 3) * 1.0986, abs=1e-4)


@pytest.mark.parametrize("reading", ["span", "first", "separator", "gru"])
def test_a_window_reads_the_same_whatever_shares_its_batch(backbone, reading):
    settings = tiny.settings(backbone, reading=reading)
    encoding = settings.load_encoding()
    network = network_for(settings, encoding).eval()
    short, long = (Window(encoding.encode(said(SESSIONS[0].lines[:count])), []) for count in (2, 5))
    alone, together = (network(*collate(windows, "cpu")[1:4])[0, 0] for windows in ([short], [short, long]))
    assert torch.allclose(alone, together, atol=1e-5)


def test_the_folds_hold_each_session_out_once_and_never_touch_the_test_split():
    folds = [in_fold(SESSIONS, fold) for fold in range(FOLDS)]
    held_out = Counter(session.id for fold in folds for session in fold if session.split == "test")
    assert held_out == Counter(session.id for session in SESSIONS if session.split != "test")
    assert all(len(fold) == 25 for fold in folds)


def test_a_share_of_the_labels_keeps_every_line_and_holds_the_smaller_shares():
    def labelled(share):
        chosen = with_label_share(SESSIONS, ["own"], share, seed=0)
        assert [said(s.lines) for s in chosen] == [said(s.lines) for s in SESSIONS] and chosen[20:] == SESSIONS[20:]
        return {(s.id, row) for s in chosen[:20] for row, line in enumerate(s.lines) if line.codes}

    assert [len(labelled(share)) for share in (0.01, 0.1, 0.25, 0.5)] == [1, 10, 25, 50]
    assert labelled(0.1) < labelled(0.25)


def test_the_full_grids_are_the_papers_tables():
    grids = Grids(SESSIONS + UNLABELLED, small=False)
    assert [len(list(getattr(grids, name)())) for name in STUDIES] == [8 * 3, 2 * 3, 2 * 3, 6 * 2, 16 * 2, 12 * 2]
    stages = {entry.name: entry.trials[3] for entry in grids.schedules() if entry.table == "categorise"}
    assert [(list(run.passes), run.coder.task, run.fold) for run in stages["order, multi"]] == [
        (["dailydialog"], "order", None),
        (["mts"], "order", None),
        (["own"], "order", 3),
        (["own"], "categorise", 3),
    ]
    assert [list(run.passes) for run in stages["mlm, mixed"]] == [["dailydialog", "mts", "own"], ["own"]]
    assert [list(run.passes) for run in stages["mlm, small"]] == [["own"], ["own"]]


def test_a_study_resumes_and_writes_its_table_and_plot_from_the_records(backbone, data, tmp_path, monkeypatch):
    folder, trained, train = tmp_path / "study", [], Trainer.train
    command = ["study", data, str(folder), "unified", "--backbone", str(backbone), "--device", "cpu"]

    def interrupted_once(trainer, run):
        trained.append(run.name.split("-")[-2])
        if len(trained) == 3:
            raise KeyboardInterrupt
        train(trainer, run)

    def rows():
        return [row for row in (folder / "unified-small.md").read_text().splitlines() if row.startswith("| ")]

    monkeypatch.setattr(Trainer, "train", interrupted_once)
    assert observer_train(command) == 130
    assert observer_train([*command, "--tables"]) == 0
    assert rows()[3] == "| unified | not run yet | not run yet | 63.7 / 67.7 |"
    assert observer_train(command) == 0
    assert trained == ["client", "therapist", "both", "both"]
    assert (folder / "unified-small.png").read_bytes().startswith(b"\x89PNG")

    (path,) = folder.glob("runs/*-both-*/record-test.json")
    record = json.loads(path.read_text())
    judged = record["session, truth, guess"]
    assert len(judged) == 25
    path.write_text(json.dumps(record | {"session, truth, guess": [[name, truth, "FA"] for name, truth, _ in judged]}))
    assert observer_train(command) == 0 and len(trained) == 4
    assert rows()[3] == "| unified | 0.0 (0.0 to 0.0) | 0.0 (0.0 to 0.0) | 63.7 / 67.7 |"


def test_an_interval_resamples_whole_sessions():
    judged = [["own:a", "FN", "FN"]] * 90 + [["own:b", "FN", "CHANGE"]] * 10
    score = scores_of(judged, (76.9,))["Accuracy"]
    assert (score.value, score.ends) == (90, (0, 100))
