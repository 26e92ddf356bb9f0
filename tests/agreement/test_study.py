import shutil
import subprocess

import pandas as pd
import pytest
from agreement.coded import ANN, BEN, code, exchanges

from mi_observer.observer_core.api import icc
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.preparing import prepare
from mi_observer.observer_core.formats.reading import read_transcript
from mi_observer.observer_core.schemes import MISC

AWKWARD = '=1+1, "she said" # it\'s Zoë\\'
IN_R = """
lines <- read.csv("lines.csv"); sessions <- read.csv("sessions.csv"); book <- read.csv("codebook.csv")
stopifnot(identical(c(names(lines), names(sessions)), book$column))
stopifnot(is.character(lines$session), is.numeric(lines$start))
cat(nrow(lines), sum(lines$miti_code == "CR", na.rm = TRUE), sum(sessions$miti_CR, na.rm = TRUE),
    sum(is.na(sessions$miti_empathy)), nrow(merge(lines, sessions)), lines$text[4], sep = "\\n")
"""


@pytest.fixture
def sessions(library):
    made = [exchanges(library, 4, day=day) for day in (1, 2, 3)]
    for session, ann, ben in zip(
        made, ["Q Q Q CR", "Q CR CR none", "CR CR CR SR"], ["Q Q CR CR", "Q CR CR GI", "CR CR CR CR"], strict=True
    ):
        code(session, ANN, ann, blind=True, empathy=4)
        code(session, BEN, ben).set_text(1, AWKWARD)
    code(made[0], ANN, "QUO substantive RES REC", MISC)
    return made


def test_the_tables_load_in_pandas_and_give_the_same_figures(sessions, api, tmp_path):
    api.export_study(folder := tmp_path / "study")
    lines, totals, book = (pd.read_csv(folder / f"{name}.csv") for name in ("lines", "sessions", "codebook"))
    assert list(book.column) == [*lines.columns, *totals.columns] and book.meaning.notna().all()
    assert len(lines) == 3 * 8 * 3 and not lines.duplicated(["session", "line", "coder"]).any() and len(totals) == 9
    for table, name in ((lines, "lines.csv"), (totals, "sessions.csv")):
        numeric = book[(book.file == name) & book.type.isin(["integer", "number"])].column
        assert all(pd.api.types.is_numeric_dtype(table[column]) for column in numeric)
    people = totals[totals.coder != "model"].pivot(index="session", columns="coder", values="miti_CR")
    assert icc(people.to_numpy()).value == pytest.approx(api.agreement().measures["CR"].icc.value)
    counted = lines[lines.miti_code == "CR"].groupby(["session", "coder"]).miti_volley.nunique().unstack()
    assert counted.equals(people.astype(int)) and lines.miti_blind.sum() == 12 and (lines.miti_code == "NC").sum() == 1
    everything = "".join(file.read_text() for file in folder.iterdir())
    assert not any(secret in everything for secret in ("Ann", "Tess", "KX-", "2026", "mornings", "drinking"))
    with pytest.raises(ObserverError, match="already exists"):
        api.export_study(folder)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_the_tables_load_in_r(sessions, observer, tmp_path):
    assert observer("study", tmp_path / "study", "--words", "--identified")[0] == 0
    ran = subprocess.run(
        ["Rscript", "--default-packages=utils", "-e", IN_R],
        cwd=tmp_path / "study",
        capture_output=True,
        encoding="utf-8",
    )
    assert (ran.stderr, ran.stdout.splitlines()) == ("", ["72", "14", "14", "6", "72", f"'{AWKWARD}"])


def test_a_sessions_lines_come_back_with_each_coders_codes_and_never_the_models(sessions, api, tmp_path):
    api.export_study(tmp_path, [sessions[0].id], words=True, identified=True)
    back = prepare(read_transcript(tmp_path / "lines.csv"))
    assert len(back.utterances) == 8 and {name: [*own.codes.values()] for name, own in back.miti.items()} == {
        "Ann": ["Q", "Q", "Q", "CR"],
        "Ben": ["Q", "Q", "CR", "CR"],
    }
    assert back.codings == {"Ann": {0: ("QUO", None), 2: ("MIA", True), 4: ("RES", None), 6: ("REC", None)}}


def test_the_figures_are_exported_and_replace_nothing_else(sessions, observer, tmp_path):
    for name in ("a.csv", "a.xlsx", "a.xlsx"):
        assert observer("agreement", "--reference", "Ann", "--out", tmp_path / name, "--overwrite")[0] == 0
    book = pd.read_excel(tmp_path / "a.xlsx", None, engine="openpyxl")
    figures = book["Figures"].query("measure == 'CR'").pivot(index="session", columns="coder", values="value")
    for coefficients in (book["Coefficients"], pd.read_csv(tmp_path / "a.csv")):
        assert coefficients.set_index("measure").value["CR"] == pytest.approx(icc(figures.to_numpy()).value, abs=1e-6)
    assert book["Confusion"].lines.sum() == 12
    (mine := tmp_path / "lines.csv").write_text("my own work")
    assert observer("study", tmp_path, "--overwrite")[0] == observer("agreement", "--out", mine, "--overwrite")[0] == 1
    assert mine.read_text() == "my own work" and not (tmp_path / "sessions.csv").exists()
