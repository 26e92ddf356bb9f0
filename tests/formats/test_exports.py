import csv
import datetime
import json
from dataclasses import replace

import av
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader
from python_calamine import CalamineWorkbook

from mi_observer.observer_core.api import Details, Note, Observer, ObserverError, export, export_research
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Unheard
from mi_observer.observer_core.formats.errors import AlreadyExists
from mi_observer.observer_core.formats.export import FORMATS
from mi_observer.observer_core.formats.preparing import prepare
from mi_observer.observer_core.formats.reading import read_transcript
from mi_observer.observer_core.result import to_document
from mi_observer.observer_core.writing import WouldDestroy

RISKY = ["=SUM(A1)", "<script>alert(1)</script> & {nb} **so** --> {{ 7 }}", "'=quoted", "-5 for Zoë, @home"]
DETAILS = Details(
    "s1",
    "C-017",
    "Zoë Łęcka",
    datetime.date(2026, 3, 3),
    target_behaviour="Smoking",
    globals={"partnership": 4, "empathy": 5, "cultivating": 2, "softening": 3},
    strengths="Warm <b>opening</b>",
    goal="Reflect first",
    comments=[Note(9 * SAMPLE_RATE, "<img src=x> nice", "Sam")],
)


@pytest.fixture
def analysis(talk, write, fake_coder):
    rows = [*talk, *(("client", text) for text in RISKY)]
    table = "".join(f'{8 * n},{8 * n + 6.5},{role},"{text}"\n' for n, (role, text) in enumerate(rows))
    coded = Observer().analyse(write("in.csv", "start,end,speaker,text\n" + table), keep_rows=True)
    corrected = replace(coded.utterances[0], code="MIA", substantive=True, reviewed=True)
    return replace(coded, utterances=(corrected, *coded.utterances[1:]), target="smoking")


@pytest.fixture
def exported(analysis, tmp_path):
    def exported(kind, details=DETAILS):
        export(tmp_path / f"out{kind}", analysis, details)
        return tmp_path / f"out{kind}"

    return exported


def texts(analysis):
    return [line.text for line in analysis.utterances]


@pytest.mark.parametrize("kind", [".json", ".csv", ".xlsx"])
def test_our_own_exports_import_again_unchanged(kind, analysis, exported):
    again = Observer().analyse(exported(kind))
    before, after = to_document(analysis), to_document(again)
    assert (after["utterances"], after["summary"]) == (before["utterances"], before["summary"])
    assert [line.reviewed for line in again.utterances] == [line.reviewed for line in analysis.utterances]
    assert kind != ".json" or after == before


GAPS = (Unheard(7 * SAMPLE_RATE, 8 * SAMPLE_RATE), Unheard(80 * SAMPLE_RATE, 144 * SAMPLE_RATE))


@pytest.mark.parametrize("kind", [".json", ".csv", ".xlsx"])
def test_speech_that_was_not_understood_comes_back(kind, analysis, tmp_path):
    export(tmp_path / f"a{kind}", replace(analysis, not_understood=GAPS), Details(left_out=[(0, 1)]))
    again = Observer().analyse(tmp_path / f"a{kind}")
    assert (again.not_understood, texts(again)) == (GAPS, texts(analysis))


@pytest.mark.parametrize("kind", [".html", ".pdf", ".vtt"])
def test_speech_that_was_not_understood_is_added_up_and_shown_in_its_place(kind, analysis, tmp_path):
    export(path := tmp_path / f"a{kind}", replace(analysis, not_understood=GAPS))
    pages = [page.extract_text() for page in PdfReader(path).pages] if kind == ".pdf" else [path.read_text("utf-8")]
    text = " ".join(" ".join(pages).split())
    assert "not understood, and is in no score: 1 minute 5 seconds, in 2 places." in text
    gap = "00:00:08.000 [not understood]" if kind == ".vtt" else "Not understood: 1 second of speech, until 0:08."
    assert text.rindex("What brings you here?") < text.index(gap) < text.rindex("My wife says")


def test_a_code_changed_in_our_table_is_a_persons(exported):
    path = exported(".csv")
    path.write_bytes(path.read_bytes().replace(b'"REC"', b'"SR"', 1))
    line = Observer().analyse(path).utterances[2]
    assert (line.code, line.reviewed) == ("RES", True)


def test_csv_holds_no_formula(analysis, exported):
    table = pd.read_csv(exported(".csv"))
    assert list(table.text[-4:]) == ["'=SUM(A1)", RISKY[1], "''=quoted", "'-5 for Zoë, @home"]
    assert list(table.code) == [line.code for line in analysis.utterances]
    assert table.end[1] == 14.5


