"""Read our own exports back, with their codes, authors and stretches left out. A model's code stays a model's."""

import html
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

import msgspec

from mi_observer.observer_core.codes import CODES, ROLE_CODES, Role
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Account, Analysis, Turn, Unheard, Utterance, Word
from mi_observer.observer_core.formats.errors import NotATranscript
from mi_observer.observer_core.formats.names import name_key
from mi_observer.observer_core.formats.not_understood import NOT_UNDERSTOOD
from mi_observer.observer_core.formats.own import CAPTION_NOTE, is_own_table, own_headings
from mi_observer.observer_core.formats.saved import FLAGS, FORMULA, ModelOutput, checksum
from mi_observer.observer_core.formats.source import check_lines, check_words
from mi_observer.observer_core.formats.tables import persons_codes
from mi_observer.observer_core.formats.times import parse_span
from mi_observer.observer_core.formats.transcript import ImportedCoding, Table, Transcript, some_numbers
from mi_observer.observer_core.formats.typed_codes import read_code, read_miti
from mi_observer.observer_core.result import FORMAT
from mi_observer.observer_core.schemes import MITI, REFINEMENTS, scheme_for
from mi_observer.observer_core.schemes.misc import ADHERENT, NEUTRAL
from mi_observer.observer_core.schemes.scheme import NO_CODE

_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError, msgspec.MsgspecError)
_CUE = re.compile(rf"^(?:{CAPTION_NOTE}(.*)\n\n)?\d+\n(.* --> .*)\n(?:<v (\w+)>(.*)</v>|(.*))\n*", re.MULTILINE)
_LATEST = 1000 * 3600  # seconds
_EDITED = "These are our own captions, edited, so the model coded them again. Edited lines lose people's codes."
_CODED_AGAIN = (
    "This is one of our own tables, with columns or codes missing, so the model coded it again. Only a code that is "
    "marked as reviewed, or differs from the model's, counts as a person's. Head your own column with your name."
)
_REVIEWED_IN = {scheme: f"{scheme.name}_reviewed" for scheme in REFINEMENTS}


def json_transcript(document: Any, name: str) -> Transcript:
    try:
        if document["format"] > FORMAT:
            raise NotATranscript(f"{name} was written by a newer MI Observer. Update the app to read it.")
        entries = document["utterances"]
        lines = _utterances(entries, document["duration"] is not None, name)
        duration = None if document["duration"] is None else _samples(document["duration"])
        models = {str(job): str(model) for job, model in document["models"].items()}
        gaps = _gaps(document.get("not_understood", ()))
        analysis = Analysis(lines, duration, models, tuple(map(str, document["warnings"])), gaps)
        if target := document.get("target"):
            analysis = replace(analysis, target=str(target["text"]), target_proposed=bool(target["proposed"]))
        analysis = replace(analysis, scheme=scheme_for(str(document.get("scheme")), lines).name)
        codes: dict[str, dict[int, str]] = {}
        keys: dict[str, dict[int, str]] = {}
        for number, entry in enumerate(entries, 1):
            for coder, code in entry.get("person_miti", {}).items():
                keys.setdefault(coder, {})[number] = str(code)
            for coder, code in entry.get("person_codes", {"": entry.get("person_code")}).items():
                if code:
                    codes.setdefault(coder, {})[number] = str(code)
        set_aside = msgspec.convert(document.get("set_aside", {}), Account, strict=False)
        miti = {coder: ImportedCoding(typed, is_explicit=True) for coder, typed in keys.items()}
        transcript = _transcript(analysis, name, range(1, len(lines) + 1))
        return replace(transcript, codes=codes, miti=miti, set_aside=set_aside)
    except _MALFORMED as error:
        raise NotATranscript(f"{name} is not a whole result from MI Observer. Export it again.") from error


