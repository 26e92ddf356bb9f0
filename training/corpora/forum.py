"""Forum sentences with MITI labels (Welivita and Pu 2022). Their licence allows evaluation only, so none is train."""

from collections.abc import Iterator
from pathlib import Path

from mi_observer.observer_core.codes import Code
from mi_observer.training.sessions import CorpusLine, CorpusSession, read_rows

_CODES: dict[str, Code] = {
    "Advise without Permission": "MIN",
    "Direct": "MIN",
    "Confront": "MIN",
    "Warn": "MIN",
    "Support": "MIA",
    "Affirm": "MIA",
    "Emphasize Autonomy": "MIA",
    "Advise with Permission": "MIA",
    "Give Information": "GI",
    "Closed Question": "QUC",
    "Open Question": "QUO",
    "Simple Reflection": "RES",
    "Complex Reflection": "REC",
}


def read(corpora: Path) -> Iterator[CorpusSession]:
    for index, row in enumerate(read_rows(corpora / "forum" / "sentences.csv")):
        if (code := _CODES.get(row["Ground truth"])) and row["split"] in ("dev", "test"):
            line = CorpusLine("therapist", " ".join(row["Text"].split()), (code,), by_people=True, standard=True)
            yield CorpusSession(f"forum:{index}", row["split"], (line,))
