"""Our own JSON and tables of utterances, written so that they read back unchanged."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import compress
from typing import Any

from mi_observer.observer_core.codes import CODES, ROLE_CODES, parse_code
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Unheard, Utterance, Word
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.not_understood import NOT_UNDERSTOOD, lines_and_gaps
from mi_observer.observer_core.formats.source import MOST_ROWS, MOST_WORDS, too_large
from mi_observer.observer_core.formats.transcript import Label, Row, Table, Transcript
from mi_observer.observer_core.result import FORMAT, seconds, to_document

Cell = str | float | bool | None
_FLAGS = ("substantive", "unsure", "reviewed")
_NUMBERS = ("start", "end", "speaking_time")
HEADINGS = ("start", "end", "role", "text", "code", *_FLAGS, "speaking_time", *(f"p_{code}" for code in CODES))
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_ALL_SCORED = "Lines that were left out of this export's scores count again. Mark them afresh if need be."
_LATEST = 1000 * 3600  # seconds


def saved_document(
    analysis: Analysis, document: dict[str, Any] | None = None, coding: Mapping[int, Label] | None = None
) -> dict[str, Any]:
    """The result's document, with what the scores need to come out the same when it is read back.

    `coding` is a person's codes, to stand beside the model's.
    """
    document = document or to_document(analysis)
    beside = any(line.id in (coding or ()) and not line.reviewed for line in analysis.utterances)
    for entry, line in zip(document["utterances"], analysis.utterances, strict=True):
        spoken = sum(span.end - span.start for span in line.words or (line,))
        entry |= {"reviewed": line.reviewed, "speaking_time": spoken / SAMPLE_RATE if analysis.timed else None}
        if coding and beside:
            entry["person_code"] = coding[line.id][0] if line.id in coding else None
    return document


def utterance_rows(analysis: Analysis) -> list[list[Cell]]:
    entries = saved_document(analysis)["utterances"]
    flat = (entry | {f"p_{code}": value for code, value in entry["probabilities"].items()} for entry in entries)
    rows = [_gap_entry(line) if isinstance(line, Unheard) else next(flat) for line in lines_and_gaps(analysis)]
    return [list(HEADINGS), *([row.get(heading) for heading in HEADINGS] for row in rows)]


def _gap_entry(gap: Unheard) -> dict[str, Cell]:
    return {"start": seconds(gap.start), "end": seconds(gap.end), "role": "other", "text": NOT_UNDERSTOOD}


def guarded(text: str) -> str:
    """CSV has no types, so an apostrophe is what keeps a spreadsheet from running words as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def json_transcript(text: str, name: str) -> Transcript:
    try:
        document = json.loads(text)
        if document["format"] > FORMAT:
            raise ObserverError(f"{name} was written by a newer MI Observer. Update the app to read it.")
        lines = _utterances(document["utterances"], document["duration"] is not None, name)
        duration = None if document["duration"] is None else _samples(document["duration"])
        models = {str(job): str(model) for job, model in document["models"].items()}
        analysis = Analysis(
            lines, duration, models, tuple(map(str, document["warnings"])), _gaps(document.get("not_understood", ()))
        )
        partly_scored = any("scored" in entry for entry in document["utterances"])
        transcript = _transcript(analysis.warned(_ALL_SCORED * partly_scored), name)
        codes = (str(entry.get("person_code") or "") for entry in document["utterances"])
        return replace(
            transcript, rows=tuple(replace(r, code=c or r.code) for r, c in zip(transcript.rows, codes, strict=True))
        )
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError) as error:
        raise ObserverError(f"{name} is not a whole result from MI Observer. Export it again.") from error


def own_table_transcript(table: Table, name: str, *, is_guarded: bool) -> Transcript | None:
    """None unless the table is our export, still whole. A code that was changed in it is a person's."""
    headings = [heading.casefold() for heading in table.names]
    if table.header is None or not {heading.casefold() for heading in HEADINGS} <= set(headings):
        return None
    rows = [dict(zip(headings, row, strict=False)) for row in table.cells[table.header + 1 :] if any(row)]
    try:
        entries = [_entry(row, is_guarded) for row in rows]
        timed = any(entry["start"] is not None for entry in entries)
        is_gap = [timed and entry["text"] == NOT_UNDERSTOOD and entry["speaking_time"] is None for entry in entries]
        lines = _utterances([entry for entry, gap in zip(entries, is_gap, strict=True) if not gap], timed, name)
        gaps = _gaps(compress(entries, is_gap))
    except (ValueError, LookupError, TypeError, ArithmeticError):
        return None
    models = {"speech": "none", "voices": "none", "coder": "read from an exported table", "device": "cpu"}
    analysis = Analysis(lines, max(_samples(entry["end"]) for entry in entries) if timed else None, models, (), gaps)
    return _transcript(analysis.warned(_ALL_SCORED * ("scored" in headings)), name)


