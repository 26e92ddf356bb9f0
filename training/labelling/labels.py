"""The model's labels: the guide's vocabulary, and their storage by session and character range."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from mi_observer.observer_core.codes import CLIENT_CODES, Code, Role
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.schemes.scheme import NO_CODE
from mi_observer.training.sessions import CorpusLine, Ratings, read_rows

FOLDER = Path(__file__).parents[1] / "labels"
SECOND_READING = FOLDER / "second-reading"
RATINGS = FOLDER / "sessions.model-rated.csv"
UNUSABLE, UNLABELLED, NO_TARGET = "X", "", "none"
MISS = "MISS"

# label: (the MISC codes that it allows, whether it is substantive, its MITI key if it says)
MEANINGS: dict[str, tuple[tuple[Code, ...], bool | None, str | None]] = {
    **{code: ((code,), None, None) for code in CLIENT_CODES},
    "FA": (("FA",), None, NO_CODE),
    "MIP": (("MIA",), False, NO_CODE),
    "GI": (("GI",), None, "GI"),
    "SD": (("GI",), None, NO_CODE),
    "RES": (("RES",), None, "SR"),
    "REC": (("REC",), None, "CR"),
    "LEAD": (("RES",), None, NO_CODE),
    "QUC": (("QUC",), None, "Q"),
    "QUO": (("QUO",), None, "Q"),
    "ADVQ": (("QUC", "QUO"), None, "PERSUADE"),
    "SEEKQ": (("QUO", "QUC"), None, "SEEK"),
    "SEEK": (("MIA",), True, "SEEK"),
    "EC": (("MIA",), True, "EMPHASIZE"),
    "AF": (("MIA",), True, "AF"),
    "SU": (("MIA",), True, NO_CODE),
    "PWP": (("MIA",), True, "PWP"),
    "PERS": (("MIN",), None, "PERSUADE"),
    "CONF": (("MIN",), None, "CONFRONT"),
    MISS: (("RES", "REC"), None, None),
    # Some sessions were labelled for MISC alone.
    "MIS": (("MIA",), True, None),
    "MIN": (("MIN",), None, None),
}


class ModelLabel(NamedTuple):
    session: str
    role: str
    start: int
    end: int
    model_label: str


class ModelRating(NamedTuple):
    session: str
    target: str
    ratings: tuple[int, ...]  # in MITI's order

    def as_taught(self) -> tuple[str, Ratings]:
        """With no behaviour to change, there is no change talk to cultivate and no sustain talk to soften."""
        aimless = MITI.rating_means["Technical"].ratings if self.target == NO_TARGET else ()
        given = zip(MITI.ratings, self.ratings, strict=False)
        return "" if aimless else self.target, {name: rating for name, rating in given if name not in aimless}


def labelled_line(label: str, text: str) -> CorpusLine:
    codes, substantive, miti = MEANINGS[label]
    role: Role = "client" if codes[0] in CLIENT_CODES else "therapist"
    refined = ((MITI.name, miti),) if miti else ()
    return CorpusLine(role, text, codes, substantive, refined=refined, follows=False if label == MISS else None)


def write_labels(path: Path, labels: Iterable[ModelLabel]) -> None:
    _write(path, [ModelLabel._fields, *labels])


def read_labels(folder: Path = FOLDER) -> dict[str, list[ModelLabel]]:
    sessions = defaultdict(list)
    for path in sorted(folder.glob("*.model-labelled.csv")):
        for row in read_rows(path):
            label = ModelLabel(row["session"], row["role"], int(row["start"]), int(row["end"]), row["model_label"])
            sessions[label.session].append(label)
    return dict(sessions)


def write_ratings(path: Path, rated: Iterable[ModelRating]) -> None:
    _write(path, [("session", "target", *MITI.ratings), *((r.session, r.target, *r.ratings) for r in rated)])


def read_ratings(path: Path = RATINGS) -> dict[str, ModelRating]:
    return {
        row["session"]: ModelRating(row["session"], row["target"], tuple(int(row[name]) for name in MITI.ratings))
        for row in read_rows(path)
    }


def _write(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
