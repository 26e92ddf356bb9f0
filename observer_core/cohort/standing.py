"""Where one trainee stands on one score, and whether that has moved by more than error would move it."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from mi_observer.observer_core.library.records import Card
from mi_observer.observer_core.review.measures import Figure
from mi_observer.observer_core.review.miti_figures import estimate_key, miti_key
from mi_observer.observer_core.schemes import MISC, MITI
from mi_observer.observer_core.schemes.scheme import Formula, Hue

Level = Literal["below fair", "uncertain", "fair", "fair or good", "good", "too few", ""]
Change = Literal["up", "down", "within error", ""]  # empty with nothing to compare

ARROWS = {"up": "▲", "down": "▼"}
LEVEL_HUES: dict[str, Hue] = {"below fair": "red", "fair": "green", "fair or good": "green", "good": "green"}
_Z = 1.645  # nine in ten
_RATING_ERROR = 0.5  # two people's ratings of one session often differ by a point
_BY_PEOPLE = 0.9  # of its lines; then the model that coded a session no longer matters
_LEVELS: dict[tuple[int, int], Level] = {(0, 0): "below fair", (1, 1): "fair", (1, 2): "fair or good", (2, 2): "good"}


@dataclass(frozen=True)
class CohortColumn:
    name: str
    label: str
    key: str  # among a card's figures
    form: Literal["percent", "ratio", "total", "rating"]
    levels: tuple[float, float] | None  # fair, good

    def text(self, value: float) -> str:
        return f"{value:.1f}" if self.form in ("ratio", "rating") else f"{value:.0f}" + "%" * (self.form == "percent")

    @property
    def heading(self) -> str:
        short = self.label.removeprefix("Total ").removeprefix("MI-").capitalize()
        return short if self.form == "total" else self.label

    @property
    def two_lines(self) -> str:
        return f"{self.heading}\n{self.levels_text}" if self.levels else self.heading.replace("-", "-\n")

    @property
    def levels_text(self) -> str:
        fair, good = (f"{level:g}" + "%" * (self.form == "percent") for level in self.levels or (0, 0))
        return f"fair {fair}, good {good}" if self.levels else ""


def _of(name: str, formula: Formula, key: str) -> CohortColumn:
    return CohortColumn(name, formula.label, key, formula.form, formula.levels)


COLUMNS: dict[str, tuple[CohortColumn, ...]] = {
    MISC.name: tuple(_of(name, formula, name) for name, formula in MISC.formulas.items() if formula.levels),
    MITI.name: (
        *(
            CohortColumn(name.lower(), f"{name} global", name, "rating", m.levels)
            for name, m in MITI.rating_means.items()
        ),
        *(_of(name, formula, miti_key(name)) for name, formula in MITI.formulas.items()),
    ),
}


class SessionFigure(NamedTuple):
    """One session's figure."""

    column: CohortColumn
    card: Card
    figure: Figure
    is_estimate: bool  # of a global rating, by the model

    @property
    def date(self) -> datetime.date:
        return self.card.facts.details.date

    @property
    def level(self) -> Level:
        """No firmer than its likely range allows. On few counts, only a pattern that chance cannot explain."""
        if not self.column.levels:
            return ""
        if self.figure.few:
            return "below fair" if self.range_of_error[1] < self.column.levels[0] else "too few"
        ends = self.figure.range or [self.figure.value] * 2
        low, high = (sum(end >= level for level in self.column.levels) for end in ends)
        return _LEVELS.get((low, high), "uncertain")

    @property
    def value_text(self) -> str:
        unknown = self.column.form == "percent" and self.figure.range == (0, 100)
        return "?" if unknown else "≈" * self.is_estimate + self.column.text(self.figure.value)

    @property
    def words(self) -> str:
        low, high = map(self.column.text, self.figure.range or (0, 0))
        source = "the model's estimate" if self.is_estimate else "a person's rating" * (self.column.form == "rating")
        level = "too few to judge" if self.level == "too few" else self.level
        parts = [level, f"likely {low} to {high}" * (low != high), self.figure.counts, source]
        return ", ".join(filter(None, [self.value_text, *parts]))

    @property
    def range_of_error(self) -> tuple[float, float]:
        """Its likely range, which allows for the coding, widened for how few things one session has to count."""
        figure, form = self.figure, self.column.form
        low, high = figure.range or (figure.value, figure.value)
        if form == "rating":
            return min(low, figure.value - _RATING_ERROR), max(high, figure.value + _RATING_ERROR)
        shares = [each / 100 if form == "percent" else each / (1 + each) for each in (low, figure.value, high)]
        share, counted = shares[1], figure.counted
        # The two errors are independent, so they add as squares.
        least = max(share - math.hypot(share - shares[0], share - _wilson(share, counted, -_Z)), 0)
        most = min(share + math.hypot(shares[2] - share, _wilson(share, counted, _Z) - share), 1)
        if form == "percent":
            return 100 * least, 100 * most
        return least / (1 - least), most / (1 - most) if most < 1 else math.inf

    def is_comparable(self, other: "SessionFigure") -> bool:
        """A step between two models may be the models', and one from an estimate to a rating the estimate's."""
        if self.column.form == "rating" and not (self.is_estimate and other.is_estimate):
            return self.is_estimate == other.is_estimate
        by_people = min(self.card.reviewed_share, other.card.reviewed_share) >= _BY_PEOPLE and not self.is_estimate
        return self.card.models == other.card.models or by_people


