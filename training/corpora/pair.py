"""PAIR (Min et al. 2022): client statements, each with good and poor replies that people wrote."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from mi_observer.observer_core.codes import Code
from mi_observer.training.sessions import CorpusLine, CorpusSession, read_rows, split_of

_NO_REFLECTION: tuple[Code, ...] = ("GI", "QUC", "QUO", "MIA", "MIN")
_SHORT, _LONG = 10, 20  # words


def read(corpora: Path) -> Iterator[CorpusSession]:
    for row in read_rows(corpora / "pair" / "replies.csv"):
        statement, *replies = ((column, " ".join(text.split())) for column, text in row.items() if column != "topic")
        name = f"pair:{hashlib.sha256(statement[1].encode()).hexdigest()[:6]}"
        for column, text in replies:
            if text and (split := split_of(name)):
                reply = CorpusLine("therapist", text, _codes(column, len(text.split())), by_people=True)
                yield CorpusSession(
                    f"{name}-{column}", split, (CorpusLine("client", statement[1]), reply), contrast=True
                )


def _codes(column: str, words: int) -> tuple[Code, ...]:
    """Length alone separates its simple replies from its complex ones, so those it gives away are just reflections."""
    if column.startswith("other"):
        return _NO_REFLECTION
    if column == "simple":
        return ("RES",) if words >= _SHORT else ("RES", "REC")
    return ("REC",) if words <= _LONG else ("RES", "REC")
