"""A session's scores in one scheme, each with its counts, its range and its reference levels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.schemes.scheme import Formula, Rule, Scheme
from mi_observer.observer_core.scores.counting import earned, units
from mi_observer.observer_core.scores.uncertainty import (
    USUAL,
    Variation,
    as_it_stands,
    likely_range,
    middle_counts,
    plausible_codings,
)

FEWEST_FOR_A_BAND = 10
Band = Literal["below fair", "fair", "good"]


@dataclass(frozen=True)
class Score:
    """An estimate of an expert's figure. Once a person has reviewed the lines, it is their count."""

    formula: Formula
    rule: Rule
    top: int
    rest: int
    value: float | None  # None when the denominator is zero
    range: tuple[float, float] | None  # where an expert's figure would probably fall
    counts_in_doubt: bool = False

    @property
    def levels(self) -> tuple[float, float] | None:
        return self.formula.levels if self.rule == self.formula.levels_rule else None

    @property
    def band(self) -> Band | None:
        """None on a handful of counts, and while the range crosses a level."""
        if self.levels is None or self.range is None or self.top + self.rest < FEWEST_FOR_A_BAND:
            return None
        low, high = (sum(end >= level for level in self.levels) for end in self.range)
        bands: tuple[Band, ...] = ("below fair", "fair", "good")
        return bands[low] if low == high else None

    @property
    def could_be_anything(self) -> bool:
        return self.formula.is_percent and self.range == (0, 100)

    @property
    def counts_text(self) -> str:
        counted = zip((self.top, self.rest), self.formula.nouns, strict=False)
        text = ", ".join(f"{number or 'no'} {noun}{'' if number == 1 else 's'}" for number, noun in counted)
        return f"{'about' if self.top else 'probably'} {text}" if self.counts_in_doubt else text

    @property
    def value_text(self) -> str:
        return "–" if self.value is None or self.could_be_anything else self.text(self.value)

    @property
    def range_text(self) -> str:
        """Empty when there is no value, or no doubt about it."""
        low, high = map(self.text, self.range or (0, 0))
        return "" if low == high else "unknown until reviewed" if self.could_be_anything else f"likely {low} to {high}"

    def text(self, number: float) -> str:
        return self.formula.text(number)


@dataclass(frozen=True)
class Summary:
    rule: Rule
    counts: dict[str, int]  # of the codes that the lines carry
    count_ranges: dict[str, tuple[float, float]]
    scores: dict[str, Score]  # keyed as the scheme's formulas
    therapist_talk_share: float | None
    counts_by_key: dict[str, int]  # as `counts`, but with the behaviours that share a code apart
    estimated_counts: dict[str, int]  # of the codes that an expert would probably give; every score rests on these


def summarise(
    utterances: Sequence[Utterance], *, timed: bool, scheme: Scheme = MISC, variation: Variation = USUAL
) -> dict[Rule, Summary]:
    """The scores by each of the scheme's counting rules. Lines with no code, or left out, are not counted."""
    utterances = [line for line in utterances if line.scored]
    codings = np.concatenate([as_it_stands(scheme, utterances), plausible_codings(scheme, utterances, variation)])
    share, summaries = _talk_share(utterances, timed), {}
    keys_of = {code: [key for key, each in scheme.behaviours.items() if each.code == code] for code in scheme.names}
    for rule in scheme.rules:
        found = earned(scheme, codings, units(utterances, rule))
        by_key = {key: np.count_nonzero(flags, axis=-1) for key, flags in found.items()}
        by_code = {code: np.sum([by_key[key] for key in keys], axis=0) for code, keys in keys_of.items()}
        drawn = {key: counts[1:] for key, counts in by_key.items()}
        middle = counts_behind(scheme.formulas.values(), drawn)
        estimated = {code: sum(middle[key] for key in keys) for code, keys in keys_of.items()}
        summaries[rule] = Summary(
            rule,
            {code: int(counts[0]) for code, counts in by_code.items()},
            {code: likely_range(counts[1:], counts[0], estimated[code]) for code, counts in by_code.items()},
            {name: estimate(formula, rule, drawn, middle) for name, formula in scheme.formulas.items()},
            share,
            {key: int(by_key[key][0]) for key in scheme.behaviours},
            estimated,
        )
    return summaries


def by_the_manual(summaries: Mapping[Rule, Summary]) -> dict[str, Score]:
    """Each score, counted by the rule of the manual that gives its levels."""
    scores = next(iter(summaries.values())).scores
    return {name: summaries[score.formula.levels_rule].scores[name] for name, score in scores.items()}


def counts_behind(formulas: Iterable[Formula], drawn: Mapping[str, NDArray[np.int64]]) -> dict[str, int]:
    """One estimate for each key, so that no two scores disagree about a count."""
    sides = ([each.top + each.rest] if each.is_percent else [each.top, each.rest] for each in formulas)
    return middle_counts(drawn, dict.fromkeys(chain.from_iterable(sides)))


def estimate(formula: Formula, rule: Rule, drawn: Mapping[str, NDArray[np.int64]], counts: Mapping[str, int]) -> Score:
    """`drawn` has each key's count in every plausible coding, and `counts` is `counts_behind` them."""
    tops = np.sum([drawn[key] for key in formula.top], axis=0)
    rests = np.sum([0 * tops, *(drawn[key] for key in formula.rest)], axis=0)
    top, rest = (sum(counts[key] for key in keys) for keys in (formula.top, formula.rest))
    in_doubt = any(low != high for low, high in map(likely_range, (tops, rests)))
    if np.isnan(value := float(_values(formula, np.array(top), np.array(rest)))):
        return Score(formula, rule, top, rest, None, None, in_doubt)
    return Score(formula, rule, top, rest, value, likely_range(_values(formula, tops, rests), value), in_doubt)


def _values(formula: Formula, tops: NDArray[np.int64], rests: NDArray[np.int64]) -> NDArray[np.float64]:
    below = {"percent": tops + rests, "ratio": rests, "total": np.ones_like(tops)}[formula.form]
    return np.asarray((100 if formula.is_percent else 1) * tops / np.where(below, below, np.nan))


def _talk_share(utterances: Sequence[Utterance], timed: bool) -> float | None:
    talk = {"therapist": 0, "client": 0, "other": 0}
    for line in utterances:
        spans = line.words or (line,)
        talk[line.role] += sum(span.end - span.start for span in spans) if timed else len(line.text.split())
    both = talk["therapist"] + talk["client"]
    return talk["therapist"] / both if both else None
