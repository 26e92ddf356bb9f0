import json
from datetime import date

import pytest
from cohort.trainees import rows_of, write_codes, write_transcript, write_tree
from library.made_up import PASSPHRASE, SCRIPT, FakeModels, files_in, new_library, record, tone
from live.driving import write_wav

from mi_observer.app.cli import main
from mi_observer.observer_core.api import ObserverError, open_library
from mi_observer.observer_core.application import analyser
from mi_observer.observer_core.library.vault import library_folder
from mi_observer.observer_core.library.waiting import lists_in


@pytest.fixture(autouse=True)
def made_up_models(monkeypatch):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    monkeypatch.setattr(analyser, "Analyser", lambda *_: FakeModels())
    new_library(library_folder(), "Sam").close()


@pytest.fixture
def tree(tmp_path):
    return tmp_path / "Cohort"


def filed(library):
    return sorted((each.clinician, each.date) for each in library.sessions())


def results(outcomes):
    return sorted(each.result for each in outcomes)


def coders(library, session_id):
    return {line.coded_by for line in library.read(session_id)[0].utterances} - {""}


def test_bad_files_are_named_with_their_causes_and_the_rest_come_in(tree):
    expected = write_tree(tree, 2)
    bad = {"cut.docx": b"PK\3\4 cut off", "empty.txt": b"", "noise.mp3": b"not sound", "list.txt": b"Milk\nEggs\nTea"}
    for name, content in bad.items():
        (tree / "Ann Lee" / name).write_bytes(content)
    gone = write_transcript(tree / "Ann Lee" / "2024-05-20.txt", 9)
    with open_library() as library:
        planned = library.preview_cohort(tree)
        gone.unlink()
        failed = {each.path: each.message for each in library.add_cohort(planned) if each.result == "failed"}
        assert filed(library) == expected
    assert failed.keys() == {f"Ann Lee/{name}" for name in [*bad, gone.name]}
    assert "not a recording" in failed["Ann Lee/noise.mp3"] and "no speakers" in failed["Ann Lee/list.txt"]
    assert "empty" in failed["Ann Lee/empty.txt"] and "damaged" in failed["Ann Lee/cut.docx"]
    assert not lists_in(library_folder())


def test_what_is_in_is_skipped_and_keeps_its_details(tree):
    expected = write_tree(tree, 2)
    with open_library() as library:
        library.add_cohort(library.preview_cohort(tree), target="drinking less")
        (tree / "Ann Lee").rename(tree / "Someone Else")
        write_transcript(tree / "Someone Else" / "2024-06-20.txt", 9)
        write_transcript(tree / "Someone Else" / "2024-06-21 copy.txt", 9)
        planned = library.preview_cohort(tree)
        (new,) = [row for row in planned if row.doubts]
        assert (new.trainee, new.status) == ("Ann Lee", "new") and "other files are under Ann Lee" in new.remark
        new.trainee = "Someone Else"
        assert results(library.add_cohort(planned, target="smoking")) == ["added"] + ["known"] * 5
        assert filed(library) == sorted([*expected, ("Someone Else", date(2024, 6, 20))])
        targets = [library.read(each.id)[1].target_behaviour for each in library.sessions(clinician="Ann Lee")]
        assert targets == ["drinking less"] * 2
        (misfiled,) = library.preview_cohort(write_transcript(tree / "Bo Ekström" / "copy.txt", 0))
        assert misfiled.doubts == ["Its path says Bo Ekström, but it is Ann Lee's session of 13 Jan 2024."]


def test_a_doubtful_file_waits_for_a_person(tree):
    write_transcript(tree / "Ann Lee" / "03-04-2024.txt", 1)
    titled = write_transcript(tree / "Bo Ek" / "2024-03-25.txt", 2)
    titled.write_text(f"Practice session\n\n{titled.read_text()} (laughs)")  # which is no cause for doubt
    with open_library() as library:
        ann, bo = library.preview_cohort(tree)
        assert results(library.add_cohort([ann, bo])) == ["added", "left out"]
        ann.date, ann.trainee = date(2024, 3, 4), " Ann  Li "
        assert not ann.doubts and results(library.add_cohort([ann])) == ["added"]
        assert filed(library) == [("Ann Li", date(2024, 3, 4)), ("Bo Ek", date(2024, 3, 25))]
        with pytest.raises(ObserverError, match="day, month or year"):
            library.preview_cohort(tree, date_order="dmy")


def test_tables_of_codes_join_their_sessions(tree):
    """Of a transcript in the same tree, word for word and with a word mended, and of a recording in the library."""
    mended = [(who, code, text.replace("marmalade", "jam")) for who, code, text in rows_of(2)]
    other = [(who, code, " ".join(reversed(text.split()))) for who, code, text in rows_of(3)]
    write_codes(tree / "Ann Lee" / "2024-03-25 coded by Kim Roy.csv", rows_of(1))
    write_transcript(tree / "Ann Lee" / "2024-03-25.txt", 1)
    write_codes(tree / "Bo Ek" / "2024-03-26 coder 2.csv", mended)
    write_transcript(tree / "Bo Ek" / "2024-03-26.txt", 2)
    write_codes(tree / "Cy Oz" / "2024-03-27 rater B.csv", other)
    with open_library() as library:
        assert results(library.add_cohort(library.preview_cohort(tree))) == ["added"] * 3 + ["joined"] * 2
        found = {each.clinician: coders(library, each.id) for each in library.sessions()}
        assert found == {"Ann Lee": {"Kim Roy"}, "Bo Ek": {"Coder 2"}, "Cy Oz": {"Coder B"}}
        assert {row.status for row in library.preview_cohort(tree)} == {"known"}

        recorded = record(library._workspace.library, 1)
        write_codes(later := tree / "Later" / "Tess" / "coded by Kim Roy.csv", SCRIPT[1:])
        (row,) = library.preview_cohort(later)
        assert (row.status, row.trainee, row.doubts) == ("joins", "Tess", [])
        assert [each.session_id for each in library.add_cohort([row])] == [recorded.id]
        assert len(library.sessions()) == 4 and coders(library, recorded.id) == {"Kim Roy"}


