"""The part of the report that coaches, and the model's estimates of the ratings, with the lines that they quote."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from mi_observer.observer_core.coaching.advice import NO_STEP, NO_STRENGTH, coach, next_goal_words
from mi_observer.observer_core.coaching.points import CoachingPoint, Example
from mi_observer.observer_core.coaching.reasons import quoted
from mi_observer.observer_core.dialogue import Analysis
from mi_observer.observer_core.formats.details import Details
from mi_observer.observer_core.formats.report.gauges import Gauge, estimate_gauge
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.schemes.scheme import Scheme
from mi_observer.observer_core.scores.ratings import estimated_ratings

# Characters, so that the three points share a page: of one quote, and of a point's if it is to have several examples.
_LONGEST, _LONGEST_IN_ALL = 330, 600


@dataclass(frozen=True)
class PrintedQuote:
    number: int  # of its first line
    place: str
    who: str
    text: str


@dataclass(frozen=True)
class Section:
    title: str
    finding: str
    examples: list[list[PrintedQuote]]
    advice: str = ""
    figure: str = ""


@dataclass(frozen=True)
class PrintedFeedback:
    earlier_goal: str
    outcome: str
    written_strengths: str  # a person's
    strengths: list[Section]
    no_strength: str
    step: Section | None
    no_step: str
    goal: str


@dataclass(frozen=True)
class Estimate:
    gauge: Gauge
    passages: list[PrintedQuote]


def feedback(analysis: Analysis, details: Details, scheme: Scheme) -> PrintedFeedback:
    lines = {row: line for row, line in enumerate(analysis.utterances) if details.counts(line)}
    coaching = coach(lines, timed=analysis.timed, scheme=scheme, target=analysis.target, gaps=analysis.not_understood)
    written = details.strengths.strip()

    def quotes(example: Example) -> list[PrintedQuote]:
        return [_quote(analysis, rows, "Client" if rows[0] in example.client else "You") for rows in example.passages]

    def section(point: CoachingPoint) -> Section:
        examples = [] if details.words_expired else list(map(quotes, point.examples))
        lengths = accumulate(sum(len(quote.text) for quote in example) for example in examples)
        examples = examples[: max(1, sum(length <= _LONGEST_IN_ALL for length in lengths))]
        return Section(point.title, point.finding, examples, point.advice, point.figure)

    return PrintedFeedback(
        details.earlier_goal,
        details.earlier_goal_outcome,
        written,
        list(map(section, coaching.strengths)),
        "" if coaching.strengths or written else NO_STRENGTH,
        section(coaching.step) if coaching.step else None,
        "" if coaching.step else NO_STEP,
        next_goal_words(details.goal.strip(), details.goal_by, coaching.step),
    )


def estimates(analysis: Analysis, details: Details) -> list[Estimate]:
    """Of the ratings that no person has given."""
    rows = [row for row, line in enumerate(analysis.utterances) if details.counts(line)]
    return [
        Estimate(
            estimate_gauge(name, estimate),
            [
                _quote(analysis, [rows[place]], how)
                for how, places in (("Raised by", estimate.raised_by), ("Lowered by", estimate.lowered_by))
                for place in places[: int(not details.words_expired)]
            ],
        )
        for name, estimate in estimated_ratings(MITI, details.scored(analysis)).items()
        if name not in details.globals
    ]


def _quote(analysis: Analysis, rows: Sequence[int], who: str) -> PrintedQuote:
    lines = [analysis.utterances[row] for row in rows]
    place = clock(lines[0].start) if analysis.timed else f"Line {rows[0] + 1}"
    return PrintedQuote(rows[0] + 1, place, who, quoted(" ".join(line.text for line in lines), _LONGEST))