def test_xlsx_holds_words_as_text_and_times_as_numbers(analysis, exported):
    rows = CalamineWorkbook.from_path(exported(".xlsx")).get_sheet_by_index(0).to_python()
    assert [row[rows[0].index("text")] for row in rows[1:]] == texts(analysis)
    assert rows[2][:2] == [8, 14.5]


def test_ffmpeg_reads_the_captions(analysis, exported):
    path = exported(".vtt")
    with av.open(path) as container:
        cues = [(float(p.pts * p.time_base), p.decode()[0].dialogue.decode()) for p in container.demux() if p.size]
    assert [start for start, _ in cues] == [8 * number for number in range(10)]
    assert cues[6][1] == RISKY[0]
    assert cues[7][1].startswith("<script>alert(1)</script> & ")
    assert texts(Observer().analyse(path, keep_rows=True)) == texts(analysis)


def test_the_page_is_self_contained_and_words_stay_text(analysis, exported):
    page = BeautifulSoup(exported(".html").read_bytes(), "lxml")
    assert not page.select("script, img, link, [src], a:not([href^='#'])")
    assert [cell.text for cell in page.select("tr[id] .said")] == texts(analysis)
    assert "<img src=x> nice" in page.select_one("#line-2").text
    assert "Warm <b>opening</b>" in page.section.text


def test_the_pdfs_first_page_has_the_feedback_and_the_rest_the_words(exported):
    first, *rest = (" ".join(page.extract_text().split()) for page in PdfReader(exported(".pdf")).pages)
    for wanted in ("Zoë Łęcka", "reviewed 1 of 10", "Warm <b>opening</b>", "Your next step", "Reflect first"):
        assert wanted in first
    rest = [first.partition("Scores, in MISC")[2], *rest]
    for wanted in (*RISKY, "good 2.0", "4.5", "Timeline", "A complex reflection", "Comment by Sam"):
        assert wanted in " ".join(rest)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_silent_session_can_be_exported(kind, analysis, tmp_path):
    export(tmp_path / f"a{kind}", replace(analysis, utterances=(), duration=0), DETAILS)
    assert (tmp_path / f"a{kind}").stat().st_size


def test_a_stretch_left_out_leaves_the_scores_but_not_the_transcript(exported):
    details = Details(left_out=[(15 * SAMPLE_RATE, 23 * SAMPLE_RATE)])
    document = json.loads(exported(".json", details).read_bytes())
    assert document["summary"]["counts"]["REC"] == 0
    assert [entry["code"] for entry in document["utterances"] if not entry["scored"]] == ["REC"]
    assert "no reflections, 1 question" in exported(".html", details).read_text(encoding="utf-8")


def test_research_rows_hold_no_words_names_or_dates_unless_asked(analysis, tmp_path):
    export_research(tmp_path / "a.csv", [(analysis, DETAILS), (analysis, Details())])
    text = (tmp_path / "a.csv").read_text(encoding="utf-8-sig")
    assert not any(secret in text for secret in ("Zoë", "C-017", "2026", "Smoking", "wife", "Reflect first"))
    first, second = csv.DictReader(text.splitlines())
    assert (first["session"], first["relational_global"], first["REC_by_utterance"]) == ("s1", "4.5", "1")
    low, value, high = (float(first[f"reflection_to_question_by_utterance{end}"]) for end in ("_low", "", "_high"))
    assert low <= value <= high and low < high
    assert (second["session"], second["relational_global"]) == ("2", "")
    export_research(tmp_path / "a.xlsx", [(analysis, DETAILS)], identified=True)
    assert {"Zoë Łęcka", "2026-03-03"} < set(
        CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(0).to_python()[1]
    )


def test_nothing_is_overwritten_unasked_or_by_a_failure(analysis, exported):
    path = exported(".vtt")
    before = path.read_bytes()
    with pytest.raises(AlreadyExists):
        export(path, analysis)
    with pytest.raises(ObserverError, match="need times"):
        export(path, replace(analysis, duration=None), overwrite=True)
    assert path.read_bytes() == before


@pytest.mark.parametrize("kind", FORMATS)
def test_only_an_earlier_output_of_the_same_kind_is_ever_replaced(kind, analysis, exported, write):
    path = exported(kind)
    before = path.read_bytes()
    export(path, replace(analysis, utterances=analysis.utterances[:1]), overwrite=True)
    assert path.read_bytes() != before
    others = [
        b'{"format": 1, "id": "keys"}',
        b"speaker,text\nT,Hi",
        b"WEBVTT\n\n1\n0:01.0 --> 0:02.0\nAnn: Hi",
        b"%PDF-1",
    ]
    for content in others:
        with pytest.raises(WouldDestroy):
            export(write(path.name, content), analysis, overwrite=True)
        assert path.read_bytes() == content


