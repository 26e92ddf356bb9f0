"""A coding's facts and figures in words, for the form and for people's codings side by side."""

from datetime import date

from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.review.coders import CONSENSUS, MODEL, mark_of
from mi_observer.observer_core.review.codings import PersonsCoding
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.schemes.scheme import NO_CODE, Formula
from mi_observer.observer_core.scores.ratings import RatingEstimate, estimated_ratings

NOTHING = "–"


def key_name(key: str) -> str:
    return "No code" if key == NO_CODE else MITI.names[key]


def day_words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def place_words(reviewed: Reviewed, position: int) -> str:
    return clock(position) if reviewed.timed else f"Line {reviewed.row_at(position) + 1}"


def coder_words(coding: PersonsCoding) -> str:
    reviewed = coding.reviewed
    entries = (*reviewed.of("miti"), *reviewed.of("global"))
    recorders = sorted({reviewed.coders.shown(entry.recorded_by).name for entry in entries if entry.recorded_by})
    about = f"recorded by {' and '.join(recorders)}" if recorders else coding.capacity
    return f"{coding.coder.name}, {about}" if about else coding.coder.name


def sample_words(coding: PersonsCoding) -> str:
    reviewed = coding.reviewed
    if not (span := coding.sample):
        if not (reviewed.timed and (lines := [line.said for line in reviewed.lines])):
            return "The whole session" + ", untimed" * (not reviewed.timed)
        return f"The whole session, {clock(lines[0].start)} to {clock(max(line.end for line in lines))}"
    if not reviewed.timed:
        return f"Lines {reviewed.row_at(span[0]) + 1} to {reviewed.row_at(span[1] - 1) + 1}, untimed"
    seed = "" if coding.seed is None else f" with seed {coding.seed}"
    return f"{clock(span[0])} to {clock(span[1])}, " + ("at random" + seed if coding.how == "random" else "chosen")


def method_words(coding: PersonsCoding) -> str:
    if not coding.coded:
        return "No line was coded by a person" if coding.coder == MODEL else "No line coded in MITI"
    if coding.blind == coding.coded:
        ratings = {entry.choice: entry for entry in coding.reviewed.of("global")}.values()
        all_blind = all(entry.blind for entry in ratings if entry.number)
        return "Blind: all other codes were hidden" if all_blind else "Codes blind, but not every rating"
    if coding.blind:
        return f"Blind on {coding.blind} of {coding.coded} lines"
    if mark_of(coding.coder) == "imported":
        return "Imported from a file"
    return "Agreed between coders" if coding.coder == CONSENSUS else "Not blind: the model's codes were in view"


def state_words(coding: PersonsCoding) -> str:
    if coding.finished:
        return day_words(coding.finished.astimezone().date())
    return "Not finished" if coding.begun else NOTHING


def count_words(coding: PersonsCoding, code: str) -> str:
    count, (low, high) = coding.summary.estimated_counts[code], coding.summary.count_ranges[code]
    if coding.basis == "estimated":
        return f"about {count}" + f", likely {low:.0f} to {high:.0f}" * (low != high)
    return str(count) if coding.basis == "coded" else f"{count} so far" if coding.coded else NOTHING


def score_words(coding: PersonsCoding, name: str, before_range: str = ", ") -> str:
    score = coding.summary.scores[name]
    if coding.basis == "incomplete" or score.value is None or score.could_be_anything:
        return NOTHING
    if coding.basis == "estimated":
        return f"about {score.value_text}" + f"{before_range}{score.range_text}" * bool(score.range_text)
    return _exactly(score.formula, score.value)


def estimates_in(coding: PersonsCoding) -> dict[str, RatingEstimate]:
    """Only the model's own column or form has any: a global that a person left unrated stays unrated."""
    return estimated_ratings(MITI, coding.reviewed.scored()) if coding.coder == MODEL else {}


def mean_words(coding: PersonsCoding, name: str) -> str:
    return NOTHING if (mean := coding.reviewed.global_means.get(name)) is None else f"{mean:.1f}"


def _exactly(formula: Formula, value: float) -> str:
    """With enough digits that a figure just short of a threshold is not printed as meeting it."""
    return {"ratio": f"{value:.2f}", "percent": f"{value:.1f}%", "total": f"{value:.0f}"}[formula.form]
