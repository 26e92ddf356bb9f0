"""The figures that a goal can name and a trend can plot."""

from collections.abc import Mapping
from dataclasses import dataclass

from msgspec import Struct

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes import MISC, MITI
from mi_observer.observer_core.scores import responses
from mi_observer.observer_core.scores.summary import FEWEST_FOR_A_BAND, summarise


@dataclass(frozen=True)
class Measure:
    label: str
    is_percent: bool = True
    levels: tuple[float, float] | None = None
    basis: str = ""
    less_is_better: bool = False
    is_rating: bool = False  # a person's, from 1 to 5

    def text(self, value: float) -> str:
        return f"{value:.0f}%" if self.is_percent else f"{value:.1f}"

    def range_text(self, figure: "Figure") -> str:
        """Empty when there is no doubt about it."""
        low, high = map(self.text, figure.range or (0, 0))
        return "" if low == high else f"likely {low} to {high}"


MEASURES = {
    **{name: Measure(f.label, f.is_percent, f.levels, f"by {f.levels_rule}") for name, f in MISC.formulas.items()},
    "change_talk_reflected": Measure("Change talk reflected", basis="by turn"),
    "therapist_talk_share": Measure("Therapist's talk share", less_is_better=True),
    **{
        name: Measure(f"{name} global", False, mean.levels, "a person's rating", is_rating=True)
        for name, mean in MITI.rating_means.items()
    },
}


class Figure(Struct, frozen=True, array_like=True):
    value: float
    counts: str = ""
    few: bool = False  # too few counts to lean on
    range: tuple[float, float] | None = None  # as a score's; None for what no code bears on
    counted: int = 0  # the lines or volleys behind a score


def figures(reviewed: Reviewed) -> dict[str, Figure]:
    """Each by the counting rule of its reference levels. A measure with no value is left out."""
    summaries = summarise(reviewed.scored(), timed=reviewed.timed)
    found = {name: Figure(mean) for name, mean in reviewed.global_means.items()}
    for name, formula in MISC.formulas.items():
        score = summaries[formula.levels_rule].scores[name]
        if score.value is not None:
            counted = score.top + score.rest
            found[name] = Figure(score.value, score.counts_text, counted < FEWEST_FOR_A_BAND, score.range, counted)
    if (share := summaries["utterance"].therapist_talk_share) is not None:
        found["therapist_talk_share"] = Figure(100 * share)
    if reflected := change_talk_reflected(reviewed.counted):
        found["change_talk_reflected"] = reflected
    return found


def change_talk_reflected(lines: Mapping[int, Utterance]) -> Figure | None:
    score = responses.change_talk_reflected(list(lines.values()))
    turns = score.top + score.rest
    counts = f"{'about ' * score.counts_in_doubt}{score.top} of {turns} turns with change talk"
    return None if score.value is None else Figure(score.value, counts, turns < FEWEST_FOR_A_BAND, score.range)
