import csv
import json
import math

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from mi_observer.app.cli import main as observer
from mi_observer.observer_core.codes import CODES
from mi_observer.observer_core.coding import runtimes
from mi_observer.observer_core.coding.coder import Coder
from mi_observer.observer_core.coding.encoding import Encoded
from mi_observer.observer_core.coding.folder import WEIGHTS, CoderSettings
from mi_observer.observer_core.errors import ObserverError
from mi_observer.training import trainer
from mi_observer.training.batches import Window, collate
from mi_observer.training.benchmark.reading import Reader
from mi_observer.training.cli import main as observer_train
from mi_observer.training.corpora import annomi, made_up
from mi_observer.training.evaluation import calibration_error, f1_by_code
from mi_observer.training.sessions import CorpusLine
from mi_observer.training.supervised import set_loss

MINI = CoderSettings("sentence-transformers/all-MiniLM-L6-v2", None, layers=1, adapter_rank=4)


@pytest.mark.parametrize(("codes", "chance"), [(("MIN",), 1 / 8), (("MIA", "MIN"), 2 / 8)])
def test_a_label_that_only_narrows_is_trained_as_a_set(codes, chance):
    batch = collate(
        [Window(Encoded([0], [0], [0]), [CorpusLine("therapist", "", codes), CorpusLine("client", "")])], "cpu"
    )
    loss = set_loss(torch.zeros(1, 9, 12), batch, torch.ones(11))
    assert loss.item() == pytest.approx(-math.log(chance))


def test_an_interrupted_run_ends_with_the_same_weights(tmp_path, monkeypatch):
    sessions, run = list(made_up.read(tmp_path))[:12], trainer.Run(MINI, {"made_up": 1}, batch_tokens=200)
    trainer.train(run, sessions, tmp_path / "whole", "cpu")
    batches_seen = []

    def interrupted(windows, device):
        batches_seen.append(windows)
        if len(batches_seen) == 4:
            raise KeyboardInterrupt
        return collate(windows, device)

    monkeypatch.setattr(trainer, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr(trainer, "collate", interrupted)
    with pytest.raises(KeyboardInterrupt):
        trainer.train(run, sessions, tmp_path / "parts", "cpu")
    trainer.train(run, sessions, tmp_path / "parts", "cpu")
    assert batches_seen[4] == batches_seen[3]
    whole, parts = (load_file(tmp_path / name / WEIGHTS) for name in ("whole", "parts"))
    assert all(torch.allclose(whole[name], parts[name], atol=1e-3) for name in whole)
    assert len(whole["markers"].unique(dim=0)) == 6
    with pytest.raises(ObserverError, match="other settings"):
        trainer.train(trainer.Run(MINI, {"made_up": 2}), sessions, tmp_path / "parts", "cpu")


def test_a_clinic_trains_on_its_own_table_and_loads_the_result(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(runtimes, "CACHE", tmp_path)
    table, data, run, coder = (str(tmp_path / name) for name in ("coded.csv", "data.jsonl", "run", "coder"))
    # This made-up clinic has a rule that no general coder would guess.
    rows = [["T", "The kettle is on.", "CR"], ["C", "I see a heron.", "R+"], ["T", "The door is blue.", "OQ"]]
    rows += [["C", "It is Tuesday.", "N"]]
    with (tmp_path / "coded.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["speaker", "text", "code"], *rows * 130])
    assert observer_train(["prepare", data, "--table", table]) == 0
    backbone = ["--backbone", MINI.backbone, "--layers", "1", "--learning-rate", "0.003"]
    assert observer_train(["train", data, run, *backbone, "--device", "cpu"]) == 0
    assert observer_train(["train", data, run + "2", "--start-from", run, "--passes", "own=0.2"]) == 0
    assert observer_train(["export", data, run + "2", coder]) == 0
    assert CoderSettings.load(tmp_path / "coder").temperature != 1
    capsys.readouterr()
    assert observer_train(["evaluate", data, "--coder", coder]) == 0
    assert json.loads(capsys.readouterr().out)["scores"]["Own therapist"]["macro"]["f1"] == 100
    assert observer(["analyze", table, "--keep-rows", "--coder", coder, "--json", "-"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [line["code"] for line in result["utterances"][:4]] == ["REC", "CHANGE", "QUO", "FN"]


def test_evaluation_codes_rows_just_as_analyze_does(test_data, tmp_path, capsys):
    session = min((s for s in annomi.read(test_data / "corpora") if s.split == "dev"), key=lambda s: len(s.lines))
    with (tmp_path / "rows.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("speaker", "text"), *((line.role, line.text) for line in session.lines)])
    assert observer(["analyze", str(tmp_path / "rows.csv"), "--keep-rows", "--device", "cpu", "--json", "-"]) == 0
    analysed = zip(session.lines, json.loads(capsys.readouterr().out)["utterances"], strict=True)
    evaluated = zip(session.lines, Reader(Coder()).rows(session), strict=True)
    assert [entry["probabilities"] for line, entry in analysed if line.standard] == [
        pytest.approx(row.probabilities, abs=1e-4) for line, row in evaluated if line.standard
    ]


def test_f1_and_calibration_error_by_hand():
    confusion = np.zeros((len(CODES), len(CODES)))
    confusion[0, 0], confusion[0, 1], confusion[1, 1] = 3, 1, 1
    assert f1_by_code(confusion, CODES[:2]) == pytest.approx([600 / 7, 200 / 3])
    assert calibration_error([0.95, 0.95, 0.55, 0.55], [True, False, True, True]) == pytest.approx(0.45)


def test_unprepared_data_gives_one_line(tmp_path, capsys):
    assert observer_train(["evaluate", str(tmp_path / "nothing.jsonl")]) == 1
    assert "observer-train prepare" in capsys.readouterr().err
