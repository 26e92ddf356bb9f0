"""Scores set against their reference levels, in words that need no manual."""

from dataclasses import dataclass

from mi_observer.observer_core.formats.details import Details
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.schemes.scheme import Rule
from mi_observer.observer_core.scores.ratings import HIGHEST, LOWEST, RatingEstimate
from mi_observer.observer_core.scores.summary import FEWEST_FOR_A_BAND, Score, Summary, by_the_manual

_BANDS = {"below fair": "Below the fair level", "fair": "At the fair level", "good": "At the good level"}
_A_PATTERN = 3  # so many in all, and so many of one kind to each of the other
_RULES = {"utterance": "every line counts", "volley": "counted once per turn (volley)"}


@dataclass(frozen=True)
class Gauge:
    """Places are fractions of the scale's width."""

    name: str
    meaning: str
    value: str
    verdict: str
    detail: str
    place: float | None
    likely: tuple[float, float] | None = None
    levels: tuple[tuple[float, str], ...] = ()

    @property
    def has_scale(self) -> bool:
        return self.place is not None or bool(self.likely or self.levels)


def score_gauges(summaries: dict[Rule, Summary], *, timed: bool) -> list[Gauge]:
    """Each score is counted by the rule of the manual that gives its levels."""
    gauges = [_gauge(score) for score in by_the_manual(summaries).values()]
    share = next(iter(summaries.values())).therapist_talk_share
    meaning = f"Your share of the {'speaking time' if timed else 'words'}"
    return [
        *gauges,
        Gauge("Therapist's talk", meaning, "–" if share is None else f"{share:.0%}", "No reference level", "", share),
    ]


def global_gauges(details: Details) -> list[Gauge]:
    gauges = []
    for name, rated in MITI.rating_means.items():
        mean, parts, levels = details.global_mean(name), rated.ratings, rated.levels
        if given := ", ".join(
            f"{MITI.ratings[part]} {details.globals[part]}" for part in parts if part in details.globals
        ):
            marks = tuple(
                ((level - 1) / 4, f"{word} {level:g}") for word, level in zip(("fair", "good"), levels, strict=True)
            )
            verdict = "Only partly rated" if mean is None else list(_BANDS.values())[sum(mean >= at for at in levels)]
            value, place = ("–", None) if mean is None else (f"{mean:.1f}", (mean - 1) / 4)
            gauges.append(Gauge(name, given, value, verdict, "", place, None, marks))
    return gauges


def estimate_gauge(name: str, estimate: RatingEstimate) -> Gauge:
    low, high = estimate.range
    place, *likely = ((value - LOWEST) / (HIGHEST - LOWEST) for value in (estimate.value, low, high))
    meaning = f"Likely {low:.1f} to {high:.1f}"
    return Gauge(MITI.ratings[name], meaning, f"{estimate.value:.1f}", "Estimate", "", place, (likely[0], likely[1]))


def _gauge(score: Score) -> Gauge:
    if score.formula.form == "total":  # it grows with the session, so no scale would mean anything
        return Gauge(
            score.formula.label, score.formula.meaning, score.value_text, _verdict(score), _detail(score), None
        )
    top = 100 if score.formula.is_percent else max(3.0, score.value or 0)
    levels = zip(("fair", "good"), score.levels or (), strict=False)
    return Gauge(
        score.formula.label,
        score.formula.meaning,
        score.value_text,
        _verdict(score),
        _detail(score),
        None if score.value is None or score.could_be_anything else score.value / top,
        score.range and (score.range[0] / top, min(score.range[1] / top, 1.0)),
        tuple((level / top, f"{word} {score.text(level)}") for word, level in levels),
    )


def _detail(score: Score) -> str:
    return "; ".join(filter(None, [score.counts_text, score.range_text, _RULES[score.rule]]))


def _verdict(score: Score) -> str:
    """Where no level can be given, whatever else is plain."""
    if score.band:
        return _BANDS[score.band]
    counted = score.top + score.rest
    if score.formula.form == "total":
        return "No reference level"
    if pattern := _pattern(score):
        return pattern
    if score.value is None:
        return "No score" if score.top else "Nothing to count"
    if score.levels is None:
        return "No reference level"
    if counted < FEWEST_FOR_A_BAND:
        return "Too few to judge"
    (low, high), (fair, good) = score.range or (score.value,) * 2, score.levels
    return (
        "At least the fair level"
        if low >= fair
        else "Short of the good level"
        if high < good
        else "Too uncertain to say"
    )


def _pattern(score: Score) -> str:
    """Nearly all of one kind, however few, unless an expert might well see it the other way."""
    fewer, more = sorted((score.top, score.rest))
    low, high = score.range or (0, 0)
    if fewer + more < _A_PATTERN or fewer * _A_PATTERN > more or low < (50 if score.formula.is_percent else 1) < high:
        return ""
    noun = score.formula.nouns[score.rest > score.top]
    return f"{'Mostly' if fewer or score.counts_in_doubt else 'Only'} {noun}s".removesuffix(" lines")
