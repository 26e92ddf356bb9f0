"""DailyDialog (Li et al. 2017), as ConvLab packs it. Its licence allows experiments only, never shipped weights."""

import json
import zipfile
from collections.abc import Iterator
from pathlib import Path

from mi_observer.training.sessions import CorpusLine, CorpusSession

_SPLITS = {"train": "train", "validation": "dev", "test": "test"}


def read(corpora: Path) -> Iterator[CorpusSession]:
    """It has no roles, so whoever begins stands in for the therapist."""
    with zipfile.ZipFile(corpora / "dailydialog" / "data.zip") as archive:
        dialogues = json.loads(archive.read("data/dialogues.json"))
    for dialogue in dialogues:
        lines = tuple(
            CorpusLine("therapist" if turn["speaker"] == "user" else "client", " ".join(turn["utterance"].split()))
            for turn in dialogue["turns"]
        )
        yield CorpusSession(f"dailydialog:{dialogue['original_id']}", _SPLITS[dialogue["data_split"]], lines)
