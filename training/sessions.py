"""The one shape that every corpus recipe ends in."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from mi_observer.observer_core.codes import ROLE_CODES, Code, Role
from mi_observer.observer_core.coding.cutting import cut_utterances, is_backchannel
from mi_observer.observer_core.coding.encoding import Said
from mi_observer.observer_core.dialogue import Turn, Word, words_by_turn
from mi_observer.observer_core.schemes.misc import REFLECTIONS

Ratings = dict[str, float]


@dataclass(frozen=True)
class CorpusLine:
    role: Role
    text: str
    codes: tuple[Code, ...] = ()  # the true code is one of these; empty when unlabelled
    substantive: bool | None = None
    by_people: bool = False
    behaviours: tuple[tuple[Code, ...], ...] = ()  # all that people saw in a turn, which may hold several
    standard: bool = False  # counts in the standard scores
    next_codes: tuple[Code, ...] = ()  # those of the therapist's next line, which `with_next_codes` fills in
    refined: tuple[tuple[str, str], ...] = ()  # (another scheme's name, the line's key in it)
    follows: bool | None = None
    target: str = ""  # this and the ratings are the session's, which `with_session_labels` fills in
    ratings: tuple[tuple[str, float], ...] = ()
    teachers: tuple[float, ...] = ()  # a larger coder's probability for each of the codes

    def __post_init__(self) -> None:
        if not set(self.codes) <= set(ROLE_CODES[self.role]):
            raise ValueError(f"{'/'.join(self.codes)} is not a code of the {self.role}")

    @property
    def is_reflection(self) -> bool:
        return bool(self.codes) and set(self.codes) <= set(REFLECTIONS)


@dataclass(frozen=True)
class CorpusSession:
    id: str  # "corpus:name"
    split: str
    lines: tuple[CorpusLine, ...]
    quality: str = ""  # high or low, where the corpus says
    target: str = ""
    model_ratings: Ratings = field(default_factory=dict)
    expert_ratings: Ratings = field(default_factory=dict)
    expert_counts: tuple[dict[str, int], ...] = ()  # for each expert, the turns in which they saw each behaviour
    contrast: bool = False  # its last line means nothing without the rest, so it is always read whole

    @property
    def corpus(self) -> str:
        return self.id.partition(":")[0]

    def words_by_line(self) -> list[list[Word]]:
        return words_by_turn(Turn(line.role, line.text) for line in self.lines)

    def with_next_codes(self) -> list[CorpusLine]:
        lines: list[CorpusLine] = []
        coming: tuple[Code, ...] = ()
        for line in reversed(self.lines):
            lines.append(replace(line, next_codes=coming))
            coming = line.codes if line.role == "therapist" else coming
        return lines[::-1]

    def with_session_labels(self, lines: Sequence[CorpusLine], *, aimed: bool) -> list[CorpusLine]:
        """Where both the model and experts gave a rating, their mean is taught."""
        ratings = self.model_ratings | {
            n: (r + self.model_ratings.get(n, r)) / 2 for n, r in self.expert_ratings.items()
        }
        return [
            replace(
                line,
                target=self.target if aimed else "",
                ratings=tuple(ratings.items()) if line.role == "therapist" and not is_backchannel(line.text) else (),
            )
            for line in lines
        ]

    def cut(self) -> list[list[Word]]:
        """The session's utterances, cut as the product cuts them."""
        return cut_utterances([word for line in self.words_by_line() for word in line], timed=False)


def said(lines: Sequence[CorpusLine]) -> list[Said]:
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
