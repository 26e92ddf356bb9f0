"""A trainee's trend on one score as a small plot, for the window and the PDF alike. Places run from 0 to 1, upwards."""

from itertools import pairwise
from typing import NamedTuple

from mi_observer.observer_core.cohort.standing import ARROWS, Standing

MOST_DOTS = 8
PLOT_KEY = (
    f"A plot has the last {MOST_DOTS} sessions, each with its range of error, against the fair and good levels. "
    "A hollow dot has too few counts, or is an estimate."
)
_SCALES = {"percent": (0, 100), "ratio": (0, 3), "rating": (1, 5)}  # the same in every row, so that rows compare


class Dot(NamedTuple):
    x: float
    y: float
    low: float  # this and the next: its range of error
    high: float
    hollow: bool  # too few counts, or an estimate


class SmallPlot(NamedTuple):
    dots: list[Dot]
    lines: list[tuple[Dot, Dot]]  # only between sessions that can be compared
    levels: list[float]
    moved: bool  # beyond the range of error; otherwise it is drawn in grey, so that a slope is not taken for progress


def small_plot(standing: Standing) -> SmallPlot | None:
    if not (standing.marks and standing.column.levels):
        return None
    bottom, top = _SCALES[standing.column.form]
    marks = standing.marks[-MOST_DOTS:]

    def height(value: float) -> float:
        return min(max((value - bottom) / (top - bottom), 0), 1)

    dots = []
    for place, mark in enumerate(marks):
        y, low, high = map(height, (mark.figure.value, *mark.range_of_error))
        dots.append(Dot((place + 0.5) / len(marks), y, low, high, mark.figure.few or mark.is_estimate))
    lines = [
        pair for pair, (one, other) in zip(pairwise(dots), pairwise(marks), strict=True) if one.is_comparable(other)
    ]
    return SmallPlot(dots, lines, [*map(height, standing.column.levels)], standing.change in ARROWS)
