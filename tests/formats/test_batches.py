import csv

import pytest

from mi_observer.app.cli import main
from mi_observer.observer_core.application.analyser import Analyser


@pytest.fixture
def folder(typed, write, tmp_path, fake_coder):
    for number in range(5):
        write(f"in/week {number % 2}/s{number}.txt", typed.read_text("utf-8") + f"T: Why {number}?\n" * number)
    write("in/broken.docx", "broken")
    return tmp_path / "in"


@pytest.fixture
def analysed(monkeypatch):
    """The names of the sessions that were begun. Put an exception under a name to have that session raise it."""
    begun, session = {}, Analyser.session

    def noting(analyser, item, *rest):
        if isinstance(begun.get(item.name), BaseException):
            raise begun.pop(item.name)
        begun[item.name] = begun.get(item.name, 0) + 1
        return session(analyser, item, *rest)

    monkeypatch.setattr(Analyser, "session", noting)
    return begun


def analyze(folder, out, *flags):
    return main(["analyze", str(folder), "--out", str(out), *flags])


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def outputs(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_a_batch_goes_past_a_bad_file_and_ends_with_two_tables(folder, tmp_path, capsys):
    assert analyze(folder, tmp_path / "out") == 1
    scores = {row["file"]: row["QUO_by_utterance"] for row in table(tmp_path / "out" / "scores.csv")}
    assert scores == {f"week {number % 2}/s{number}.txt": str(2 + number) for number in range(5)}
    (refusal,) = table(tmp_path / "out" / "refusals.csv")
    assert (refusal["file"], refusal["kind"]) == ("broken.docx", "NotATranscript")
    assert "[6/6] week 1/s3.txt is scored." in capsys.readouterr().err


def test_a_stopped_batch_resumes_with_nothing_done_twice(folder, tmp_path, analysed):
    analysed["s4"] = KeyboardInterrupt()
    assert analyze(folder, tmp_path / "out") == 130
    assert analyze(folder, tmp_path / "out") == 1
    assert list(analysed.values()) == [1] * 6
    analyze(folder, tmp_path / "whole")
    assert outputs(tmp_path / "out") == outputs(tmp_path / "whole")


def test_a_changed_file_or_setting_is_done_again_and_so_is_an_unexpected_failure(folder, typed, tmp_path, analysed):
    analysed["s2"] = RuntimeError("My wife says")
    analyze(folder, tmp_path / "out")
    assert [row["kind"] for row in table(tmp_path / "out" / "refusals.csv")] == ["NotATranscript", "Unexpected"]
    assert b"wife" not in (tmp_path / "out" / "refusals.csv").read_bytes()
    analysed.clear()
    (folder / "broken.docx").write_bytes(typed.read_bytes())
    assert analyze(folder, tmp_path / "out") == 0
    assert (list(analysed), table(tmp_path / "out" / "refusals.csv")) == (["broken", "s2"], [])
    analyze(folder, tmp_path / "out", "--keep-rows")
    assert len(analysed) == 6


def test_shares_together_give_what_one_machine_does(folder, tmp_path, analysed, capsys):
    for share in ("3/3", "1/3", "2/3"):
        analyze(folder, tmp_path / "out", "--share", share)
    assert list(analysed.values()) == [1] * 6
    assert "Waiting for other shares: 4" in capsys.readouterr().err
    analyze(folder, tmp_path / "whole")
    assert outputs(tmp_path / "out") == outputs(tmp_path / "whole")


@pytest.mark.parametrize("inside", [".", "results"])
def test_results_inside_the_folder_are_not_taken_for_sessions(inside, folder, analysed):
    for _ in range(2):
        analyze(folder, folder / inside)
    assert list(analysed.values()) == [1] * 6
    assert len(table(folder / inside / "scores.csv")) == 5


def test_someone_elses_table_of_scores_stops_the_batch_before_it_begins(folder, write, tmp_path, analysed):
    path = write("out/scores.csv", "name,mark\n")
    assert analyze(folder, tmp_path / "out") == 1
    assert (path.read_text(), analysed) == ("name,mark\n", {})