def captions_transcript(text: str, name: str) -> Transcript | None:
    """None unless they are our captions. Once edited, the model's codes no longer hold, but people's work does."""
    if CAPTION_NOTE not in text[:1000]:
        return None
    text, entries, gaps, edited = "\n".join(line.rstrip() for line in text.split("\n")), [], [], False
    try:
        if re.sub(r"(?m)^(?:WEBVTT|NOTE Speech .*)$", "", _CUE.sub("", text)).strip():
            raise ValueError("not laid out as we write them")
        for note, timing, role, said, other in _CUE.findall(text):
            start, end = (time / SAMPLE_RATE for time in parse_span(timing))  # type: ignore[operator]
            if other == NOT_UNDERSTOOD:
                gaps.append({"start": start, "end": end})
                continue
            entry, said = json.loads(note), html.unescape(said)
            if (entry["text"], entry["role"]) != (checksum(said), role.lower()):
                kept = {key: entry.get(key) for key in ("start", "end", "scored")}
                entry, edited = kept | {"role": role.lower(), "code": None, "probabilities": {}}, True
            moved = {"start": start, "end": end, "speaking_time": None} if abs(entry["start"] - start) > 0.01 else {}
            entries.append(entry | moved | {"text": said})
        analysis = _analysis(entries, gaps, name, "read from exported captions")
    except _MALFORMED as error:
        if re.search(r'"scored":false|reviewed":true', text):
            raise _work_would_be_lost(name, "its captions are no longer as we wrote them", "its NOTE lines") from error
        return None
    transcript = _transcript(analysis.warned(_EDITED * edited), name, range(1, len(entries) + 1))
    return replace(transcript, is_coded=not edited)


def _work_would_be_lost(name: str, cause: str, parts: str) -> NotATranscript:
    return NotATranscript(
        f"{name} is an export that holds people's codes or stretches left out, but {cause}. "
        f"Put that right, or delete {parts} to have only its words read."
    )


def own_table_transcript(table: Table, name: str, *, is_guarded: bool) -> Transcript | None:
    """None unless the table is our export. A code that was changed in it is a person's."""
    if table.header is None or not is_own_table(table):
        return None
    headings, read = own_headings(table), dict[int, dict[str, Any]]()
    body = enumerate(table.body, table.header + 2)
    rows = {number: dict(zip(headings, row, strict=False)) for number, row in body if "".join(row).strip()}
    try:
        for number, row in rows.items():
            read[number] = _entry(row, is_guarded)
        gaps = {n: each for n, each in read.items() if each["text"] == NOT_UNDERSTOOD and each["speaking_time"] is None}
        entries = {number: entry for number, entry in read.items() if number not in gaps}
        analysis = _analysis(list(entries.values()), gaps.values(), name, "read from an exported table")
    except _MALFORMED as error:
        marks = {(heading, text.strip().lower()) for row in rows.values() for heading, text in row.items()}
        if "substantive" in headings and not marks.isdisjoint([("scored", "false"), ("reviewed", "true")]):
            unread = (n for n in rows if n not in read or (read[n]["start"] is None) != (read[n]["end"] is None))
            where = next((f"row {number}" for number in unread), "a row")
            cause = f"{where} has a role, a time or a number that cannot be read"
            raise _work_would_be_lost(name, cause, "the columns after its text") from error
        return None
    codes, miti, doubts = persons_codes(table, list(entries))
    if mistyped := [number for number, entry in entries.items() if entry["mistyped"]]:
        doubts.append(f"Left out the code in row {some_numbers(mistyped)}: it is not one of that speaker's MI codes.")
    transcript = replace(_transcript(analysis.warned(*doubts), name, list(entries)), codes=codes, miti=miti, unit="row")
    if "substantive" in headings and all(line.code or line.role == "other" for line in analysis.utterances):
        return transcript
    return replace(transcript, saved=analysis.warned(*doubts, _CODED_AGAIN), is_coded=False)