def _entry(row: Mapping[str, str], is_guarded: bool) -> dict[str, Any]:
    def number(heading: str) -> float | None:
        return float(cell.replace(",", ".")) if (cell := row.get(heading, "").strip()) else None

    text, label = row.get("text", ""), row.get("code", "").strip()
    chances = {code: chance for code in CODES if (chance := number(f"p_{code.lower()}")) is not None}
    entry: dict[str, Any] = {
        "role": row["role"].strip().lower(),
        "text": text[1:] if is_guarded and text[:1] == "'" and _FORMULA.match(text) else text,
        "probabilities": chances,
        **{heading: number(heading) for heading in _NUMBERS},
        **{flag: {"true": True, "false": False}.get(row.get(flag, "").strip().lower()) for flag in _FLAGS},
    }
    entry["code"], substantive = parse_code(label) or (label or None, None)
    if substantive is not None or chances.get(entry["code"], -1) < max(chances.values(), default=-1):
        entry |= {"reviewed": True, "unsure": False} if label else {}
    return entry if substantive is None else entry | {"substantive": substantive}


def _utterances(entries: list[dict[str, Any]], timed: bool, name: str) -> tuple[Utterance, ...]:
    if len(entries) > MOST_ROWS or sum(len(entry["text"].split()) for entry in entries) > MOST_WORDS:
        raise too_large(name, f"{MOST_ROWS:,} rows or {MOST_WORDS:,} words")
    lines, offset = [], 0
    for number, entry in enumerate(entries):
        role, code, text = entry["role"], entry["code"], entry["text"].encode().decode()  # refuses half a character
        chances = {known: float(chance) for known, chance in entry["probabilities"].items()}
        if not {*chances, code} <= {*ROLE_CODES[role], None} or not all(0 <= each <= 1 for each in chances.values()):
            raise ValueError("not a coding of this role")
        start, end = (_samples(entry["start"]), _samples(entry["end"])) if timed else (offset, offset + len(text))
        line = Utterance(number, role.title(), role, text, start, max(end, start), (), code, chances)
        spoken = entry.get("speaking_time")
        substantive = None if code != "MIA" or entry["substantive"] is None else bool(entry["substantive"])
        words = _words(line, _samples(spoken) if timed and spoken is not None else None)
        flags = {flag: bool(entry.get(flag)) for flag in ("unsure", "reviewed")}
        lines.append(
            replace(line, words=words, substantive=substantive, unsure=flags["unsure"], reviewed=flags["reviewed"])
        )
        offset += len(text) + 1
    return tuple(lines)


def _gaps(entries: Iterable[Mapping[str, Any]]) -> tuple[Unheard, ...]:
    spans = sorted((_samples(entry["start"]), _samples(entry["end"])) for entry in entries)
    return tuple(Unheard(start, max(start, end)) for start, end in spans)


def _words(line: Utterance, spoken: int | None) -> tuple[Word, ...]:
    """Spread along the line. Where its speaking time is known, the words' lengths add up to just that."""
    found = list(re.finditer(r"\S+", line.text))
    scale = (line.end - line.start) / max(len(line.text), 1)
    letters, passed, words = sum(len(word[0]) for word in found), 0, []
    for word in found:
        start, size = line.start + round(word.start() * scale), len(word[0])
        length = (
            round(size * scale) if spoken is None else spoken * (passed + size) // letters - spoken * passed // letters
        )
        words.append(Word(word[0], line.speaker, start, start + length))
        passed += size
    return tuple(words)


def _samples(seconds: float) -> int:
    if not 0 <= seconds <= _LATEST:
        raise ValueError("not a time")
    return round(seconds * SAMPLE_RATE)


def _transcript(analysis: Analysis, name: str) -> Transcript:
    rows = [Row(u.id + 1, u.speaker, u.text, u.start, u.end, (u.code or "") * u.reviewed) for u in analysis.utterances]
    untimed = (replace(row, start=None, end=None) for row in rows)
    return Transcript(name, tuple(rows if analysis.timed else untimed), saved=analysis)
