"""The marks that pins and breaks in the recording leave, live and in the review alike."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.formats.times import clock

if TYPE_CHECKING:
    from mi_observer.observer_core.audio.recording import Gap

PIN, BREAK = "◆", "‖"
_BREAKS = {"paused": "Paused", "lost": "Sound lost"}
PositionMark = tuple[int, str]  # a position, and its words


def pin_marks(positions: Iterable[int]) -> list[PositionMark]:
    return [(position, f"{PIN} Pinned at {clock(position)}") for position in positions]


def break_marks(gaps: Iterable["Gap"]) -> list[PositionMark]:
    return [(gap.position, f"{BREAK} {_BREAKS[gap.reason]} at {clock(gap.position)}") for gap in gaps]


def marks_by_row(marks: Iterable[PositionMark], lines: Sequence[Utterance]) -> dict[int, list[str]]:
    """Each goes under the last line to have begun before it. With no lines yet, they all wait under row 0."""
    found: dict[int, list[str]] = defaultdict(list)
    for position, words in sorted(set(marks)):
        found[max(bisect_left(lines, position, key=lambda line: line.start) - 1, 0)].append(words)
    return found
