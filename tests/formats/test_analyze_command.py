import json
import os
import subprocess
import sys

import pytest

from mi_observer.app.cli import main
from mi_observer.observer_core.application import analyser
from mi_observer.observer_core.errors import ObserverError


def analyze(*arguments):
    return main(["analyze", *map(str, arguments)])


def test_one_bad_file_does_not_stop_a_folder_and_one_stem_keeps_both_results(
    typed, write, tmp_path, fake_coder, capsys
):
    for name, content in [("a.docx", "broken"), ("b.txt", typed.read_bytes()), ("b.csv", "speaker,text\nclient,Hi.")]:
        write(f"in/{name}", content)
    assert analyze(tmp_path / "in", "--out", tmp_path / "out") == 1
    results = {path.name: len(json.loads(path.read_bytes())["utterances"]) for path in tmp_path.glob("out/*.json")}
    assert results == {"b.json": 1, "b-2.json": 8}
    assert "a.docx is damaged" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "content"), [("a.wav", None), ("a.wav", ""), ("a.mp3", "words"), ("a.csv", ""), ("a.pdf", "x")]
)
def test_a_bad_file_gives_one_line_before_any_model_loads(name, content, write, tmp_path, monkeypatch, capsys):
    monkeypatch.delattr(analyser, "Coder")
    monkeypatch.delattr(analyser.Analyser, "pipeline")
    assert analyze(tmp_path / name if content is None else write(name, content)) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert name in line


def test_a_model_that_will_not_load_is_reported_once(typed, monkeypatch, capsys):
    def refuse(*_):
        raise ObserverError("No coder.")

    monkeypatch.setattr(analyser, "Coder", refuse)
    assert analyze(typed, typed) == 1
    assert capsys.readouterr().err == "No coder.\n"


def test_the_input_is_never_overwritten(typed, tmp_path, fake_coder):
    result = tmp_path / "a.json"
    assert analyze(typed, "--json", result) == 0
    result.write_bytes(before := result.read_bytes() + b"\n")
    assert analyze(result, "--json", tmp_path / "." / "a.json") == 1
    assert analyze(result, "--out", tmp_path) == 0
    assert result.read_bytes() == before
    assert json.loads((tmp_path / "a-2.json").read_bytes()) == json.loads(before)


@pytest.mark.parametrize("content", [b"RIFF sound", b"T: Hello.", b'{"format": 1, "id": "keys"}'])
def test_no_flag_replaces_a_file_that_is_no_result(content, typed, write, tmp_path, fake_coder, capsys):
    path = write("out/typed.json", content)
    assert analyze(typed, "--json", path) == 1
    assert "left alone" in capsys.readouterr().err
    assert analyze(typed, "--out", path.parent) == 0
    assert path.read_bytes() == content
    assert analyze(typed, "--json", path.with_name("typed-2.json")) == 0


def test_control_codes_in_a_files_name_do_not_reach_the_terminal(write, capsys):
    assert analyze(write("a\x1b[2J.txt", "")) == 1
    assert "a?[2J.txt is empty" in capsys.readouterr().err


def test_the_result_shows_what_was_set_aside(typed, write, fake_coder, capsys):
    assert analyze(write("a.txt", "Week 3\n" + typed.read_text("utf-8")), "--json", "-") == 0
    passages = [{"number": 1, "reason": "header", "text": "Week 3"}]
    assert json.loads(capsys.readouterr().out)["set_aside"] == {
        "words": {"header": 2, "label": 6},
        "passages": passages,
    }


def test_a_persons_codes_are_compared_with_the_models(write, tmp_path, fake_coder, capsys):
    path = write("a.csv", "speaker,text,code\nAnn,Why?,OQ\nRob,I want to.,D+\nAnn,You do.,SR\n")
    assert analyze(path, "--therapist", "ann", "--json", tmp_path / "a.json") == 0
    last = json.loads((tmp_path / "a.json").read_bytes())["utterances"][-1]
    assert (last["code"], last["person_code"]) == ("REC", "RES")
    assert "the same on 1 of 2 lines; kappa 0.33" in capsys.readouterr().out
    assert analyze(tmp_path / "a.json", "--json", "-") == 0
    assert capsys.readouterr().out == (tmp_path / "a.json").read_text()


def test_text_needs_neither_torch_nor_whisper_nor_a_terminal_with_accents(typed):
    script = "import sys; from mi_observer.app.cli import main; "
    script += "sys.exit(main(sys.argv[1:]) or bool({'torch', 'faster_whisper'} & set(sys.modules)))"
    command = [sys.executable, "-c", script, "analyze", typed, "--device", "cpu"]
    subprocess.run(command, capture_output=True, check=False)  # a coder's first use converts it, with torch
    run = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (run.returncode, run.stderr) == (0, "")
    assert "outside the caf?" in run.stdout
