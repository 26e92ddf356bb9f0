"""CACTI's .casaa: one person's codes, each with a time and no words. It is SQLite since CACTI 0.80, and was text."""

import re
import sqlite3
from contextlib import closing
from typing import Any

import msgspec

from mi_observer.observer_core.agreement.work import CodersWork
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.formats.annotations.marks import Mark, MarkedCoding, rating_named
from mi_observer.observer_core.formats.errors import NotATranscript
from mi_observer.observer_core.formats.source import MOST_ROWS, check_lines, decoded
from mi_observer.observer_core.formats.typed_codes import are_miti, written_code
from mi_observer.observer_core.review.entries import Span
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.scores.ratings import HIGHEST, LOWEST

SUFFIX = ".casaa"
_SQLITE = b"SQLite format 3\0"
_OURS = "MI_OBSERVER"  # an attribute that CACTI does not read
_TENTH = SAMPLE_RATE // 10
_TIME = re.compile(r"(\d{1,3}):(\d\d?):(\d\d?(?:[.,]\d{1,9})?)")  # Java writes the decimal mark of the coder's country
_MOST_STEPS = 50_000_000  # of SQLite's, far above what the most rows take
_UNTOUCHED = "Every global rating is 1, where CACTI's sliders begin, so they were left out."
_TABLES = """
    PRAGMA user_version = 1;
    CREATE TABLE speakers (speaker_id integer PRIMARY KEY NOT NULL, speaker_name string NOT NULL UNIQUE);
    CREATE TABLE codes (
        code_id integer PRIMARY KEY NOT NULL, code_name string NOT NULL UNIQUE, speaker_id integer REFERENCES speakers);
    CREATE TABLE utterances (
        utterance_id TEXT PRIMARY KEY NOT NULL, time_marker string NOT NULL, code_id integer REFERENCES codes,
        annotation string);
    CREATE TABLE ratings (
        rating_id integer PRIMARY KEY NOT NULL, rating_name string NOT NULL UNIQUE, response_value integer NOT NULL);
    CREATE TABLE utterances_ratings (utterance_id TEXT REFERENCES utterances, rating_id integer REFERENCES ratings);
    CREATE TABLE attributes (name, value);
    INSERT INTO speakers VALUES (0, 'Therapist'), (1, 'Client');
"""


class _Ours(msgspec.Struct):
    """What CACTI has no place for."""

    coder: str
    scheme: str
    formal: tuple[Span | None, str] | None = None


def is_casaa(content: bytes, name: str) -> bool:
    return content.startswith(_SQLITE) or name.lower().endswith(SUFFIX) or b"Audio File:\t" in content[:20]


def read_casaa(content: bytes, name: str) -> MarkedCoding:
    if not content.startswith(_SQLITE):
        marks = _text_marks(content, name)
        return MarkedCoding("", marks, are_miti(mark.code for mark in marks))
    try:
        timed, rated, attributes = _tables(content, name)
        ours = msgspec.json.decode(attributes[_OURS], type=_Ours) if _OURS in attributes else None
    except (sqlite3.Error, ValueError, TypeError, MemoryError, msgspec.MsgspecError) as error:
        raise _not_casaa(name) from error
    marks = [Mark(str(code), _time(str(time), f"Code {row} of {name}")) for row, (time, code) in enumerate(timed, 1)]
    is_miti = are_miti((mark.code for mark in marks), ours.scheme if ours else "")
    ratings = {
        key: int(n) for title, n in rated if (key := rating_named(str(title))) and n in range(LOWEST, HIGHEST + 1)
    }
    if ours:
        return MarkedCoding(" ".join(ours.coder.split()), marks, is_miti, ratings, ours.formal, is_explicit=True)
    if not is_miti and ratings.keys() <= {"empathy"}:  # MISC has an Empathy of its own
        ratings = {}
    untouched = set(ratings.values()) == {LOWEST}
    return MarkedCoding("", marks, is_miti, {} if untouched else ratings, warnings=[_UNTOUCHED] * untouched)


