"""The example runs on a made-up file in AnnoMI's shape, with ten made-up raters."""

import csv
import json
import random
import runpy
from pathlib import Path

import pytest

from mi_observer.observer_core.api import icc


def test_ten_raters_in_annomis_shape(made_up_models, tmp_path, monkeypatch, capsys):
    chance, rows, opens = random.Random(0), [], [[0] * 10 for _ in range(3)]
    for session in range(4):
        for rater in range(10 if session < 3 else 1):
            for turn in range(8):
                is_client, kind = turn % 2, "open" if chance.random() < 0.2 + 0.3 * session else "closed"
                said = f"I think about it on day {session}." if is_client else "And what do you make of that?"
                rows.append(
                    [session, turn, ["therapist", "client"][is_client], said, rater, "question", kind, "change"]
                )
                if session < 3:
                    opens[session][rater] += kind == "open" and not is_client
    headings = "transcript_id utterance_id interlocutor utterance_text annotator_id main_therapist_behaviour"
    with (path := tmp_path / "corpus.csv").open("w", newline="") as file:
        csv.writer(file).writerows([[*headings.split(), "question_subtype", "client_talk_type"], *rows])
    monkeypatch.setenv("OBSERVER_PASSPHRASE", "put back afterwards")
    main = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "raters.py")["main"]
    assert main([str(path), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    found = {each["measure"]: each for each in printed["coefficients"]}
    assert (len(printed["coders"]), len(printed["sessions"]), found["therapist"]["n"]) == (10, 3, 12)
    assert found["QUO"]["value"] == pytest.approx(icc(opens).value)
