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
from mi_observer.observer_core.formats.report.gauges import Gauge, global_gauges, score_gauges
from mi_observer.observer_core.formats.report.timeline import Lanes, timeline
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.review.moments import moments
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes import MISC, SCHEMES
from mi_observer.observer_core.schemes.scheme import Scheme
from mi_observer.observer_core.scores.summary import Score, by_the_manual, summarise

TITLE = REPORT_TITLE
SCORE_KEY = "The dot is this session. The pale band is where an expert's own count would probably fall."
NO_GLOBALS = "Not rated yet. Partnership, empathy and work with change talk are rated by a person, never by the model."
TRANSCRIPT_KEY = "Checked: a person chose or confirmed the code. Unsure: the model was in doubt."
SMALL_PRINT = (
    "Reference levels come from the MITI manuals (4.2.1 and 3.1.1). They guide practice, and are no certificate. "
    "The model does not know the target behaviour, so its change talk may be about something else."
)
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
    facts: str
    review: str
    strengths_title: str
    strengths: str
    goal: str
    scores: list[Gauge]
    globals_title: str
    globals: list[Gauge]
    timeline: Lanes
    notes: str
    warnings: Sequence[str]
    moments: list[Excerpt]
    lines: list[ReportLine]
    coder: str


def report(analysis: Analysis, details: Details) -> Report:
    scored = details.scored(analysis)
    summaries = summarise(scored, timed=analysis.timed)
    scheme = SCHEMES[analysis.scheme]
    shown = summaries if scheme is MISC else summarise(scored, timed=analysis.timed, scheme=scheme)
    lines = [_line(number, line, analysis.timed, details, scheme) for number, line in enumerate(analysis.utterances, 1)]
    starts = [line.start for line in analysis.utterances]
    for note, kind in [*((pin, "Pinned") for pin in details.pins), *((each, "Comment") for each in details.comments)]:
        for line in _lines_at(note, starts, lines)[:1]:
            line.notes.append(kind + f" by {note.author}" * bool(note.author) + f": {note.text}" * bool(note.text))
    given = [Excerpt(note.text, _lines_at(note, starts, lines)) for note in details.moments or () if lines]
    return Report(
        _facts(analysis, details),
        _review(analysis, scored, details),
        "Strengths" if details.strengths.strip() else "Strengths, from the counts",
        details.strengths.strip() or _counted_strengths(by_the_manual(summaries)),
        details.goal.strip() or "None set yet. Choose one thing to practise, with your supervisor.",
        score_gauges(shown, timed=analysis.timed),
        f"Ratings by {details.rated_by}, from 1 to 5" if details.rated_by else "Supervisor's ratings, from 1 to 5",
        global_gauges(details),
        timeline(analysis, details),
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
    behaviour = (scheme if line.role == "therapist" else MISC).behaviour_of(line)
    status = "not scored" if not details.counts(line) else "checked" if line.reviewed else "unsure" * line.unsure
    name, colour = (behaviour.name, INKS[behaviour.hue].on_light) if behaviour else ("", INKS["grey"].on_light)
    place = clock(line.start) if timed else str(number)
    return ReportLine(number, line.start, place, line.role.title(), name, colour, status, line.text, [])


def _gap_line(gap: Unheard) -> ReportLine:
    text = f"Not understood: {length_words((gap.end - gap.start) / SAMPLE_RATE)} of speech, until {clock(gap.end)}."
    return ReportLine(None, gap.start, clock(gap.start), "", "", INKS["grey"].on_light, "not scored", text, [])


def _facts(analysis: Analysis, details: Details) -> str:
    facts = {
        "Clinician: ": details.clinician,
        "Client: ": details.client,
        "Date: ": details.date and f"{details.date.day} {details.date:%B %Y}",
        "Length: ": "" if analysis.duration is None else clock(analysis.duration),
        "Kind: ": details.kind,
        "Target: ": details.target_behaviour or analysis.target * (not analysis.target_proposed),
        "Reviewer: ": details.reviewer,
    }
    return "  ·  ".join(
        f"{name}{value}".replace(" ", "\N{NO-BREAK SPACE}", 4) for name, value in facts.items() if value
    )


def _review(analysis: Analysis, scored: list[Utterance], details: Details) -> str:
    coded = [line for line in scored if line.code]
    checked, total = sum(line.reviewed for line in coded), len(coded)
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


def _counted_strengths(scores: dict[str, Score]) -> str:
    found = [
        (scores["percent_complex_reflections"].top, "complex reflection", ", which can deepen the conversation"),
        (scores["percent_open_questions"].top, "open question", ", leaving the client room to talk"),
        (scores["percent_adherent"].top, "line", " that affirmed, supported or respected choice"),
        (scores["percent_complex_reflections"].rest, "simple reflection", ", showing that you listened"),
    ]
    said = [f"• {number} {noun}{'s' * (number > 1)}{why}" for number, noun, why in found if number]
    return "\n".join(said[:3]) or "The counts show none yet. A supervisor may well hear some that counts miss."
