"""HLQC (Pérez-Rosas et al. 2019): captions of high- and low-quality sessions, unlabelled and mostly unpunctuated."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from mi_observer.training.sessions import CorpusLine, CorpusSession, read_rows, split_of


def read(corpora: Path) -> Iterator[CorpusSession]:
    seen: set[tuple[CorpusLine, ...]] = set()
    for name, rows in groupby(read_rows(corpora / "automisc" / "HLQC.csv"), key=lambda row: row["conv_id"]):
        lines = tuple(
            CorpusLine("client" if row["speaker"] == "client" else "therapist", " ".join(row["vol_text"].split()))
            for row in rows
            if row["vol_text"].strip()
        )
        if (split := split_of(f"hlqc:{name}")) and lines not in seen:
            seen.add(lines)
            yield CorpusSession(f"hlqc:{name}", split, lines, quality=name.partition("_")[0])