@dataclass(frozen=True)
class Standing:
    column: CohortColumn
    marks: Sequence[SessionFigure]  # oldest first
    change: Change = ""
    since: datetime.date | None = None

    @property
    def latest(self) -> SessionFigure | None:
        return self.marks[-1] if self.marks else None

    @property
    def value(self) -> float | None:
        return self.marks[-1].figure.value if self.marks else None

    @property
    def range(self) -> tuple[float, float] | None:
        return self.marks[-1].figure.range if self.marks else None

    @property
    def level(self) -> Level:
        return self.marks[-1].level if self.marks else ""

    @property
    def change_words(self) -> str:
        if not self.since:
            return ""
        moved = "No change beyond the range of error" if self.change == "within error" else self.change.capitalize()
        return f"{moved} since {day_words(self.since)}"


def mark_of(column: CohortColumn, card: Card) -> SessionFigure | None:
    if figure := card.figures.get(column.key):
        return SessionFigure(column, card, figure, False)
    figure = card.figures.get(estimate_key(column.key)) if column.form == "rating" else None
    return SessionFigure(column, card, figure, True) if figure else None


def standing_on(column: CohortColumn, cards: Sequence[Card]) -> Standing:
    """The latest against the first that it can be compared with. A fall since the one before it comes first.

    Totals grow with a session's length, so they are never compared.
    """
    marks = [mark for card in cards if (mark := mark_of(column, card))]
    if not (column.levels and marks) or marks[-1].figure.few:
        return Standing(column, marks)
    latest = marks[-1]
    earlier = [each for each in marks if each.date < latest.date and not each.figure.few and latest.is_comparable(each)]
    if not earlier:
        return Standing(column, marks)
    before = earlier[-1] if _change(earlier[-1], latest) == "down" else earlier[0]
    return Standing(column, marks, _change(before, latest), before.date)


def day_words(day: datetime.date) -> str:
    return f"{day.day} {day:%b %Y}"


def _change(before: SessionFigure, after: SessionFigure) -> Change:
    (low, high), (new_low, new_high) = before.range_of_error, after.range_of_error
    return "up" if new_low > high else "down" if new_high < low else "within error"


def _wilson(share: float, counted: int, z: float) -> float:
    """One end of Wilson's interval. statsmodels has it, but takes longer to import than the view may take to open."""
    n = max(counted, 1)
    end = (share + z * z / (2 * n) + z * math.sqrt(share * (1 - share) / n + z * z / (4 * n * n))) / (1 + z * z / n)
    return min(max(end, 0.0), 1.0)
