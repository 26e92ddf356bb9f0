"""Tidy tables for a study: a row for each line and coder, a row for each session and coder, and their code book."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import StringIO
from pathlib import Path

from mi_observer.observer_core.agreement.measures import measures_of
from mi_observer.observer_core.agreement.sessions import CodedSession, told_apart
from mi_observer.observer_core.agreement.work import CodersWork, code_of
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.code_book import Column, line_columns, session_columns
from mi_observer.observer_core.formats.export import check_target
from mi_observer.observer_core.formats.saved import Cell, guarded
from mi_observer.observer_core.result import seconds
from mi_observer.observer_core.review.coders import CONSENSUS, MODEL
from mi_observer.observer_core.review.entries import Person, Span, plain_name
from mi_observer.observer_core.schemes import MITI, SCHEMES
from mi_observer.observer_core.scores.volleys import volleys
from mi_observer.observer_core.writing import CannotWrite, write

LINES, SESSIONS, CODE_BOOK = FILES = ("lines.csv", "sessions.csv", "codebook.csv")
StudyRow = dict[str, Cell]


def check_study_folder(folder: Path, *, overwrite: bool) -> None:
    """It is made if need be."""
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise CannotWrite(f"The folder {folder} cannot be made ({error.strerror}). Choose another place.") from error
    for name in FILES:
        check_target(folder / name, "study.csv", overwrite=overwrite)


def export_study(folder: Path, sessions: Sequence[CodedSession], *, words: bool, identified: bool) -> None:
    """After `check_study_folder`."""
    if not sessions:
        raise ObserverError("There are no analysed sessions to export. Choose at least one.")
    study = _Study(sessions)
    columns = {LINES: line_columns(words, identified), SESSIONS: session_columns(identified)}
    book = ({"file": name, **column._asdict()} for name, each in columns.items() for column in each)
    contents = {
        LINES: plain_csv([column.column for column in columns[LINES]], study.line_rows()),
        SESSIONS: plain_csv([column.column for column in columns[SESSIONS]], study.session_rows()),
        CODE_BOOK: plain_csv(["file", *Column._fields], book),
    }
    for name, content in contents.items():
        write(folder / name, content)


def plain_csv(headings: Sequence[str], rows: Iterable[Mapping[str, Cell]]) -> bytes:
    """As R and pandas both read it with no options: no byte-order mark, NA for what is missing, and 1 for true."""

    def written(cell: Cell) -> Cell:
        if isinstance(cell, str):
            return guarded(" ".join(cell.replace("\0", "").split())) or "NA"
        return "NA" if cell is None else int(cell) if cell == int(cell) else round(cell, 6)

    table = csv.writer(text := StringIO(), lineterminator="\n")
    table.writerow(headings)
    table.writerows([written(row.get(heading)) for heading in headings] for row in rows)
    return text.getvalue().encode(errors="replace")


class _Study:
    def __init__(self, sessions: Sequence[CodedSession]) -> None:
        self._sessions = sessions
        self._numbers: dict[str, dict[str, int]] = {"coder": {}, "clinician": {}, "client": {}}
        everyone = (work.coder for session in sessions for works in _by_coder(session).values() for work in works)
        self._names = {coder.id: coder.name for coder in told_apart(everyone)}

    def session_rows(self) -> Iterator[StudyRow]:
        for session in self._sessions:
            analysis = session.reviewed.analysis
            about: StudyRow = {
                "clinician": self._pseudonym("clinician", plain_name(session.clinician)),
                "client": self._pseudonym("client", plain_name(session.client)),
                "kind": session.kind,
                "minutes": analysis.duration and round(analysis.duration / SAMPLE_RATE / 60, 2),
                "model": analysis.models.get("coder"),
                "clinician_name": session.clinician,
                "client_code": session.client,
                "date": str(session.date or ""),
            }
            for works in _by_coder(session).values():
                row = about | self._whose(session, works[0].coder)
                row["target"] = next((work.target for work in works if work.target), session.target)
                for work in works:
                    row |= _in_scheme(work, _totals(work, _span(session, work)))
                yield row

    def line_rows(self) -> Iterator[StudyRow]:
        for session in self._sessions:
            reviewed = session.reviewed
            coders = [
                (self._whose(session, works[0].coder), [(work, _codes(work, _span(session, work))) for work in works])
                for works in _by_coder(session).values()
            ]
            for row, said in enumerate(line.said for line in reviewed.lines):
                about: StudyRow = {"line": row + 1, "role": said.role, "words": len(said.text.split())}
                about |= {"start": seconds(said.start), "end": seconds(said.end)} if reviewed.timed else {}
                about |= {} if session.wordless else {"text": said.text}
                for whose, codings in coders:
                    cells = (_in_scheme(work, codes[row]) for work, codes in codings)
                    yield about | whose | {heading: cell for each in cells for heading, cell in each.items()}

    def _whose(self, session: CodedSession, coder: Person) -> StudyRow:
        is_a_person = coder.id not in (MODEL.id, CONSENSUS.id)
        return {
            "session": f"s{session.id}",  # or an id such as 123456e78901 would be read as a number
            "coder": self._pseudonym("coder", coder.id) if is_a_person else coder.id,
            "coder_kind": (session.reviewed.coders.capacity(coder) or "person") if is_a_person else coder.id,
            "coder_name": self._names[coder.id],
        }

    def _pseudonym(self, kind: str, who: str) -> str | None:
        numbers = self._numbers[kind]
        return f"{kind}_{numbers.setdefault(who, len(numbers) + 1)}" if who else None


def _by_coder(session: CodedSession) -> dict[str, list[CodersWork]]:
    found: dict[str, list[CodersWork]] = {}
    for scheme in SCHEMES.values():
        for coder, work in session.works(scheme).items():
            found.setdefault(coder, []).append(work)
    return found


def _span(session: CodedSession, work: CodersWork) -> Span | None:
    """The model's figures are those that the session shows."""
    return session.reviewed.sample if work.is_model else work.sample


def _in_scheme(work: CodersWork, row: Mapping[str, Cell]) -> StudyRow:
    return {f"{work.scheme.name}_{heading}": cell for heading, cell in row.items()}


def _totals(work: CodersWork, span: Span | None) -> StudyRow:
    coded = work.keys.keys() & work.rows(span)
    row: StudyRow = {"lines_coded": len(coded), "lines_blind": None if work.is_model else len(coded & work.blind)}
    row |= {"sample_start": seconds(span[0]), "sample_end": seconds(span[1])} if span and work.reviewed.timed else {}
    return row | {each.key: work.figures(span)[each.key] for each in measures_of(work.scheme)}


def _codes(work: CodersWork, span: Span | None) -> list[StudyRow]:
    """For each line."""
    said, rows = work.said(span), list[StudyRow]()
    counted = list(said)
    turns = enumerate(volleys(list(said.values())), 1) if work.scheme is MITI else ()
    volley_of = {counted[place]: number for number, turn in turns for place in turn}
    for row, line in enumerate(work.reviewed.lines):
        rows.append({"counted": row in said, "volley": volley_of.get(row)})
        if key := work.keys.get(row):
            rows[-1] |= {"code": (code := code_of(work.scheme, key)), "kind": key if key.islower() else None}
            if work.is_model:
                chances = work.scheme.chances(line.said).items()
                rows[-1]["probability"] = sum(chance for each, chance in chances if code_of(work.scheme, each) == code)
            else:
                rows[-1]["blind"] = row in work.blind
    return rows
