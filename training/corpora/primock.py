"""PriMock57 (Babylon Health): transcribed mock consultations, one TextGrid for each speaker."""

import re
from collections.abc import Iterator
from pathlib import Path

from mi_observer.observer_core.codes import Role
from mi_observer.training.sessions import CorpusLine, CorpusSession

_INTERVAL = re.compile(r'xmin = ([\d.]+)\s+xmax = [\d.]+\s+text = "(.*)"')
_FILES: dict[Role, str] = {"therapist": "doctor", "client": "patient"}


def read(corpora: Path) -> Iterator[CorpusSession]:
    for doctor in sorted((corpora / "primock57").glob("*_doctor.TextGrid")):
        name = doctor.stem.removesuffix("_doctor")
        intervals = sorted(
            (float(start), role, " ".join(re.sub(r"<[^>]*>", "", text).split()))
            for role, speaker in _FILES.items()
            for start, text in _INTERVAL.findall(doctor.with_stem(f"{name}_{speaker}").read_text(encoding="utf-8"))
        )
        yield CorpusSession(
            f"primock:{name}", "train", tuple(CorpusLine(role, text) for _, role, text in intervals if text)
        )
