"""Know our own exports when they come back, or stand where a new one is to go."""

import re
import zipfile
from pathlib import Path
from typing import Any

from mi_observer.observer_core.formats.transcript import Table
from mi_observer.observer_core.schemes import SCHEMES

REPORT_TITLE = "Motivational Interviewing feedback"
COHORT_TITLE, COHORT_SHEETS = "MI cohort overview", ("Trainees", "Sessions")
FORM_TITLE = "MITI 4.2.1 coding form"
CAPTION_NOTE = "NOTE mi-observer "  # before each caption, with what the other exports say of its line
NOT_A_PERSONS = ("code", "model_code", *SCHEMES)  # columns of our table
_FIRST_HEADINGS = ["start", "end", "role", "text", "code"]
_ONLY_OURS = {"substantive", "unsure", "speaking_time", "model_code", "model_output", "coded_by"}
_HEAD = 2**16  # bytes
_PDF_TITLES = {"pdf": REPORT_TITLE, "cohort.pdf": COHORT_TITLE, "form.pdf": FORM_TITLE}
_SIGNS = {
    "result": rb'\s*\{\s*"format":\s*\d+,\s*"duration"',
    "utterances.csv": rb'(?:\xef\xbb\xbf)?"?start"?,"?end"?,"?role"?,"?text"?,"?code"?,"?substantive',
    "sessions.csv": rb'(?:\xef\xbb\xbf)?"?session"?,[^\n]*utterances_coded',
    "study.csv": rb"session,line,coder,|session,coder,coder_kind,|file,column,type,meaning,",
    "agreement.csv": rb"scheme,coders,kind,measure,",
    ".eaf": rb'<\?xml[^>]*>\s*<ANNOTATION_DOCUMENT [^>]*AUTHOR="MI Observer"',
    ".casaa": rb"SQLite format 3\0[\s\S]*MI_OBSERVER",
    "cohort.csv": rb'(?:\xef\xbb\xbf)?"?trainee"?,"?attention"?,"?why',
    "refusals.csv": rb'(?:\xef\xbb\xbf)?"file","kind","cause"',
    "captions": rb"WEBVTT\n(?:\nNOTE [^\n]*\n)*"
    rb"(?:\n1\n[^\n]*\n(?:<v (?:Therapist|Client|Other)>|\[not understood\])|\Z)",
    "page": rb"\s*<!doctype html>[\s\S]{0,400}<title>" + REPORT_TITLE.encode(),
}


def is_result(document: Any) -> bool:
    if not isinstance(document, dict) or "segments" in document:
        return False
    return isinstance(document.get("format"), int) or {"format", "models", "utterances"} <= document.keys()


def own_headings(table: Table) -> list[str]:
    return ["_".join(heading.casefold().split()) for heading in table.names]


def is_own_table(table: Table) -> bool:
    """Even with columns deleted: its codes are then still a model's."""
    headings = own_headings(table)
    marked = not _ONLY_OURS.isdisjoint(headings) or any(heading.startswith("p_") for heading in headings)
    is_ours = marked or "reviewed" in headings or table.names == _FIRST_HEADINGS
    return table.header is not None and {"role", "text"} <= set(headings) and is_ours


def is_earlier_output(path: Path, kind: str) -> bool:
    try:
        if kind.endswith(".xlsx"):
            with zipfile.ZipFile(path) as archive, archive.open("xl/workbook.xml") as sheets:
                names = re.findall(rb'<sheet name="([^"]*)"', sheets.read(_HEAD))
            if kind == "agreement.xlsx":
                return names[:1] == [b"Coefficients"] and names[-1] == b"Method"
            if kind == "cohort.xlsx":
                return names == [name.encode() for name in COHORT_SHEETS]
            return names == ([b"Sessions"] if kind == "sessions.xlsx" else [b"Utterances", b"Scores"])
        if kind == "form.docx":
            with zipfile.ZipFile(path) as archive, archive.open("docProps/core.xml") as about:
                return f">{FORM_TITLE}<".encode() in about.read(_HEAD)
        with path.open("rb") as file:
            head = file.read(_HEAD)
            if kind not in _PDF_TITLES:
                return re.match(_SIGNS[kind], head) is not None
            file.seek(max(path.stat().st_size - 16 * _HEAD, 0))
            return head.startswith(b"%PDF") and f"/Title ({_PDF_TITLES[kind]})".encode() in file.read()
    except (OSError, KeyError, zipfile.BadZipFile):
        return False