def test_a_table_beside_a_recording_and_its_transcript_is_not_passed_over(tree):
    (tree / "Ann Lee").mkdir(parents=True)
    cues = (
        f"00:00:{2 * n:02}.000 --> 00:00:{2 * n + 1:02}.500\n{who}: {text}" for n, (who, _, text) in enumerate(SCRIPT)
    )
    (tree / "Ann Lee" / "2024-03-25.vtt").write_text("WEBVTT\n\n" + "\n\n".join(cues))
    write_wav(tree / "Ann Lee" / "2024-03-25.wav", tone(24))
    write_codes(tree / "Ann Lee" / "2024-03-25.csv", SCRIPT)
    with open_library() as library:
        assert results(library.add_cohort(library.preview_cohort(tree))) == ["added", "joined"]
        (session,) = library.sessions()
        assert library.read(session.id)[0].timed and coders(library, session.id)


def test_an_interrupted_import_is_finished_later_even_under_a_new_key(tree, monkeypatch, capsys):
    expected, calls = write_tree(tree, 2), []

    class Interrupted(FakeModels):
        def code_session(self, *arguments):
            calls.append(1)
            if len(calls) == 2:
                raise KeyboardInterrupt
            return super().code_session(*arguments)

    monkeypatch.setattr(analyser, "Analyser", lambda *_: Interrupted())
    assert main(["add-cohort", str(tree)]) == 130
    assert lists_in(library_folder()) and not any(b"Ann Lee" in each for each in files_in(library_folder()).values())
    assert main(["new-recovery-key"]) == 0
    assert main(["add-cohort"]) == 0
    assert "Sessions added: 4." in capsys.readouterr().err and len(calls) == 5 and not lists_in(library_folder())
    with open_library() as library:
        assert filed(library) == expected and {each.state for each in library.sessions()} == {"Ready"}


def test_the_commands_preview_add_and_show(tree, capsys):
    write_transcript(tree / "Ann Lee" / "03-04-2024 role-play.txt", 1)
    write_transcript(tree / "Bo Ek" / "2024-03-25 roleplay.txt", 2)
    assert main(["add-cohort", str(tree), "--preview"]) == 0
    assert "Doubtful    2024-04-03  Ann Lee" in capsys.readouterr().out
    assert main(["add-cohort", str(tree)]) == 1
    said = capsys.readouterr()
    assert len(said.out.split()) == 1 and "3 Apr 2024 or 4 Mar 2024" in said.err and "--date-order" in said.err
    assert main(["add-cohort", str(tree), "--date-order", "month"]) == 0
    assert "Sessions added: 1. Already in: 1." in capsys.readouterr().err
    assert main(["cohort", "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)
    assert sorted((row["trainee"], row["latest"], row["kind"]) for row in rows) == [
        ("Ann Lee", "2024-03-04", "role-play"),
        ("Bo Ek", "2024-03-25", "role-play"),
    ]
    assert main(["cohort", "--trainee", "ann lee"]) == 0
    assert "2024-03-04  Awaits review" in capsys.readouterr().out
    assert main(["cohort", "--trainee", "Nobody"]) == 1


def test_a_table_of_miti_codes_joins_and_gives_the_session_miti_scores(tree):
    write_transcript(tree / "Ann Lee" / "2024-03-25.txt", 1)
    in_miti = {"QUO": "Q", "QUC": "Q", "REC": "CR", "MIN": "Persuade", "GI": "Seek"}
    rows = [(who, in_miti.get(code, ""), text) for who, code, text in rows_of(1)]
    write_codes(tree / "Ann Lee" / "2024-03-25 coder 1.csv", rows)
    with open_library() as library:
        assert results(library.add_cohort(library.preview_cohort(tree))) == ["added", "joined"]
        (ann,) = library.cohort(scheme="miti").trainees
    assert [ann.scores[f"total_{kind}"].value for kind in ("adherent", "non_adherent")] == [1, 1]
    assert not ann.awaiting_review


def test_without_models_the_import_stops_at_once_and_can_be_finished(tree, monkeypatch, capsys):
    class Missing(FakeModels):
        def code_session(self, *_):
            raise analyser.ModelsUnavailable("The coder is not downloaded.")

    expected = write_tree(tree, 2)
    with monkeypatch.context() as patch:
        patch.setattr(analyser, "Analyser", lambda *_: Missing())
        assert main(["add-cohort", str(tree)]) == 1
    assert capsys.readouterr().err.count("not downloaded") == 1
    with open_library() as library:
        assert results(library.add_cohort()) == ["added"] * 4 and filed(library) == expected
