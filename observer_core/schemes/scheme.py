"""What a coding scheme is: its behaviours, how they are counted, its scores and its global ratings."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.dialogue import Utterance

Rule = Literal["utterance", "volley"]
Hue = Literal["grey", "brown", "green", "teal", "indigo", "blue", "purple", "red", "pink", "orange"]
NO_CODE = "none"  # the key of a line that a scheme leaves uncoded


@dataclass(frozen=True)
class Behaviour:
    """What a line can be. A scheme holds each under a key, which is its code unless several share that code."""

    code: str
    name: str
    button: str  # a short name; empty if people are not offered it
    hue: Hue
    role: Role = "therapist"
    substantive: bool | None = None


@dataclass(frozen=True)
class Formula:
    label: str
    meaning: str  # in words that need no manual
    form: Literal["percent", "ratio", "total"]  # top / (top + rest), top / rest, or top alone
    top: tuple[str, ...]  # keys of behaviours
    rest: tuple[str, ...]
    nouns: tuple[str, ...]  # for one of `top`, and one of `rest`
    levels: tuple[float, float] | None = None  # fair, good
    levels_rule: Rule = "utterance"  # how the manual that gives the levels counts

    @property
    def is_percent(self) -> bool:
        return self.form == "percent"

    def text(self, number: float) -> str:
        return f"{number:.1f}" if self.form == "ratio" else f"{number:.0f}" + "%" * self.is_percent


@dataclass(frozen=True)
class RatingMean:
    ratings: tuple[str, ...]
    levels: tuple[float, float]  # fair, good


@dataclass(frozen=True, eq=False, kw_only=True)
class Scheme(ABC):
    name: str
    title: str
    behaviours: Mapping[str, Behaviour]  # by key, in the order in which people are offered them
    rules: tuple[Rule, ...]  # the ways of counting that it knows
    slots: tuple[tuple[str, ...], ...]  # a volley counts only the first key of a slot that it holds
    formulas: Mapping[str, Formula]
    groups: Mapping[str, tuple[str, ...]]  # behaviours that are shown together, by title
    ratings: Mapping[str, str] = field(default_factory=dict)  # titles of the global ratings
    rating_means: Mapping[str, RatingMean] = field(default_factory=dict)

    @abstractmethod
    def key_of(self, line: Utterance) -> str:
        """The line as it stands."""

    @abstractmethod
    def chances(self, line: Utterance) -> Mapping[str, float]:
        """How likely an expert is to give the line each key."""

    def can_score(self, lines: Iterable[Utterance]) -> bool:
        return True

    def behaviour_of(self, line: Utterance) -> Behaviour | None:
        return self.behaviours.get(self.key_of(line))

    def holds(self, keys: Iterable[str], line: Utterance) -> bool:
        return self.key_of(line) in keys

    def offered(self, role: Role) -> list[Behaviour]:
        return [each for each in self.behaviours.values() if each.role == role and each.button]

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return (*self.behaviours, NO_CODE)

    @cached_property
    def names(self) -> dict[str, str]:
        """Of the codes."""
        return {key: each.name for key, each in self.behaviours.items() if key == each.code}


@dataclass(frozen=True, eq=False, kw_only=True)
class Refinement(Scheme):
    """A scheme that divides or joins another's behaviours. The coder has a head for it, which chooses among them."""

    base: Scheme
    choices: Mapping[str, tuple[str, ...]]  # for a key of the base, the keys that it may be here, the commonest first

    def key_of(self, line: Utterance) -> str:
        stated = line.by_scheme.get(self.name, {})
        return max(self._choices(line), key=lambda key: stated.get(key, 0.0))

    def chances(self, line: Utterance) -> Mapping[str, float]:
        """A person's code in the base scheme leaves only the choices that go with it."""
        stated = line.by_scheme.get(self.name, {}) if line.code else {}
        if line.reviewed:
            stated = {key: stated.get(key, 0.0) for key in self._choices(line)}
        total = sum(stated.values())
        return {key: chance / total for key, chance in stated.items()} if total else {self.key_of(line): 1.0}

    def can_score(self, lines: Iterable[Utterance]) -> bool:
        """Not if the coder had no head for this scheme."""
        return any(self.name in line.by_scheme for line in lines)

    def _choices(self, line: Utterance) -> tuple[str, ...]:
        return self.choices.get(self.base.key_of(line), (NO_CODE,))
