"""AutoMISC (Ali et al. 2025): spoken and chatbot sessions whose utterances people labelled with MISC 2.5."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from mi_observer.observer_core.codes import Role, parse_code
from mi_observer.observer_core.coding.cutting import is_backchannel
from mi_observer.training.sessions import CorpusLine, CorpusSession, read_rows, split_of

_FILES = {"hlqc": "HLQC_balanced_manual.csv", "mibot": "MIV6.3A_manual.csv"}


def read(corpora: Path) -> Iterator[CorpusSession]:
    for source, file in _FILES.items():
        for name, rows in groupby(read_rows(corpora / "automisc" / file), key=lambda row: row["conv_id"]):
            if split := split_of(f"{source}:{name}"):
                yield CorpusSession(f"automisc:{name}", split, tuple(map(_line, rows)))


def _line(row: dict[str, str]) -> CorpusLine:
    role: Role = "client" if row["speaker"] == "client" else "therapist"
    text, label = " ".join(row["utt_text"].split()), row["t2_label_GT"]
    # These coders filed most bare backchannels under filler.
    parsed = parse_code("FA" if label == "FI" and is_backchannel(text) else label)
    if parsed is None:
        return CorpusLine(role, text)
    code, substantive = parsed
    return CorpusLine(role, text, (code,), substantive, by_people=True, standard=True)
