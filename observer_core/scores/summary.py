"""A session's scores in one scheme, each with its counts, its range and its reference levels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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
    middle_coding,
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


def summarise(
    utterances: Sequence[Utterance], *, timed: bool, scheme: Scheme = MISC, variation: Variation = USUAL
) -> dict[Rule, Summary]:
    """The scores by each of the scheme's counting rules. Lines with no code, or left out, are not counted."""
    utterances = [line for line in utterances if line.scored]
    codings = np.concatenate([as_it_stands(scheme, utterances), plausible_codings(scheme, utterances, variation)])
    share, summaries = _talk_share(utterances, timed), {}
    for rule in scheme.rules:
        found = earned(scheme, codings, units(utterances, rule))
        by_key = {key: np.count_nonzero(flags, axis=-1) for key, flags in found.items()}
        by_code = {
            code: np.sum([by_key[key] for key, each in scheme.behaviours.items() if each.code == code], axis=0)
            for code in scheme.names
        }
        drawn = {key: counts[1:] for key, counts in by_key.items()}
        summaries[rule] = Summary(
            rule,
            {code: int(counts[0]) for code, counts in by_code.items()},
            {code: likely_range(counts[1:], counts[0]) for code, counts in by_code.items()},
            {name: estimate(formula, rule, drawn) for name, formula in scheme.formulas.items()},
            share,
            {key: int(by_key[key][0]) for key in scheme.behaviours},
        )
    return summaries


def by_the_manual(summaries: Mapping[Rule, Summary]) -> dict[str, Score]:
    """Each score, counted by the rule of the manual that gives its levels."""
    scores = next(iter(summaries.values())).scores
    return {name: summaries[score.formula.levels_rule].scores[name] for name, score in scores.items()}


def estimate(formula: Formula, rule: Rule, drawn: Mapping[str, NDArray[np.int64]]) -> Score:
    """`drawn` has each key's count in every plausible coding. The figure and its counts are all one coding's."""
    tops = np.sum([drawn[key] for key in formula.top], axis=0)
    rests = np.sum([0 * tops, *(drawn[key] for key in formula.rest)], axis=0)
    in_doubt = any(low != high for low, high in map(likely_range, (tops, rests)))
    below = {"percent": tops + rests, "ratio": rests, "total": np.ones_like(tops)}[formula.form]
    if not below[typical := middle_coding(below, np.abs(tops - np.median(tops)))]:
        return Score(formula, rule, int(tops[typical]), 0, None, None, in_doubt)
    values = (100 if formula.is_percent else 1) * tops / np.where(below, below, np.nan)
    middle = middle_coding(values, np.abs(below - below[typical]))
    value = float(values[middle])
    return Score(formula, rule, int(tops[middle]), int(rests[middle]), value, likely_range(values, value), in_doubt)


def _talk_share(utterances: Sequence[Utterance], timed: bool) -> float | None:
    talk = {"therapist": 0, "client": 0, "other": 0}
    for line in utterances:
        spans = line.words or (line,)
        talk[line.role] += sum(span.end - span.start for span in spans) if timed else len(line.text.split())
    both = talk["therapist"] + talk["client"]
    return talk["therapist"] / both if both else None
