"""The session from left to right, in labelled lanes. Places are fractions of the width."""

from collections.abc import Callable
from dataclasses import dataclass

from mi_observer.observer_core.codes import Code
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Utterance
from mi_observer.observer_core.formats.colours import INKS
from mi_observer.observer_core.formats.details import Details
from mi_observer.observer_core.formats.times import clock

NOT_UNDERSTOOD_COLOUR = "#8a6100"
_LANES: list[tuple[str, Code | None, Callable[[Utterance], bool]]] = [
    ("Therapist speaks", None, lambda line: line.role == "therapist"),
    ("Reflections", "REC", lambda line: line.code in ("RES", "REC")),
    ("Open questions", "QUO", lambda line: line.code == "QUO"),
    ("Closed questions", "QUC", lambda line: line.code == "QUC"),
    ("MI-adherent", "MIA", lambda line: line.code == "MIA" and bool(line.substantive)),
    ("Non-adherent", "MIN", lambda line: line.code == "MIN"),
    ("Client speaks", None, lambda line: line.role == "client"),
    ("Change talk", "CHANGE", lambda line: line.code == "CHANGE"),
    ("Sustain talk", "SUSTAIN", lambda line: line.code == "SUSTAIN"),
]


@dataclass(frozen=True)
class Lane:
    name: str
    colour: str
    marks: list[tuple[float, float, int | None]]  # left, width, the line's number
    is_speaker: bool


@dataclass(frozen=True)
class Timeline:
    lanes: list[Lane]
    ticks: list[tuple[float, str]]
    left_out: list[tuple[float, float]]  # left, width


def timeline(analysis: Analysis, details: Details) -> Timeline:
    length = max(analysis.duration or 0, *(line.end for line in analysis.utterances), 1)
    lanes = [
        Lane(
            name,
            INKS[code].on_light,
            [
                (line.start / length, (line.end - line.start) / length, number)
                for number, line in enumerate(analysis.utterances, 1)
                if holds(line) and (code is None or details.counts(line))
            ],
            code is None,
        )
        for name, code, holds in _LANES
    ]
    if gaps := [(gap.start / length, (gap.end - gap.start) / length, None) for gap in analysis.not_understood]:
        lanes.append(Lane("Not understood", NOT_UNDERSTOOD_COLOUR, list(gaps), True))
    ticks = [(0.0, "Start"), (0.5, "Halfway"), (1.0, "End")]
    if analysis.timed:
        steps = (seconds * SAMPLE_RATE for seconds in (5, 15, 30, 60, 120, 300, 600, 1800, 3600))
        step = next((step for step in steps if length / step <= 8), length // 8)
        ticks = [(time / length, clock(time)) for time in range(0, length + 1, step)]
    stretches = [
        (start / length, (min(end, length) - start) / length) for start, end in details.left_out if start < length
    ]
    return Timeline(lanes, ticks, stretches)
