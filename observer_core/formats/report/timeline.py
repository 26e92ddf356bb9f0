"""The session from left to right, in labelled lanes. Places are fractions of the width."""

from collections.abc import Sequence
from dataclasses import dataclass

from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis
from mi_observer.observer_core.formats.colours import INKS
from mi_observer.observer_core.formats.details import Details
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.schemes import MISC, SCHEMES

NOT_UNDERSTOOD_COLOUR = "#8a6100"


@dataclass(frozen=True)
class Lane:
    name: str
    colour: str
    marks: Sequence[tuple[float, float, int | None]]  # left, width, the line's number
    is_speaker: bool


@dataclass(frozen=True)
class Lanes:
    lanes: list[Lane]
    ticks: list[tuple[float, str]]
    left_out: list[tuple[float, float]]  # left, width


def timeline(analysis: Analysis, details: Details) -> Lanes:
    length = max(analysis.duration or 0, *(line.end for line in analysis.utterances), 1)
    spans = [
        (line, (line.start / length, (line.end - line.start) / length, number))
        for number, line in enumerate(analysis.utterances, 1)
    ]
    lanes = []
    for role in ("therapist", "client"):
        spoken = [mark for line, mark in spans if line.role == role]
        lanes.append(Lane(f"{role.title()} speaks", INKS["grey"].on_light, spoken, True))
        scheme = SCHEMES[analysis.scheme] if role == "therapist" else MISC
        for title, keys in scheme.groups.items():
            if (behaviour := scheme.behaviours[keys[0]]).role == role:
                marks = [mark for line, mark in spans if scheme.holds(keys, line) and details.counts(line)]
                lanes.append(Lane(title, INKS[behaviour.hue].on_light, marks, False))
    if gaps := [(gap.start / length, (gap.end - gap.start) / length, None) for gap in analysis.not_understood]:
        lanes.append(Lane("Not understood", NOT_UNDERSTOOD_COLOUR, gaps, True))
    ticks = [(0.0, "Start"), (0.5, "Halfway"), (1.0, "End")]
    if analysis.timed:
        steps = (seconds * SAMPLE_RATE for seconds in (5, 15, 30, 60, 120, 300, 600, 1800, 3600))
        step = next((step for step in steps if length / step <= 8), length // 8)
        ticks = [(time / length, clock(time)) for time in range(0, length + 1, step)]
    stretches = [
        (start / length, (min(end, length) - start) / length)
        for start, end in details.stretches(analysis)
        if start < length
    ]
    return Lanes(lanes, ticks, stretches)
