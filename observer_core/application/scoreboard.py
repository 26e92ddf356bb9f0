"""A session's scores in its scheme, whole or as they stood at some moment, and the lines behind each."""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

from mi_observer.observer_core.dialogue import SAMPLE_RATE, Utterance
from mi_observer.observer_core.review.measures import change_talk_reflected
from mi_observer.observer_core.review.moments import answers_to_change_talk
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.schemes.scheme import Formula, Rule, Scheme
from mi_observer.observer_core.scores.ratings import RatingEstimate, estimated_ratings
from mi_observer.observer_core.scores.summary import Score, summarise

REFLECTED, TALK_SHARE = "change_talk_reflected", "therapist_talk_share"  # measures that no formula gives
_LONG_ENOUGH_TO_RATE = 10 * 60 * SAMPLE_RATE


def formulas_shown(scheme: Scheme) -> dict[str, Formula]:
    """Its own, and if it leaves the client uncoded, the client's from the scheme that codes them."""
    other = scheme.for_role("client")
    clients = {name: each for name, each in other.formulas.items() if other.behaviours[each.top[0]].role == "client"}
    return {**scheme.formulas, **clients}


class Scores:
    def __init__(self, lines: Sequence[Utterance], scheme: Scheme, *, timed: bool) -> None:
        self.scheme, self.formulas = scheme, formulas_shown(scheme)
        used = dict.fromkeys(map(self.scheme_of, self.formulas))
        self._summaries = {each: summarise(lines, timed=timed, scheme=each) for each in used}
        self.summaries = self._summaries[scheme]
        self.talk_share = self.summaries[scheme.rules[0]].therapist_talk_share

    def scheme_of(self, name: str) -> Scheme:
        return self.scheme if name in self.scheme.formulas else self.scheme.for_role("client")

    def score(self, name: str, rule: Rule | None = None) -> Score:
        """By the rule of its manual, unless another that its scheme knows is asked for."""
        summaries = self._summaries[self.scheme_of(name)]
        return summaries[rule if rule and rule in summaries else self.formulas[name].levels_rule].scores[name]


class Scoreboard(Scores):
    def __init__(self, reviewed: Reviewed, until: int | None = None, scheme: Scheme = MISC) -> None:
        self.lines = {row: line for row, line in reviewed.counted.items() if until is None or line.end <= until}
        super().__init__(said := list(self.lines.values()), scheme, timed=reviewed.timed)
        self.change_talk_reflected = change_talk_reflected(self.lines)
        self.ratings, self.rater = reviewed.ratings, reviewed.rater
        self.too_short_to_rate = bool(reviewed.timed and said and said[-1].end - said[0].start < _LONG_ENOUGH_TO_RATE)

    @cached_property
    def estimates(self) -> dict[str, RatingEstimate]:
        """Of the global ratings that no person has given."""
        found = estimated_ratings(self.scheme, list(self.lines.values()))
        return {name: estimate for name, estimate in found.items() if name not in self.ratings}

    def rating_mean(self, name: str) -> tuple[float, tuple[float, float] | None] | None:
        """A person's, or with a range the model's. Never a mixture."""
        parts = self.scheme.rating_means[name].ratings
        if self.ratings.keys() >= set(parts):
            return fmean(self.ratings[part] for part in parts), None
        if not self.estimates.keys() >= set(parts):
            return None
        low, high = (fmean(self.estimates[part].range[end] for part in parts) for end in (0, 1))
        return fmean(self.estimates[part].value for part in parts), (low, high)

    def passages_behind(self, rating: str) -> dict[int, bool]:
        """By row, whether the line raised the estimate."""
        rows, estimate = list(self.lines), self.estimates.get(rating)
        places = (*estimate.raised_by, *estimate.lowered_by) if estimate else ()
        return {rows[place]: bool(estimate and place in estimate.raised_by) for place in places}

    def rows_behind(self, name: str) -> list[int]:
        """A measure, or a code."""
        lines = self.lines
        if name == REFLECTED:
            return [row for answer in answers_to_change_talk(lines) for row in answer.change_talk + answer.response]
        if formula := self.formulas.get(name):
            return [row for row, line in lines.items() if self.scheme_of(name).holds(formula.top + formula.rest, line)]
        if name == TALK_SHARE:
            return [row for row, line in lines.items() if line.role == "therapist"]
        return [row for row, line in lines.items() if (each := self.scheme.behaviour_of(line)) and each.code == name]
