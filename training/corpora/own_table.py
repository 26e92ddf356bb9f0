"""A clinic's own coded table, with a fifth of it held out as dev."""

from collections.abc import Iterator
from pathlib import Path

from mi_observer.observer_core.formats.coded_table import read_coded_table
from mi_observer.training.sessions import CorpusLine, CorpusSession


def read(table: Path) -> Iterator[CorpusSession]:
    """Whole sessions are held out when there are five or more, and otherwise the end of each."""
    sessions = read_coded_table(table)
    for index, (name, rows) in enumerate(sessions.items()):
        lines = tuple(
            CorpusLine(row.role, row.text, (row.code,), row.substantive, by_people=True, standard=True)
            if row.code
            else CorpusLine(row.role, row.text)
            for row in rows
            if row.role != "other"
        )
        kept = len(lines) - len(lines) // 5 if len(sessions) < 5 else 0 if index % 5 == 4 else len(lines)
        for split, part in (("train", lines[:kept]), ("dev", lines[kept:])):
            if part:
                yield CorpusSession(f"own:{name}", split, part)
