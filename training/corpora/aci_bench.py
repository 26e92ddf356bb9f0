"""ACI-Bench (Yim et al. 2023): transcribed visits to a doctor, with no codes."""

import re
from collections.abc import Iterator
from pathlib import Path

from mi_observer.observer_core.codes import Role
from mi_observer.training.sessions import CorpusLine, CorpusSession, read_rows

_ROLES: dict[str, Role] = {"doctor": "therapist", "patient": "client"}
_FILES = {
    "train.csv": "train",
    "valid.csv": "dev",
    "clinicalnlp_taskB_test1.csv": "test",
    "clinicalnlp_taskC_test2.csv": "test",
    "clef_taskC_test3.csv": "test",
}


def read(corpora: Path) -> Iterator[CorpusSession]:
    """A patient's companion is a third voice, and is left out."""
    for file, split in _FILES.items():
        for row in read_rows(corpora / "aci-bench" / file):
            turns = re.findall(r"^\[(doctor|patient)\](.*\S)", row["dialogue"], re.MULTILINE)
            lines = tuple(CorpusLine(_ROLES[speaker], _as_written(text)) for speaker, text in turns)
            yield CorpusSession(f"aci:{row['encounter_id']}", split, lines)


def _as_written(text: str) -> str:
    return re.sub(r" (?=[,.?!]|n't\b)", "", " ".join(text.split()))
