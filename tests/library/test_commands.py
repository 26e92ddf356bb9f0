import json
from dataclasses import replace

import pytest
from library.made_up import PASSPHRASE, SCRIPT, SECOND, FakeModels, analysis, details, tone
from live.driving import write_wav

from mi_observer.app.cli import main
from mi_observer.observer_core.application.analyser import Analyser
from mi_observer.observer_core.formats.export import FORMATS


@pytest.fixture
def observer(monkeypatch, capsys):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    monkeypatch.setattr(Analyser, "hear", FakeModels.hear)
    monkeypatch.setattr(Analyser, "code", FakeModels.code)
    monkeypatch.setattr(Analyser, "code_session", FakeModels.code_session)

    def run(*arguments, status=0):
        assert main([str(each) for each in arguments]) == status
        out, errors = capsys.readouterr()
        return (errors if status else out).strip()

    return run


def table(path, first_code=""):
    rows = [f'{who},"{text}",{first_code if number == 0 else ""}' for number, (who, _, text) in enumerate(SCRIPT)]
    path.write_text("\n".join(["speaker,text,code", *rows]))
    return path


def test_add_list_export_and_delete(observer, tmp_path):
    assert observer("sessions", "--json") == "[]"
    session_id = observer("add", table(tmp_path / "a.csv"), "--client", "KX-1")
    assert observer("add", table(tmp_path / "renamed.csv")) == session_id
    assert [(each["id"], each["client"]) for each in json.loads(observer("sessions", "--json"))] == [
        (session_id, "KX-1")
    ]
    observer("export", session_id, tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text())["summary"]["counts"]["QUC"] == 3
    assert "--yes" in observer("delete", session_id, status=1)
    assert "out.json" in observer("delete", session_id, "--yes")
    assert "no session" in observer("export", session_id, tmp_path / "again.json", status=1)
    assert "no session" in observer("delete", "../library", "--yes", status=1)


def test_two_peoples_tables_become_two_codings_of_one_session(observer, tmp_path):
    session_id = observer("add", table(tmp_path / "a.csv", "GI"), "--coded-by", "Ann")
    assert observer("add", table(tmp_path / "b.csv", "CQ"), "--coded-by", "Bo") == session_id
    observer("export", session_id, tmp_path / "out.json")
    lines = json.loads((tmp_path / "out.json").read_text())["utterances"]
    assert [(line["code"], line["reviewed"]) for line in lines[:2]] == [("GI", True), ("SUSTAIN", False)]
    judged = json.loads(observer("miti", "compare", session_id, "--json"))["judgements"]
    assert [(each["author"], each["value"]) for each in judged] == [("Ann", "GI"), ("Bo", "QUC")]


def test_a_transcript_takes_its_times_from_its_recording(observer, tmp_path):
    sound = write_wav(tmp_path / "a.wav", tone(24))
    session_id = observer("add", table(tmp_path / "a.csv"), "--keep-rows", "--recording", sound)
    observer("export", session_id, tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text())["utterances"][3]["start"] == pytest.approx(6, abs=0.1)


def test_export_finishes_an_interrupted_analysis_and_writes_every_format(observer, library, tmp_path):
    session = library.start_recording(details())
    session.sound.append(tone(24)[: 24 * SECOND])
    library.close()
    for suffix in FORMATS:
        observer("export", session.id, tmp_path / f"out{suffix}")
        assert (tmp_path / f"out{suffix}").stat().st_size > 300
    assert "KX-417" in (tmp_path / "out.html").read_text()


def test_a_command_works_beside_an_open_library_and_a_wrong_passphrase_gives_one_line(observer, session, monkeypatch):
    assert observer("sessions").startswith(session.id)
    monkeypatch.setenv("OBSERVER_PASSPHRASE", "not it")
    assert observer("sessions", status=1).startswith("That passphrase")


@pytest.mark.parametrize("end", [5, 9])
def test_rows_that_share_their_turns_times_keep_their_own_codes(observer, tmp_path, end):
    rows = [f"T,5,{end},You are tired.,REC", f"T,5,{end},Why?,QUO", "C,9,12,Work.,FN", "C,9,12,I must stop.,CHANGE"]
    (tmp_path / "a.csv").write_text("\n".join(["speaker,start,end,text,code", *rows]))
    observer("export", observer("add", tmp_path / "a.csv", "--therapist", "T"), tmp_path / "out.json")
    lines = json.loads((tmp_path / "out.json").read_text())["utterances"]
    assert [line["code"] for line in lines if line["reviewed"]] == ["REC", "QUO", "FN", "CHANGE"]


def test_adding_again_with_other_roles_does_not_pass_for_a_correction(observer, tmp_path):
    session_id = observer("add", table(tmp_path / "a.csv"), "--therapist", "C")
    assert "with other roles" in observer("add", tmp_path / "a.csv", "--therapist", "T", status=1)
    assert observer("add", tmp_path / "a.csv", "--therapist", "C") == session_id


def test_a_meetings_speakers_come_from_their_own_files_and_not_from_the_mix(observer, tmp_path, monkeypatch):
    def hear(_, recording, *_more):
        heard, role = analysis(), {24: "therapist", 25: "client"}.get(recording.length // SECOND)
        return replace(heard, utterances=tuple(line for line in heard.utterances if role in (None, line.role)))

    monkeypatch.setattr(Analyser, "hear", hear)
    (tracks := tmp_path / "meeting" / "Audio Record").mkdir(parents=True)
    write_wav(tracks / "audioAnnLee11234567890.wav", tone(24))
    write_wav(tracks / "audioBo21234567890.wav", tone(25))
    write_wav(tracks.parent / "audio1234567890.wav", tone(26))
    observer("export", observer("add", tracks.parent), tmp_path / "out.json")
    lines = json.loads((tmp_path / "out.json").read_text())["utterances"]
    assert [line["role"] for line in lines[:3]] == ["therapist", "client", "therapist"]


def test_a_session_from_a_newer_release_is_not_deleted(observer, library):
    session = library.start_recording(details())
    session.database.rows("PRAGMA user_version = 99")
    library.close()
    assert "newer" in observer("delete", session.id, "--yes", status=1)
    assert session.database.path.exists()
