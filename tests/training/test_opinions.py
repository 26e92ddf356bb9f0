"""Forecasts and explanations, from training to `observer analyze`."""

import csv
import json
import shutil
from pathlib import Path

import pytest
import tiny

from mi_observer.app.cli import main as observer
from mi_observer.observer_core.api import Observer
from mi_observer.observer_core.codes import THERAPIST_CODES
from mi_observer.observer_core.coding import runtimes
from mi_observer.observer_core.coding.coded import code_utterances
from mi_observer.observer_core.coding.coder import Coder
from mi_observer.observer_core.coding.evidence import Place, evidence_for, places_in, without
from mi_observer.observer_core.coding.outputs import Coding
from mi_observer.observer_core.downloads.store import CACHE
from mi_observer.training import attribution, manifest
from mi_observer.training.benchmark.reading import uncoded
from mi_observer.training.cli import main as observer_train
from mi_observer.training.evaluation import StandardRow
from mi_observer.training.sessions import CorpusLine, CorpusSession, said

TALK = said(tiny.sessions(1, "test")[0].lines)
_OTHER = [("client", "No, I hate it all and must change, " * 9), ("therapist", "Stop that!")]
TALKS = TALK, TALK[:3], TALK[:3] + _OTHER, _OTHER + TALK[:3]


@pytest.fixture(scope="module")
def trained(backbone, tmp_path_factory):
    """The data and a coder with a forecast, as command-line arguments."""
    folder = tmp_path_factory.mktemp("forecaster")
    data, run, coder = (str(folder / name) for name in ("data.jsonl", "run", "coder"))
    manifest.write_manifest([*tiny.sessions(60), *tiny.sessions(10, "dev")], folder / "data.jsonl")
    parts = ["--backbone", str(backbone), "--adapter-rank", "0", "--forecasts", "--learning-rate", "0.005"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runtimes, "CACHE", folder)
        assert observer_train(["train", data, run, *parts, "--passes", "own=10", "--device", "cpu"]) == 0
        assert observer_train(["export", data, run, coder]) == 0
        yield data, ["--coder", coder]


