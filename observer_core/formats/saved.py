"""Our own JSON and tables of utterances, with all that `restoring` needs to read them back unchanged."""

import json
import re
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from typing import Annotated, Any

import msgspec

from mi_observer.observer_core.codes import CODES
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Unheard, Utterance
from mi_observer.observer_core.formats.not_understood import NOT_UNDERSTOOD, lines_and_gaps
from mi_observer.observer_core.formats.transcript import Codings, ImportedCoding
from mi_observer.observer_core.formats.typed_codes import written_code
from mi_observer.observer_core.result import seconds, to_document
from mi_observer.observer_core.schemes import MITI, REFINEMENTS

Cell = str | float | bool | None
FLAGS = ("substantive", "unsure", "reviewed")
HEADINGS = (
    *("start", "end", "role", "text", "code", *FLAGS, "speaking_time"),
    *(f"p_{code}" for code in CODES),
    *("model_code", "coded_by"),
)
_IF_ANY = ("scored", *(each.name + end for each in REFINEMENTS for end in ("", "_reviewed")), "follows", "model_output")
FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")


class ModelOutput(msgspec.Struct, omit_defaults=True):
    """What the coder said of a line beyond its probabilities, from which other schemes' scores are derived."""

    by_scheme: Mapping[str, Mapping[str, Annotated[float, msgspec.Meta(ge=0, le=1)]]] = {}
    follows: float | None = None
    impressions: Mapping[str, tuple[float, float]] = {}


def saved_document(
    analysis: Analysis,
    document: dict[str, Any] | None = None,
    codings: Codings | None = None,
    miti: Mapping[str, ImportedCoding] | None = None,
) -> dict[str, Any]:
    """The result's document, with what the scores need to come out the same when it is read back.

    `codings` and `miti` are people's codes, to stand beside the model's.
    """
    document = document or to_document(analysis)
    lines = analysis.utterances
    beside = {
        coder: coding
        for coder, coding in (codings or {}).items()
        if any(line.id in coding and not (line.reviewed and line.coded_by == coder) for line in lines)
    }
    partly_scored = not all(line.scored for line in lines)
    for entry, line in zip(document["utterances"], lines, strict=True):
        spoken = sum(span.end - span.start for span in line.words or (line,))
        entry |= {"reviewed": line.reviewed, "speaking_time": spoken / SAMPLE_RATE if analysis.timed else None}
        if output := msgspec.to_builtins(ModelOutput(line.by_scheme, line.follows, line.impressions)):
            entry["model_output"] = output
        entry |= {"coded_by": line.coded_by} if line.coded_by else {}
        entry |= {f"{each.name}_reviewed": True for each in REFINEMENTS if each.is_persons(line)}
        keys = {coder: each.codes[line.id] for coder, each in (miti or {}).items() if line.id in each.codes}
        if keys and keys != {line.coded_by: line.chosen.get(MITI.name)}:
            entry["person_miti"] = {coder: written_code(key) for coder, key in keys.items()}
        entry |= {"scored": line.scored} if partly_scored else {}
        codes = {coder: coding[line.id][0] for coder, coding in beside.items() if line.id in coding}
        entry |= {"person_code": codes.get(next(iter(beside)))} if beside else {}
        entry |= {"person_codes": codes} if any(beside) else {}
    return document | ({"set_aside": asdict(analysis.set_aside)} if analysis.set_aside.words else {})


def json_bytes(document: Mapping[str, Any]) -> bytes:
    return (json.dumps(document, indent=1, ensure_ascii=False) + "\n").encode(errors="replace")


def utterance_rows(analysis: Analysis) -> list[list[Cell]]:
    entries = saved_document(analysis)["utterances"]
    flat = map(_flat, entries, analysis.utterances)
    rows = [_gap_entry(line) if isinstance(line, Unheard) else next(flat) for line in lines_and_gaps(analysis)]
    headings = [*HEADINGS, *(key for key in _IF_ANY if any(entry.get(key) is not None for entry in entries))]
    return [list(headings), *([row.get(heading) for heading in headings] for row in rows)]


def caption_notes(analysis: Analysis) -> list[str]:
    """For each utterance. The words are in its caption, and the checksum tells whether anyone has changed them."""
    entries = saved_document(analysis)["utterances"]
    notes = (entry | {"text": checksum(entry["text"])} for entry in entries)
    return [json.dumps(note, separators=(",", ":")).replace(">", "\\u003e") for note in notes]


def checksum(text: str) -> int:
    return zlib.crc32(" ".join(text.split()).encode(errors="replace"))


def guarded(text: str) -> str:
    """CSV has no types, so an apostrophe is what keeps a spreadsheet from running words as a formula."""
    return f"'{text}" if FORMULA.match(text) else text


def _flat(entry: dict[str, Any], line: Utterance) -> dict[str, Any]:
    likeliest = max(line.probabilities, key=line.probabilities.__getitem__, default=None)
    chances = {f"p_{code}": value for code, value in entry["probabilities"].items()}
    output = {"model_output": json.dumps(entry["model_output"])} if "model_output" in entry else {}
    return entry | chances | output | {"model_code": likeliest if line.reviewed else line.code}


def _gap_entry(gap: Unheard) -> dict[str, Cell]:
    return {"start": seconds(gap.start), "end": seconds(gap.end), "role": "other", "text": NOT_UNDERSTOOD}
