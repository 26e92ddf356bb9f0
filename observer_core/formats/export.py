"""Write a session to a file, in the format that its extension names. Nothing here is encrypted."""

import csv
import html
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from io import BytesIO, StringIO
from pathlib import Path

from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Unheard, Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.details import Details
from mi_observer.observer_core.formats.errors import AlreadyExists
from mi_observer.observer_core.formats.not_understood import NOT_UNDERSTOOD, how_much_not_understood, lines_and_gaps
from mi_observer.observer_core.formats.own import CAPTION_NOTE, is_earlier_output
from mi_observer.observer_core.formats.research import research_rows
from mi_observer.observer_core.formats.saved import (
    Cell,
    caption_notes,
    guarded,
    json_bytes,
    saved_document,
    utterance_rows,
)
from mi_observer.observer_core.writing import CannotWrite, check_output, write

NOT_ENCRYPTED = "An exported file is not encrypted: anyone who can open it can read it. Keep it as you would a record."
FORMATS = {
    ".pdf": "Feedback report, PDF",
    ".html": "Feedback report, web page",
    ".xlsx": "Utterances, Excel",
    ".csv": "Utterances, CSV",
    ".json": "The whole result, JSON",
    ".vtt": "Captions, WebVTT",
}
RESEARCH_FORMATS = {".csv": "One row for each session, CSV", ".xlsx": "One row for each session, Excel"}
_LONGEST_CELL = 32_767  # Excel's limit


def export(path: Path, analysis: Analysis, details: Details | None = None, *, overwrite: bool = False) -> None:
    """Pass the analysis with people's corrections applied. The caller shows `NOT_ENCRYPTED`."""
    writers: dict[str, tuple[str, Callable[[Analysis, Details], bytes]]] = {
        ".pdf": ("pdf", _pdf),
        ".html": ("page", _html),
        ".xlsx": ("utterances.xlsx", _xlsx),
        ".csv": ("utterances.csv", lambda analysis, _: csv_bytes(utterance_rows(analysis))),
        ".json": ("result", lambda analysis, _: json_bytes(saved_document(analysis))),
        ".vtt": ("captions", lambda analysis, _: _vtt(analysis)),
    }
    kind, writer = writers[_suffix(path, FORMATS)]
    check_target(path, kind, overwrite=overwrite)
    details = details or Details()
    lines = tuple(replace(line, scored=details.counts(line)) for line in analysis.utterances)
    write(path, writer(replace(analysis, utterances=lines), details))


def export_research(
    path: Path, sessions: Iterable[tuple[Analysis, Details]], *, identified: bool = False, overwrite: bool = False
) -> None:
    """One row for each session. It holds no words, and names and dates only if `identified`."""
    suffix = _suffix(path, RESEARCH_FORMATS)
    check_target(path, f"sessions{suffix}", overwrite=overwrite)
    rows = research_rows(sessions, identified=identified)
    write(path, csv_bytes(rows) if suffix == ".csv" else workbook({"Sessions": rows}))


def check_target(path: Path, kind: str, *, overwrite: bool = True) -> None:
    """Call it before the work, so that a slip in the name costs nothing. `kind` is as in `own.is_earlier_output`."""
    if path.is_dir() or not path.parent.is_dir():
        raise CannotWrite(f"Cannot write {path}. Name a file in a folder that exists.")
    check_output(path, lambda earlier: is_earlier_output(earlier, kind))
    if path.exists() and not overwrite:
        raise AlreadyExists(path)


def _suffix(path: Path, formats: Iterable[str]) -> str:
    if path.suffix.lower() not in formats:
        raise ObserverError(f"Cannot tell the format of {path.name}. End its name in one of {', '.join(formats)}.")
    return path.suffix.lower()


def _pdf(analysis: Analysis, details: Details) -> bytes:
    from mi_observer.observer_core.formats.report.pdf import report_pdf

    return report_pdf(analysis, details)


def _html(analysis: Analysis, details: Details) -> bytes:
    from mi_observer.observer_core.formats.report.page import report_html

    return report_html(analysis, details).encode()


def csv_bytes(rows: Sequence[Sequence[Cell]]) -> bytes:
    text = StringIO()
    # Text is always quoted, so that a reader that skips spaces after a comma leaves it alone.
    cells = ([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(cells)
    return text.getvalue().encode("utf-8-sig", "replace")  # without the mark, Excel garbles accents


def _xlsx(analysis: Analysis, details: Details) -> bytes:
    scores = list(zip(*research_rows([(analysis, details)], identified=False), strict=True))
    return workbook({"Utterances": utterance_rows(analysis), "Scores": [("measure", "value"), *scores]})


def workbook(sheets: dict[str, Sequence[Sequence[Cell]]]) -> bytes:
    import xlsxwriter

    content = BytesIO()
    # In memory, or the words would pass through temporary files.
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        bold, wrapped = book.add_format({"bold": True}), book.add_format({"text_wrap": True})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for place, heading in enumerate(rows[0]):
                width = {"text": 80, "measure": 42}.get(str(heading), max(len(str(heading)) + 2, 10))
                sheet.set_column(place, place, width, wrapped if heading == "text" else None)
            for number, row in enumerate(rows):
                for place, cell in enumerate(row):
                    if isinstance(cell, str) and len(cell) > _LONGEST_CELL:
                        raise ObserverError("A line is too long for a cell in Excel. Export as CSV instead.")
                    write = sheet.write_string if isinstance(cell, str) else sheet.write  # never as a formula
                    write(number, place, cell, None if number else bold)
    return content.getvalue()


def _vtt(analysis: Analysis) -> bytes:
    if not analysis.timed:
        raise ObserverError("Captions need times, and this transcript has none. Export it as CSV instead.")
    notes, parts = iter(caption_notes(analysis)), ["WEBVTT\n"]
    parts += [f"NOTE {how_much_not_understood(analysis)}\n"] * bool(analysis.not_understood)
    cues = [
        (line, "" if isinstance(line, Unheard) else f"{CAPTION_NOTE}{next(notes)}\n\n")
        for line in lines_and_gaps(analysis)
    ]
    for number, (line, note) in enumerate(sorted(cues, key=lambda cue: cue[0].start), 1):
        end = max(line.end, line.start + SAMPLE_RATE // 1000)
        parts.append(f"{note}{number}\n{_stamp(line.start)} --> {_stamp(end)}\n{_cue_text(line)}\n")
    return "\n".join(parts).encode()


def _cue_text(line: Utterance | Unheard) -> str:
    if isinstance(line, Unheard):
        return NOT_UNDERSTOOD
    return f"<v {line.role.title()}>{html.escape(' '.join(line.text.split()), quote=False)}</v>"


def _stamp(samples: int) -> str:
    seconds, thousandths = divmod(round(samples * 1000 / SAMPLE_RATE), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{thousandths:03}"
