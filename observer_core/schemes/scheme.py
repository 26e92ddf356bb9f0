"""What a coding scheme is: its behaviours, how they are counted, its scores and its global ratings."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, cast

from mi_observer.observer_core.codes import Code, Role
from mi_observer.observer_core.dialogue import Utterance

Rule = Literal["utterance", "volley"]
Hue = Literal["grey", "brown", "green", "teal", "indigo", "blue", "purple", "red", "pink", "orange"]
NO_CODE = "none"  # the key of a line that a scheme leaves uncoded
_SURE, _SURE_OF_A_FAULT = 0.5, 0.7  # a false accusation costs more than a miss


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
    non_adherent: tuple[str, ...] = ()  # keys of what a clinician should not do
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

    def is_persons(self, line: Utterance) -> bool:
        """Whether a person gave the line its key in this scheme."""
        return line.reviewed

    def is_unsure(self, line: Utterance) -> bool:
        return line.unsure

    def for_role(self, role: Role) -> "Scheme":
        """The scheme in which that person's lines are shown."""
        return self

    def behaviour_of(self, line: Utterance) -> Behaviour | None:
        return self.behaviours.get(self.key_of(line))

    def holds(self, keys: Iterable[str], line: Utterance) -> bool:
        return self.key_of(line) in keys

    def offered(self, role: Role) -> list[Behaviour]:
        return [each for each in self.behaviours.values() if each.role == role and each.button]

    def keys_offered(self, role: Role) -> dict[str, Behaviour]:
        """What a person may give that role's lines, in `for_role`'s scheme."""
        return {key: each for key, each in self.behaviours.items() if each in self.offered(role)}

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return (*self.behaviours, NO_CODE)

    @cached_property
    def names(self) -> dict[str, str]:
        """Of the codes."""
        return {key: each.name for key, each in self.behaviours.items() if key == each.code}


@dataclass(frozen=True, eq=False, kw_only=True)
class Refinement(Scheme):
    """A scheme that divides or joins another's behaviours."""

    base: Scheme
    choices: Mapping[str, tuple[str, ...]]  # for a key of the base, the keys that it may be here, the commonest first
    usual: Mapping[str, str]  # for a key here, the key of the base that it most often is

    @cached_property
    def needs_a_head(self) -> bool:
        """In the coder, to choose where it divides a behaviour. One that only joins them works with any coder."""
        return any(len(keys) > 1 for keys in self.choices.values())

    def key_of(self, line: Utterance) -> str:
        stated = line.by_scheme.get(self.name, {})
        return line.chosen.get(self.name) or max(self._choices(line), key=lambda key: stated.get(key, 0.0))

    def chances(self, line: Utterance) -> Mapping[str, float]:
        """A person's code in the base scheme leaves only the choices that go with it."""
        stated = self._stated(line) if line.code and not self.is_persons(line) else {}
        if line.reviewed:
            stated = {key: stated.get(key, 0.0) for key in self._choices(line)}
        total = sum(stated.values())
        return {key: chance / total for key, chance in stated.items()} if total else {self.key_of(line): 1.0}

    def can_score(self, lines: Iterable[Utterance]) -> bool:
        """Not if the coder had no head for this scheme, unless people have coded every line that counts."""
        if not self.needs_a_head:
            return True
        lines = list(lines)
        given = [self.is_persons(line) for line in lines if line.role == "therapist" and line.scored]
        return any(self.name in line.by_scheme for line in lines) or (any(given) and all(given))

    def is_persons(self, line: Utterance) -> bool:
        return self.name in line.chosen

    def choices_for(self, base_key: str) -> tuple[str, ...]:
        return self.choices.get(base_key, (NO_CODE,))

    def with_key(self, line: Utterance, key: str) -> Utterance:
        """As a person coded it here. Unless a person gave its base code too, that becomes the likeliest that fits."""
        chosen = {**line.chosen, self.name: key}
        if line.reviewed:
            return replace(line, chosen=chosen)
        offered = {k: each for k, each in self.base.behaviours.items() if each.button and each.role == line.role}
        fitting = tuple(k for k in offered if key in self.choices_for(k))
        now, chances = self.base.key_of(line), self.base.chances(line)
        base = offered[max(fitting, key=lambda k: (k == now, chances.get(k, 0.0), k == self.usual[key]))]
        code = cast(Code, base.code)
        return replace(line, code=code, substantive=base.substantive, unsure=False, chosen=chosen, narrowed_to=fitting)

    def is_unsure(self, line: Utterance) -> bool:
        """Doubt between two of the base's behaviours is none, if they are one behaviour here."""
        key, chances = self.key_of(line), self.chances(line)
        fault = sum(chances.get(each, 0.0) for each in self.non_adherent)
        return chances.get(key, 0.0) < _SURE or (key in self.non_adherent and fault < _SURE_OF_A_FAULT)

    def for_role(self, role: Role) -> Scheme:
        return self if any(each.role == role for each in self.behaviours.values()) else self.base

    def keys_offered(self, role: Role) -> dict[str, Behaviour]:
        own = super().keys_offered(role)
        return (
            {**own, NO_CODE: Behaviour(NO_CODE, "No code", "No code", "grey")} if own else self.base.keys_offered(role)
        )

    def _stated(self, line: Utterance) -> Mapping[str, float]:
        if self.needs_a_head:
            return line.by_scheme.get(self.name, {})
        joined: dict[str, float] = defaultdict(float)
        for key, chance in self.base.chances(line).items():
            joined[self.choices_for(key)[0]] += chance
        return joined

    def _choices(self, line: Utterance) -> tuple[str, ...]:
        return self.choices_for(self.base.key_of(line))
