import csv
import json
import re
import shutil
from html import escape
from itertools import permutations

import pytest
from across.worked_on import ANN, BEN, OUTPUTS, PRINTED, code_formally, everything_out, holding, modelled, run, text_of
from library.test_format_1 import EXPECTED, FOLDER, ID

from mi_observer.observer_core.api import summarise
from mi_observer.observer_core.library import trends
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.vault import library_folder
from mi_observer.observer_core.review.entries import Person
from mi_observer.observer_core.schemes import MITI

MARKUP = "=1+<b>**x**</b>&{nb}"


@pytest.fixture
def session(library):
    session = modelled(library)
    code_formally(session, ANN)
    code_formally(session, BEN, "SR")
    return session


def test_each_is_in_the_history_and_replaces_only_its_own_kind(library, session, observer, tmp_path):
    for name, command in OUTPUTS.items():
        before = len(library.history(session.id))
        assert run(observer, command, session, tmp_path / name)[0] == 0, name
        assert any(each.action.startswith("exported") for each in library.history(session.id)[before:]), name
        status, _, said = run(observer, command, session, tmp_path / name)
        assert status == 1 and "pass --overwrite" in said, name
    for name in ("agreement.xlsx", "cohort.csv", "form.docx", "session.casaa", "session.eaf", "study"):
        assert run(observer, OUTPUTS[name], session, tmp_path / name, "--overwrite")[0] == 0, name

    shutil.copy(tmp_path / "study" / "lines.csv", tmp_path / "lines.csv")
    files = [path for path in tmp_path.iterdir() if path.is_file()]
    pairs = [(one, other) for one, other in permutations(files, 2) if one.suffix == other.suffix]
    for earlier, other in [*pairs, *((tmp_path / "session.json", each) for each in files if each.suffix != ".json")]:
        if other.name in OUTPUTS:
            place = shutil.copy(earlier, tmp_path / "study" / f"slip{other.suffix}")
            status, _, said = run(observer, OUTPUTS[other.name], session, place, "--overwrite")
            assert status == 1 and "left alone" in said and place.read_bytes() == earlier.read_bytes()
    shutil.copy(tmp_path / "cohort.csv", tmp_path / "study" / "sessions.csv")
    assert "left alone" in run(observer, OUTPUTS["study"], session, tmp_path / "study", "--overwrite")[2]


def test_peoples_text_stays_text(library, observer, tmp_path):
    session = modelled(library, client=MARKUP, clinician=MARKUP, target=MARKUP)
    Editor(session, library.me).set_text(1, MARKUP)
    code_formally(session, ANN, target=MARKUP).comment(1, MARKUP)
    code_formally(session, Person("b2b2", MARKUP), "SR")
    outputs = everything_out(observer, session, out := tmp_path / "out")
    assert holding(MARKUP, outputs) >= {"form.pdf", "cohort.pdf"}
    assert holding(escape(MARKUP), outputs) >= {"form.docx", "cohort.xlsx", "agreement.xlsx", "session.eaf"}
    assert not any("<f>" in text_of(path) for path in out.glob("*.xlsx"))
    for path in out.rglob("*.csv"):
        cells = [cell for row in csv.reader(path.read_text("utf-8-sig").splitlines()) for cell in row]
        assert not any(cell.startswith("=") for cell in cells), path.name


@pytest.mark.parametrize("coder", ["model", "Ann"])
def test_every_place_gives_the_same_figures(library, api, tmp_path, coder):
    session = modelled(library, 6)
    if coder == "Ann":
        code_formally(session, ANN)
    shown = summarise(api.read(session.id)[0])
    counts, scores = shown.estimated_counts, {name: score.value for name, score in shown.scores.items()}
    assert (counts == shown.counts) == (coder == "Ann")

    coding = api.miti_codings(session.id)[0]
    assert coding.counts == counts and coding.scores.items() >= scores.items()
    api.miti_form(session.id, tmp_path / "form.docx")
    form = re.sub("<[^>]+>", "", text_of(tmp_path / "form.docx"))
    for code, name in MITI.names.items():
        assert int(re.search(rf"{name}(?: \(\w+\))?(?:about )?(\d+)", form)[1]) == counts[code], code
    api.export_study(tmp_path, identified=True)
    rows = csv.DictReader((tmp_path / "sessions.csv").read_text().splitlines())
    (row,) = [row for row in rows if coder in (row["coder"], row["coder_name"])]
    assert {name: float(row[f"miti_{name}"]) for name in counts | scores} == pytest.approx(counts | scores)
    standings = api.cohort().trainees[0].scores
    assert {name: standings[name].latest.figure.value for name in scores} == scores
    for name in ("reflection_to_question", "percent_complex_reflections"):
        assert trends.trend(library.cards(), "Tess", "real", name)[0].figure.value == scores[name]


@pytest.mark.parametrize(("person", "complex_share"), [("tess", 50), ("sam", 100)])  # hers has a reviewer's RES
def test_a_library_of_the_first_release_works_in_every_command(observer, library, tmp_path, person, complex_share):
    library.close()
    shutil.rmtree(library_folder())
    shutil.copytree(FOLDER / person, library_folder())
    old = type("Old", (), {"id": ID})
    steps = [
        *("cohort", "cohort --scheme miti --json", "miti compare ID", "rescore ID --scheme miti"),
        *("miti begin ID --correcting --whole", "miti code ID 1=Q", "miti rate ID empathy=4"),
        *("miti finish ID --rest none", "consensus ID 1=CR --scheme miti", "miti form ID PLACE"),
        *(each for each in PRINTED if "Tess" not in each and "agreement" not in each),
        "agreement --scheme miti --among consensus --among " + person,
    ]
    for command in steps:
        status, _, said = run(observer, command, old, tmp_path / "form.docx")
        assert status == 0, (command, said)
    for name in ("session.eaf", "cohort.xlsx", "study"):
        assert run(observer, OUTPUTS[name], old, tmp_path / name)[0] == 0, name
    assert EXPECTED["sent"]["texts"][0] in text_of(tmp_path / "study")
    rows = json.loads(run(observer, "cohort --json --trainee Tess", old)[1])
    assert [row["percent_complex_reflections"] for row in rows if row["session"] == ID] == [complex_share]