def analysed(path, rows, flags, capsys):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("speaker", "text"), *rows])
    capsys.readouterr()
    assert observer(["analyze", str(path), "--keep-rows", "--device", "cpu", "--json", "-", *flags]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_forecast_is_of_the_therapists_next_code(trained, tmp_path, capsys):
    lines = analysed(tmp_path / "talk.csv", TALK, [*trained[1], "--forecast"], capsys)["utterances"]
    for line in lines:
        assert tuple(line["forecast"]) == THERAPIST_CODES and "evidence" not in line
        assert sum(line["forecast"].values()) == pytest.approx(1, abs=1e-3)
    assert [max(line["forecast"], key=line["forecast"].get) for line in lines[:3]] == ["RES", "RES", "QUC"]


def test_the_forecast_is_measured_against_counting(trained, capsys):
    assert observer_train(["evaluate", trained[0], *trained[1], "--forecast"]) == 0
    losses = json.loads(capsys.readouterr().out)["log loss"]["all eight codes, labels as sets"]["after every line"]
    assert losses["rows"] == 30 and losses["coder"] < 0.2 and losses["transitions"] < 0.2
    assert losses["frequencies"] == pytest.approx(0.6365, abs=0.05)  # the entropy of two parts RES to one QUC


def test_no_code_or_forecast_depends_on_a_later_line(trained, tmp_path, capsys):
    flags = [*trained[1], "--forecast"]
    whole, cut, changed, earlier = (analysed(tmp_path / "talk.csv", t, flags, capsys)["utterances"] for t in TALKS)
    assert whole[:3] == cut == changed[:3]
    assert earlier[2]["probabilities"] != whole[0]["probabilities"]


def test_the_shipped_coder_reads_later_lines_only_after_a_session_and_never_to_forecast(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(runtimes, "CACHE", CACHE)
    coder = Coder()
    whole, cut, changed, earlier = (list(code_utterances(uncoded(talk), coder)) for talk in TALKS)
    assert whole[:3] == cut == changed[:3]
    assert earlier[2].probabilities != whole[0].probabilities
    later = [analysed(tmp_path / "talk.csv", talk, ["--forecast"], capsys)["utterances"][2] for talk in TALKS[:3]]
    assert later[0]["forecast"] == later[1]["forecast"] == later[2]["forecast"]
    assert later[0]["probabilities"] != later[2]["probabilities"]


def test_a_coder_folder_of_format_1_still_codes(trained, tmp_path, capsys):
    folder = shutil.copytree(trained[1][1], tmp_path / "coder")
    settings = json.loads((folder / "coder.json").read_text())
    since = {"heads", "reads_target", "reads_ahead", "offsets", "rating_fits", "follows_fit", "target_words"}
    (folder / "coder.json").write_text(
        json.dumps({k: v for k, v in settings.items() if k not in since} | {"format": 1})
    )
    lines = analysed(tmp_path / "talk.csv", TALK, ["--coder", str(folder)], capsys)["utterances"]
    assert [line["code"] for line in lines] == [code for _, code, _ in tiny.SCRIPT]


def test_evidence_points_at_words_and_a_third_voice_is_passed_over(trained, tmp_path, capsys):
    rows = [("Nurse", "Hi."), *TALK[:2], ("Nurse", "Oh."), ("therapist", "<U> So café [SEP] matters."), *TALK[3:]]
    flags = [*trained[1], "--forecast", "--explain"]
    lines = analysed(tmp_path / "talk.csv", rows, flags, capsys)["utterances"]
    assert [line["role"] == "other" for line in lines] == [not line["evidence"] for line in lines]
    assert lines[0]["forecast"] and lines[3]["forecast"] == lines[2]["forecast"]
    for row, line in enumerate(lines):
        for word in line["evidence"]:
            source = lines[word["utterance"]]
            assert list(word) == ["utterance", "offset", "word", "weight"] and word["weight"] > 0
            assert source["text"][word["offset"] :].split()[0] == word["word"]
            assert word["utterance"] <= row and source["role"] != "other"


def test_a_result_with_both_reads_back_and_the_api_and_terminal_agree(trained, tmp_path, capsys):
    flags, saved = [*trained[1], "--forecast", "--explain"], tmp_path / "saved.json"
    saved.write_text(json.dumps(first := analysed(tmp_path / "talk.csv", TALK, flags, capsys)))
    assert observer(["analyze", str(saved), *flags, "--json", "-"]) == 0
    assert json.loads(capsys.readouterr().out) == first
    assert observer(["analyze", str(saved), *flags]) == 0
    printed = capsys.readouterr().out
    assert printed.count(" why: ") == printed.count("therapists tend to go on with: ") == len(TALK)

    api, last = Observer(coder=trained[1][1], device="cpu"), first["utterances"][-1]
    analysis = api.code(TALK, keep_rows=True)
    assert api.forecast(analysis)[-1] == pytest.approx(last["forecast"], abs=1e-5)
    assert [word.word for word in api.explain(analysis, -1)] == [word["word"] for word in last["evidence"]]


def test_without_the_flags_each_line_costs_one_pass(trained, tmp_path, capsys, monkeypatch):
    passes, logits = [], Coder.logits
    monkeypatch.setattr(Coder, "logits", lambda coder, context: passes.append(context) or logits(coder, context))
    lines = analysed(tmp_path / "talk.csv", TALK, trained[1], capsys)["utterances"]
    assert len(passes) == len(TALK) and not {"forecast", "evidence"} & set(lines[0])


def test_a_coder_with_no_forecast_is_refused_before_any_work(backbone, tmp_path, capsys):
    tiny.settings(backbone).save(tmp_path)
    (tmp_path / "weights.safetensors").touch()
    assert observer(["analyze", "absent.wav", "--forecast", "--coder", str(tmp_path)]) == 1
    assert capsys.readouterr().err.startswith("This coder was trained without a forecast")


class TwoWords:
    """A coder that goes by one word of the anchor, and a little by one of the history."""

    def code(self, context):
        chance = 0.2 + 0.5 * ("worn" in context[-1][1]) + 0.2 * any("rough" in text for _, text in context[:-1])
        return Coding("REC", {"REC": chance}, None, False)


LONG = [("client", "so " * 60 + "a rough week"), ("therapist", "and " * 200 + "worn out " + "too " * 90)]


def test_the_words_that_matter_are_found_among_hundreds():
    weights = evidence_for("REC", LONG, TwoWords())
    assert list(weights) == [Place(0, 800, "worn"), Place(1, 182, "rough")]
    assert list(weights.values()) == pytest.approx([0.5, 0.2])
    assert len(places_in(without(LONG, weights))) == len(places_in(LONG)) - 2


def test_the_deletion_test_tells_a_good_method_from_a_useless_one():
    context = [("client", "a rough week"), ("therapist", "you are worn out")]
    rows = [StandardRow(CorpusSession(f"own:{n}", "dev", ()), CorpusLine(*context[-1]), context) for n in range(40)]
    methods = {
        "good": lambda code, context: evidence_for(code, context, TwoWords()),
        "useless": lambda _, context: {place: -place.offset for place in places_in(context)},
    }
    report = attribution.deletion_report(rows, 40, TwoWords(), methods)
    assert {name: fall["mean"] for name, fall in report["fall without the top two words"].items()} == {
        "good": 0.7,
        "useless": 0,
    }
    assert report["fall without two random words of"]["the anchor"]["mean"] == pytest.approx(0.25, abs=0.06)


def test_gradients_and_attention_weigh_only_words_and_the_pictures_are_drawn(trained, tmp_path):
    methods = attribution.methods(TwoWords(), attribution.Inspector(Path(trained[1][1])))
    for name in ("gradient", "attention", "gradient-times-input", "integrated-gradients"):
        assert list(methods[name]("RES", TALK[:3])) == places_in(TALK[:3])
    assert observer_train(["pictures", str(tmp_path), "C: I love wine.", "T: So wine matters.", *trained[1]]) == 0
    names = {path.stem for path in tmp_path.glob("*.png")}
    assert names == {"saliency", "reduction", "attention", "attention-2-1"}