def _entry(row: Mapping[str, str], is_guarded: bool) -> dict[str, Any]:
    def number(heading: str) -> float | None:
        return float(cell.replace(",", ".")) if (cell := row.get(heading, "").strip()) else None

    def flag(heading: str) -> bool | None:
        return {"true": True, "1": True, "false": False, "0": False}.get(row.get(heading, "").strip().lower())

    def words(heading: str) -> str:
        text = row.get(heading, "")
        return text[1:] if is_guarded and text[:1] == "'" and FORMULA.match(text) else text

    role, typed = cast(Role, name_key(row["role"])), row.get("code", "").strip()
    chances = {code: chance for code in CODES if (chance := number(f"p_{code.lower()}")) is not None}
    chances = chances if chances.keys() == set(ROLE_CODES[role]) else {}
    modelled = row.get("model_code", "").strip().upper() or max(chances, key=chances.__getitem__, default=None)
    label = found if (found := read_code(typed)) and found[0] in ROLE_CODES[role] else None
    entry: dict[str, Any] = {
        **{heading: number(heading) for heading in ("start", "end", "speaking_time")},
        **{heading: flag(heading) for heading in (*FLAGS, "scored", *_REVIEWED_IN.values())},
        **{"role": role, "text": words("text"), "coded_by": words("coded_by"), "probabilities": chances},
        "model_output": json.loads(row.get("model_output") or "{}") if chances else {},
        **{scheme.name: row.get(scheme.name, "").strip() for scheme in REFINEMENTS},
        "mistyped": bool(typed) and not label,
    }
    # A line that someone marked as off the target is neutral, with no probabilities.
    is_settled = all(row.get(f"p_{code.lower()}") == "" for code in ROLE_CODES[role]) and modelled == NEUTRAL
    modelled_code = modelled if modelled in chances or (is_settled and role == "client") else None
    # Our exports write only the eleven codes, so any other spelling was typed by someone.
    is_retyped = label is not None and typed.upper() != label[0]
    if label and (entry["reviewed"] or is_retyped or modelled not in (None, label[0])):
        substantive = entry["substantive"] if label[1] is None else label[1]
        unsure = entry["reviewed"] and entry["unsure"]
        return entry | {"code": label[0], "substantive": substantive, "reviewed": True, "unsure": unsure}
    coder = entry["coded_by"] if any(map(entry.get, _REVIEWED_IN.values())) else ""
    return entry | {"code": modelled_code, "reviewed": False, "coded_by": coder}


def _analysis(entries: list[dict[str, Any]], gaps: Iterable[Mapping[str, Any]], name: str, coder: str) -> Analysis:
    timed = any(entry["start"] is not None for entry in entries)
    lines, unheard = _utterances(entries, timed, name), _gaps(gaps)
    duration = max([line.end for line in lines] + [gap.end for gap in unheard]) if timed else None
    return Analysis(lines, duration, {"speech": "none", "voices": "none", "coder": coder, "device": "cpu"}, (), unheard)


def _utterances(entries: list[dict[str, Any]], timed: bool, name: str) -> tuple[Utterance, ...]:
    check_lines(len(entries), name)
    check_words(sum(len(entry["text"].split()) for entry in entries), name)
    lines, offset = [], 0
    for number, entry in enumerate(entries):
        role, code, text = (
            cast(Role, name_key(entry["role"])),
            entry["code"],
            entry["text"].encode().decode(),
        )  # refuses half a character
        chances = {known: float(chance) for known, chance in entry["probabilities"].items()}
        if not {*chances, code} <= {*ROLE_CODES[role], None} or not all(0 <= each <= 1 for each in chances.values()):
            raise ValueError("not a coding of this role")
        start, end = (_samples(entry["start"]), _samples(entry["end"])) if timed else (offset, offset + len(text))
        line = Utterance(number, role.title(), role, text, start, max(end, start), (), code, chances)
        spoken = entry.get("speaking_time")
        line = replace(
            line,
            words=_words(line, _samples(spoken) if timed and spoken is not None else None),
            substantive=None if code != ADHERENT or entry["substantive"] is None else bool(entry["substantive"]),
            unsure=bool(entry.get("unsure")),
            reviewed=bool(entry.get("reviewed")),
            coded_by=entry.get("coded_by", "").encode().decode(),
            scored=entry.get("scored") is not False,
        )
        for scheme in (each for each, flag in _REVIEWED_IN.items() if entry.get(flag) and role == "therapist"):
            typed = entry[scheme.name] or NO_CODE
            if (key := read_miti(typed) if scheme is MITI else typed) and key in scheme.keys:
                line = scheme.with_key(line, key)
        output = msgspec.convert(entry.get("model_output", {}), ModelOutput)
        lines.append(replace(line, by_scheme=output.by_scheme, follows=output.follows, impressions=output.impressions))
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


def _transcript(analysis: Analysis, name: str, numbers: Sequence[int]) -> Transcript:
    turns = (
        Turn(
            line.speaker,
            line.text,
            line.start if analysis.timed else None,
            line.end if analysis.timed else None,
            number,
        )
        for line, number in zip(analysis.utterances, numbers, strict=True)
    )
    return Transcript(name, tuple(turns), saved=analysis, is_coded=True)