@pytest.mark.parametrize("kind", [".csv", ".xlsx"])
def test_research_rows_replace_only_research_rows(kind, analysis, exported, tmp_path):
    for _ in range(2):
        export_research(tmp_path / f"rows{kind}", [(analysis, DETAILS)], overwrite=True)
    with pytest.raises(WouldDestroy):
        export_research(exported(kind), [(analysis, DETAILS)], overwrite=True)


@pytest.mark.parametrize("kind", [".html", ".pdf"])
def test_a_report_is_not_taken_for_a_transcript(kind, exported):
    with pytest.raises(ObserverError, match="is a feedback report"):
        Observer().analyse(exported(kind))


@pytest.mark.parametrize("kind", [".json", ".csv", ".xlsx", ".vtt"])
def test_authors_stretches_left_out_and_every_score_come_back(kind, analysis, tmp_path):
    said = {"by_scheme": {"miti": {"CR": 0.75, "Q": 0.25}}, "follows": 0.5, "impressions": {"empathy": (3.5, 0.5)}}
    lines = [replace(line, **said) if line.role == "therapist" else line for line in analysis.utterances]
    lines[0] = replace(lines[0], coded_by="=Zoë")
    lines[1] = replace(lines[1], text=lines[1].text.replace("wife", "w\x1bfe"))
    details = Details(left_out=[(15 * SAMPLE_RATE, 23 * SAMPLE_RATE)])
    for name in (f"first{kind}", "direct.json"):
        export(tmp_path / name, replace(analysis, utterances=tuple(lines), not_understood=GAPS), details)
    export(tmp_path / "again.json", Observer().analyse(tmp_path / f"first{kind}"))
    direct, again = (json.loads((tmp_path / name).read_bytes()) for name in ("direct.json", "again.json"))
    assert direct["summary"]["counts"]["REC"] == 0 and direct["utterances"][0]["coded_by"] == "=Zoë"
    for part in ("utterances", "summary", "not_understood"):
        assert again[part] == direct[part]


def test_captions_that_were_edited_are_coded_afresh(exported):
    path = exported(".vtt")
    path.write_bytes(path.read_bytes().replace(b"making too much of it.", b"making too much of it?"))
    lines = Observer().analyse(path).utterances
    assert [line.code for line in lines if line.text.endswith("of it?")] == ["QUO"]
    assert not any("mi-observer" in line.text or line.reviewed for line in lines)


@pytest.mark.parametrize(
    ("deleted", "expected"),
    [
        ("p_.*", {0: "MIA", 2: "RES"}),
        ("p_REC", {0: "MIA", 2: "RES"}),
        ("model_code", {0: "MIA", 2: "RES"}),
        ("p_.*|model_code", {0: "MIA"}),
        ("p_.*|model_code|reviewed|unsure|substantive|speaking_time|coded_by", {}),
        ("nothing", {0: "MIA", 2: "RES"}),
    ],
)
def test_a_models_code_never_comes_back_as_a_persons(deleted, expected, exported):
    path = exported(".csv")
    table = pd.read_csv(path)
    table.loc[2, "code"], table.loc[4, "code"] = "RES", "QOU"
    table.drop(columns=table.filter(regex=f"^(?:{deleted})$").columns).to_csv(path, index=False)
    dialogue = prepare(read_transcript(path))
    assert {number: code for number, (code, _) in dialogue.codings.get("", {}).items()} == expected
    assert any("row 6" in warning for warning in dialogue.warnings)
    assert Observer().analyse(path).utterances[4].code == "QUO"


def test_a_column_added_to_our_table_is_that_persons(exported):
    path = exported(".csv")
    pd.read_csv(path).assign(Supervisor=["OQ", "N", "SR", *[""] * 7]).to_csv(path, index=False)
    codings = prepare(read_transcript(path)).codings
    assert codings == {"Supervisor": {0: ("QUO", None), 1: ("FN", None), 2: ("RES", None)}, "": {0: ("MIA", True)}}


def test_the_report_shows_the_analysis_in_its_scheme(analysis, tmp_path):
    lines = tuple(replace(line, by_scheme={"miti": {"Q": 0.5, "CR": 0.5}}) for line in analysis.utterances)
    export(tmp_path / "a.html", replace(analysis, utterances=lines, scheme="miti"))
    page = BeautifulSoup((tmp_path / "a.html").read_bytes(), "lxml")
    assert [page.select_one(f"#line-{number} .code span").text for number in (5, 6)] == ["Question", "Change talk"]
    assert "Total MI-adherent" in page.select_one("#figures").text
