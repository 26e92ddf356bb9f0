"""The one shape that every corpus recipe ends in."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from mi_observer.observer_core.codes import ROLE_CODES, Code, Role
from mi_observer.observer_core.coding.cutting import cut_utterances
from mi_observer.observer_core.coding.encoding import Said
from mi_observer.observer_core.dialogue import Turn, Word, words_by_turn


@dataclass(frozen=True)
class Line:
    role: Role
    text: str
    codes: tuple[Code, ...] = ()  # the true code is one of these; empty when unlabelled
    substantive: bool | None = None
    by_people: bool = False
    behaviours: tuple[tuple[Code, ...], ...] = ()  # all that people saw in a turn, which may hold several
    standard: bool = False  # counts in the standard scores
    next_codes: tuple[Code, ...] = ()  # those of the therapist's next line, which `with_next_codes` fills in

    def __post_init__(self) -> None:
        if not set(self.codes) <= set(ROLE_CODES[self.role]):
            raise ValueError(f"{'/'.join(self.codes)} is not a code of the {self.role}")


@dataclass(frozen=True)
class Session:
    id: str  # "corpus:name"
    split: str
    lines: tuple[Line, ...]
    quality: str = ""  # high or low, where the corpus says

    @property
    def corpus(self) -> str:
        return self.id.partition(":")[0]

    def words_by_line(self) -> list[list[Word]]:
        return words_by_turn(Turn(line.role, line.text) for line in self.lines)

    def with_next_codes(self) -> list[Line]:
        lines: list[Line] = []
        coming: tuple[Code, ...] = ()
        for line in reversed(self.lines):
            lines.append(replace(line, next_codes=coming))
            coming = line.codes if line.role == "therapist" else coming
        return lines[::-1]

    def cut(self) -> list[list[Word]]:
        """The session's utterances, cut as the product cuts them."""
        return cut_utterances([word for line in self.words_by_line() for word in line], timed=False)


def said(lines: Sequence[Line]) -> list[Said]:
    return [(line.role, line.text) for line in lines]


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@cache
def _splits() -> dict[str, str]:
    lines = Path(__file__).with_name("splits.txt").read_text(encoding="utf-8").splitlines()
    lists = [line.split() for line in lines if not line.startswith("#")]
    return {f"{corpus}:{name}": split for corpus, split, *names in lists for name in names}


def split_of(session_id: str) -> str | None:
    """Train, dev or test. None for a reserved or unknown session, which recipes must leave out."""
    split = _splits().get(session_id)
    return None if split == "reserved" else split
