"""Plain records of what was said.

A position is a count of 16 kHz samples. In untimed text it is a character offset in the turns joined by line breaks.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from mi_observer.observer_core.codes import Code, Role

SAMPLE_RATE = 16_000
WhySetAside = Literal["label", "time", "header", "note", "repeat"]


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    speaker: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Turn:
    """One row or paragraph of a written transcript, with its time in samples if it has one."""

    speaker: str
    text: str
    start: int | None = None
    end: int | None = None
    number: int = 0  # the line or row of its file where it begins, from 1


@dataclass(frozen=True, slots=True)
class Utterance:
    id: int
    speaker: str
    role: Role
    text: str
    start: int
    end: int
    words: tuple[Word, ...] = ()
    code: Code | None = None
    probabilities: Mapping[Code, float] = field(default_factory=dict)
    substantive: bool | None = None  # for MIA only
    unsure: bool = False
    reviewed: bool = False  # a person chose or confirmed the code
    coded_by: str = ""  # that person's name, if it is known
    scored: bool = True  # False in a stretch that a person left out of the scores
    by_scheme: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # probabilities in other schemes
    follows: float | None = None  # 0 to 1: taken as a reflection, how well it follows from what the client said
    # For each global rating, what this line suggests, and the usual error of a whole session's estimate.
    impressions: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    chosen: Mapping[str, str] = field(default_factory=dict)  # the key that a person gave it in another scheme
    narrowed_to: tuple[str, ...] = ()  # the MISC keys that go with that choice
    takes_floor: bool | None = None  # if a person said: whether it ends the clinician's volley before it


@dataclass(frozen=True, slots=True)
class Unheard:
    """Speech that gave no words."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class SetAside:
    number: int  # its line or row; 0 for what is outside the body, such as a Word document's footer
    reason: WhySetAside
    text: str


@dataclass(frozen=True, slots=True)
class Account:
    """Where a transcript's words went that are in no turn."""

    words: dict[WhySetAside, int] = field(default_factory=dict)
    passages: tuple[SetAside, ...] = ()  # the headers and notes


@dataclass(frozen=True, slots=True)
class Analysis:
    utterances: tuple[Utterance, ...]
    duration: int | None  # None for untimed text
    models: Mapping[str, str]  # speech, voices, coder, device: what really ran
    warnings: tuple[str, ...] = ()
    not_understood: tuple[Unheard, ...] = ()  # in order
    scheme: str = "misc"  # the one to show
    target: str = ""  # the behaviour that change and sustain talk were judged against
    target_proposed: bool = False  # by the coder, and not given by a person
    set_aside: Account = field(default_factory=Account)

    @property
    def timed(self) -> bool:
        return self.duration is not None

    def without_asides(self) -> "Analysis":
        """Titles and notes have no place in time, and may name anyone, so they all go whenever any words must."""
        return replace(self, set_aside=Account(self.set_aside.words))

    def warned(self, *warnings: str | None) -> "Analysis":
        return replace(self, warnings=(*self.warnings, *filter(None, warnings)))


def words_by_turn(turns: Iterable[Turn]) -> list[list[Word]]:
    """Split turns into words. A timed turn's span is shared among its words by their length."""
    result, offset = [], 0
    for turn in turns:
        origin, scale = offset, 1.0
        if turn.start is not None and turn.end is not None:
            origin, scale = turn.start, (turn.end - turn.start) / max(len(turn.text), 1)
        result.append(
            [
                Word(found[0], turn.speaker, origin + round(found.start() * scale), origin + round(found.end() * scale))
                for found in re.finditer(r"\S+", turn.text)
            ]
        )
        offset += len(turn.text) + 1
    return result


def text_of(words: Iterable[Word]) -> str:
    return " ".join(word.text for word in words)
