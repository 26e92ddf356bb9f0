"""What the report says, whichever way it is drawn."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from heapq import merge

from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Unheard, Utterance
from mi_observer.observer_core.formats.colours import INKS
from mi_observer.observer_core.formats.details import Details, Note
from mi_observer.observer_core.formats.not_understood import how_much_not_understood, length_words
from mi_observer.observer_core.formats.own import REPORT_TITLE
from mi_observer.observer_core.formats.report.feedback import Estimate, PrintedFeedback, estimates, feedback
from mi_observer.observer_core.formats.report.gauges import Gauge, global_gauges, score_gauges
from mi_observer.observer_core.formats.report.timeline import Lanes, timeline
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.review.entries import plain_name
from mi_observer.observer_core.review.moments import moments
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes import MISC, scheme_for
from mi_observer.observer_core.schemes.scheme import Scheme
from mi_observer.observer_core.scores.following import DOES_NOT_FOLLOW, does_not_follow
from mi_observer.observer_core.scores.summary import summarise

TITLE = REPORT_TITLE
SCORE_KEY = "The dot is this session. The pale band is where an expert's own count would probably fall."
NO_GLOBALS = "No person has rated partnership, empathy or the work with change talk yet."
ESTIMATES_TITLE = "The model's estimates of the ratings, from 1 to 5"
ESTIMATES_KEY = (
    "These are estimates from the words alone, and shaky under ten minutes. A person's rating replaces them. "
    "Under each are the lines that moved it most."
)
TRANSCRIPT_KEY = "Checked: a person chose or confirmed the code. Unsure: the model was in doubt."
_LEVELS = "Reference levels come from the MITI manuals ({}). They guide practice, and are no certificate."
_MOST_OF_A_KIND = 4
_MOST_QUOTED = 6  # lines of one moment


@dataclass(frozen=True)
class ReportLine:
    number: int | None  # None for speech that was not understood
    start: int
    place: str  # its time, or its number where there are no times
    role: str
    code: str
    colour: str
    status: str
    text: str
    notes: list[str]


@dataclass(frozen=True)
class Excerpt:
    title: str
    lines: list[ReportLine]


@dataclass(frozen=True)
class Report:
    facts: list[tuple[str, str]]
    review: str
    feedback: PrintedFeedback
    scores_title: str
    scores: list[Gauge]
    globals_title: str
    globals: list[Gauge]
    estimates: list[Estimate]
    timeline: Lanes
    small_print: str
    notes: str
    warnings: Sequence[str]
    moments: list[Excerpt]
    lines: list[ReportLine]
    coder: str


def report(analysis: Analysis, details: Details) -> Report:
    scored = details.scored(analysis)
    scheme = scheme_for(analysis.scheme, analysis.utterances)
    analysis = replace(analysis, scheme=scheme.name)
    lines = [_line(number, line, analysis.timed, details, scheme) for number, line in enumerate(analysis.utterances, 1)]
    starts = [line.start for line in analysis.utterances]
    for note, kind in [*((pin, "Pinned") for pin in details.pins), *((each, "Comment") for each in details.comments)]:
        for line in _lines_at(note, starts, lines)[:1]:
            line.notes.append(kind + f" by {note.author}" * bool(note.author) + f": {note.text}" * bool(note.text))
    given = [Excerpt(note.text, _lines_at(note, starts, lines)) for note in details.moments or () if lines]
    return Report(
        _facts(analysis, details, scheme),
        _review(analysis, scored, scheme),
        feedback(analysis, details, scheme),
        f"Scores, in {scheme.title}",
        score_gauges(summarise(scored, timed=analysis.timed, scheme=scheme), timed=analysis.timed),
        _whose_ratings(details),
        global_gauges(details),
        estimates(analysis, details),
        timeline(analysis, details),
        _small_print(analysis, details, scheme),
        details.notes.strip(),
        analysis.warnings,
        _found_moments(analysis, details, lines, starts) if details.moments is None else given,
        list(merge(lines, map(_gap_line, analysis.not_understood), key=lambda line: line.start)),
        analysis.models.get("coder", "none"),
    )


def _found_moments(analysis: Analysis, details: Details, lines: list[ReportLine], starts: list[int]) -> list[Excerpt]:
    """Every pin, and a few of each other kind, spread over the session."""
    places = [place for place, line in enumerate(analysis.utterances) if details.counts(line)]
    reviewed = Reviewed(replace(analysis, utterances=tuple(details.scored(analysis))), (), settled=True)
    kinds: dict[str, list[Excerpt]] = {}
    for moment in moments(reviewed):
        kinds.setdefault(moment.kind, []).append(
            Excerpt(moment.title, _short([lines[places[row]] for row in moment.rows]))
        )
    chosen = [moment for kind in kinds.values() for moment in kind[:: math.ceil(len(kind) / _MOST_OF_A_KIND)]]
    pinned = [Excerpt("Pinned", _lines_at(pin, starts, lines)) for pin in details.pins if lines]
    return sorted(chosen + pinned, key=lambda moment: moment.lines[0].number or 0)


def _short(lines: list[ReportLine]) -> list[ReportLine]:
    """A long passage keeps the lines around its first change of speaker."""
    turn = next((place for place, line in enumerate(lines) if line.role != lines[0].role), 0)
    first = max(min(turn - _MOST_QUOTED // 2, len(lines) - _MOST_QUOTED), 0)
    return lines[first : first + _MOST_QUOTED]


def _lines_at(note: Note, starts: list[int], lines: list[ReportLine]) -> list[ReportLine]:
    first = max(bisect_right(starts, note.position) - 1, 0)
    last = first if note.end is None else bisect_left(starts, note.end) - 1
    return _short(lines[first : max(last, first) + 1])


def _line(number: int, line: Utterance, timed: bool, details: Details, scheme: Scheme) -> ReportLine:
    scheme = scheme.for_role(line.role)
    behaviour, checked = scheme.behaviour_of(line), scheme.is_persons(line)
    unsure = bool(line.code) and scheme.is_unsure(line)
    status = "not scored" if not details.counts(line) else "checked" if checked else "unsure" * unsure
    notes = [DOES_NOT_FOLLOW] * (does_not_follow(line) and bool(behaviour) and not (checked or line.reviewed))
    name, colour = (behaviour.name, INKS[behaviour.hue].on_light) if behaviour else ("", INKS["grey"].on_light)
    place = clock(line.start) if timed else str(number)
    return ReportLine(number, line.start, place, line.role.title(), name, colour, status, line.text, notes)


def _gap_line(gap: Unheard) -> ReportLine:
    text = f"Not understood: {length_words((gap.end - gap.start) / SAMPLE_RATE)} of speech, until {clock(gap.end)}."
    return ReportLine(None, gap.start, clock(gap.start), "", "", INKS["grey"].on_light, "not scored", text, [])


def _facts(analysis: Analysis, details: Details, scheme: Scheme) -> list[tuple[str, str]]:
    proposed = " (proposed by the model)" * analysis.target_proposed
    facts = {
        "Clinician: ": details.clinician,
        "Client: ": details.client,
        "Date: ": details.date and f"{details.date.day} {details.date:%B %Y}",
        "Length: ": "" if analysis.duration is None else clock(analysis.duration),
        "Kind: ": details.kind,
        "Target: ": details.target_behaviour or (analysis.target and analysis.target + proposed),
        "Scheme: ": scheme.title,
        "Reviewer: ": details.reviewer,
    }
    return [(name, value) for name, value in facts.items() if value]


def _whose_ratings(details: Details) -> str:
    if not details.rated_by:
        return "A person's ratings, from 1 to 5"
    own = plain_name(details.rated_by) == plain_name(details.clinician)
    return f"Ratings by {details.rated_by}" + ", the clinician" * own + ", from 1 to 5"


def _small_print(analysis: Analysis, details: Details, scheme: Scheme) -> str:
    target = "The model read no target behaviour, so its change talk may be about something else."
    if analysis.target:
        proposed = analysis.target_proposed and analysis.target != details.target_behaviour
        target = f"Change talk was judged against “{analysis.target}”" + ", which the model proposed" * proposed + "."
    return f"{_LEVELS.format('4.2.1 and 3.1.1' if scheme is MISC else '4.2.1')} {target}"


def _review(analysis: Analysis, scored: list[Utterance], scheme: Scheme) -> str:
    coded = [line for line in scored if line.code]
    checked, total = sum(scheme.for_role(line.role).is_persons(line) for line in coded), len(coded)
    if not total:
        text = "No lines were coded, so there is nothing to score."
    elif checked == total:
        text = f"A person reviewed every coded line ({total} of {total})."
    elif checked:
        text = f"A person reviewed {checked} of {total} lines ({100 * checked // total}%). "
        text += "The rest are a model's estimates."
    else:
        text = f"No person has reviewed these codes (0 of {total} lines). "
        text += "They are a model's estimates, and some will be wrong."
    if left_out := len(analysis.utterances) - len(scored):
        text += f" Lines left out of the scores: {left_out}, hatched on the timeline."
    if analysis.not_understood:
        text += f" {how_much_not_understood(analysis)}"
    return text + " See the notices after the timeline." * bool(analysis.warnings)