def casaa_bytes(work: CodersWork, coder: str, audio: str) -> bytes:
    """`audio` is the name of the recording that CACTI will ask for."""
    scheme, lines = work.scheme, work.reviewed.lines
    numbers = {key: number for number, key in enumerate(scheme.keys, 1)}
    clients = {key for key, each in scheme.behaviours.items() if each.role == "client"}
    marked = {}
    for row, key in work.keys.items():
        tenths = max(lines[row].said.end // _TENTH, lines[row].said.start // _TENTH + 1)
        while (tenths, key) in marked:  # CACTI knows an utterance by its time and its code
            tenths += 1
        time = f"{tenths // 36_000:02}:{tenths // 600 % 60:02}:{tenths % 600 / 10:04.1f}"
        marked[tenths, key] = re.sub(r"\D", "", time) + str(numbers[key]), time, numbers[key]
    ours = _Ours(coder, scheme.name, (work.sample, work.target) if work.finished else None)
    attributes = {"AUDIO_FILE_PATH": audio, "GLOBAL_NOTES": "", _OURS: msgspec.json.encode(ours).decode()}
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_TABLES)
        codes = [(number, written_code(key), key in clients) for key, number in numbers.items()]
        database.executemany("INSERT INTO codes VALUES (?, ?, ?)", codes)
        database.executemany("INSERT INTO utterances VALUES (?, ?, ?, '')", marked.values())
        ratings = [(number, key.upper(), work.ratings.get(key, 0)) for number, key in enumerate(MITI.ratings)]
        database.executemany("INSERT INTO ratings VALUES (?, ?, ?)", ratings if scheme.ratings else ())
        database.executemany("INSERT INTO attributes VALUES (?, ?)", attributes.items())
        database.commit()
        return database.serialize()


def _tables(content: bytes, name: str) -> tuple[list[Any], list[Any], dict[Any, Any]]:
    with closing(sqlite3.connect(":memory:")) as database:
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2**20)
        database.set_progress_handler(lambda: True, _MOST_STEPS)
        database.deserialize(content)
        if database.execute("SELECT 1 FROM sqlite_master WHERE type = 'view'").fetchone():
            raise _not_casaa(name)

        def rows(query: str) -> list[Any]:
            found = database.execute(query).fetchmany(MOST_ROWS + 1)
            check_lines(len(found), name)
            return found

        return (
            rows(
                "SELECT substr(time_marker, 1, 40), substr(code_name, 1, 99) FROM utterances JOIN codes USING (code_id)"
            ),
            rows("SELECT substr(rating_name, 1, 99), response_value + 0 FROM ratings"),
            dict(rows(f"SELECT name, value FROM attributes WHERE name = '{_OURS}' LIMIT 1")),
        )


def _text_marks(content: bytes, name: str) -> list[Mark]:
    """A line is a time, a code's number and its name. Before CACTI 0.30 it had a start too, and might have no code."""
    text = decoded(content, name)
    check_lines(text.count("\n"), name)
    lines = [(number, line.split()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not text.lstrip().casefold().startswith("audio file"):
        raise _not_casaa(name)
    marks = []
    for number, fields in lines[1:]:
        where = f"Line {number} of {name}"
        if len(fields) >= 7 and fields[0].isdecimal():
            marks.append(Mark(" ".join(fields[6:]), _time(fields[2], where), _time(fields[1], where)))
        elif len(fields) >= 3 and not fields[0].isdecimal():
            marks.append(Mark(" ".join(fields[2:]), _time(fields[0], where)))
        elif len(fields) != 5:
            raise NotATranscript(f"{where} is cut short, or is not as CACTI writes it. Save the file again there.")
    return marks


def _time(text: str, where: str) -> int:
    if not (found := _TIME.fullmatch(text)):
        raise NotATranscript(f"{where} has a time that cannot be read. Save the file again in CACTI.")
    return round((int(found[1]) * 3600 + int(found[2]) * 60 + float(found[3].replace(",", "."))) * SAMPLE_RATE)


def _not_casaa(name: str) -> NotATranscript:
    return NotATranscript(f"{name} is damaged, or is not a file of CACTI's codes. Copy or save it again.")
