"""Each member of a class against one reference."""

from collections import Counter
from dataclasses import dataclass

from mi_observer.observer_core.agreement.comparison import Comparison, LineAgreement
from mi_observer.observer_core.agreement.work import code_names
from mi_observer.observer_core.review.entries import Person


@dataclass(frozen=True)
class Calibration:
    """A class often codes a single session, which gives no ICC. These figures need none."""

    coder: Person
    comparison: Comparison  # of the reference, who comes first, and this coder

    @property
    def lines(self) -> LineAgreement:
        return self.comparison.lines["therapist"]

    @property
    def ratings_within_one(self) -> tuple[int, int]:
        """How many of their global ratings lie within a point of the reference's, and how many both gave."""
        measures = self.comparison.measures
        pairs = (pair for key in self.comparison.scheme.ratings for pair in measures[key].figures.values())
        apart = [abs(one - other) for one, other in pairs if one is not None and other is not None]
        return sum(distance <= 1 for distance in apart), len(apart)

    @property
    def differences(self) -> dict[str, float]:
        """By a measure's key: their mean over the sessions, less the reference's."""
        reference, theirs = self.comparison.names.values()
        return {key: m.means[theirs] - m.means[reference] for key, m in self.comparison.measures.items() if m.means}

    @property
    def commonest_slip(self) -> str:
        slips = Counter({pair: count for pair, count in self.lines.confusion.items() if pair[0] != pair[1]})
        names = code_names(self.comparison.scheme, "therapist")
        for (right, given), count in slips.most_common(1):
            return f"{names[right]} coded as {names[given]} ({count})"
        return ""


def calibrate(comparison: Comparison, reference: Person) -> list[Calibration]:
    """Whoever is furthest from the reference comes first, and those with no kappa last."""
    others = [coder for coder in comparison.coders if coder.id != reference.id]
    found = [Calibration(coder, comparison.between(reference, coder)) for coder in others]
    return sorted(found, key=lambda each: (each.lines.kappa.value is None, each.lines.kappa.value or 0))
