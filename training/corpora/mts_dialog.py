"""MTS-Dialog (Ben Abacha et al. 2023): short written doctor-patient exchanges."""

import re
from collections.abc import Iterator
from pathlib import Path

from mi_observer.observer_core.codes import Role
from mi_observer.training.sessions import CorpusLine, CorpusSession, read_rows

_ROLES: dict[str, Role] = {"Doctor": "therapist", "Patient": "client"}


def read(corpora: Path) -> Iterator[CorpusSession]:
    for row in read_rows(corpora / "mts-dialog" / "MTS-Dialog-TrainingSet.csv"):
        turns = re.findall(r"^\s*(\w+):(.*\S)", row["dialogue"], re.MULTILINE)
        if {speaker for speaker, _ in turns} == set(_ROLES):
            lines = tuple(CorpusLine(_ROLES[speaker], " ".join(text.split())) for speaker, text in turns)
            yield CorpusSession(f"mts:{row['ID']}", "train", lines)
