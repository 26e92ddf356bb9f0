"""What an export may say about a session, beyond its analysis. Everything is optional."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.schemes import MITI


@dataclass(frozen=True)
class Note:
    """A comment, a pin or a moment. Its position is in the analysis's own units, as an utterance's start is."""

    position: int
    text: str = ""  # for a moment: why it is worth hearing
    author: str = ""
    end: int | None = None  # for a moment: where its last line ends


@dataclass(frozen=True)
class Details:
    session_id: str = ""  # must not identify anyone: research rows always carry it
    client: str = ""
    clinician: str = ""
    date: datetime.date | None = None
    kind: str = ""  # such as "real" or "role-play"
    target_behaviour: str = ""
    reviewer: str = ""
    globals: Mapping[str, int] = field(default_factory=dict)  # 1 to 5, keyed as `Reviewed.ratings`
    strengths: str = ""
    goal: str = ""
    notes: str = ""
    comments: Sequence[Note] = ()
    pins: Sequence[Note] = ()
    moments: Sequence[Note] | None = None  # None has the report find them
    left_out: Sequence[tuple[int, int]] = ()  # a line whose middle is in one of these is not scored
    rated_by: str = ""  # whose the globals are
    goal_by: str = ""
    earlier_goal: str = ""  # the one that this session had; `goal` is for the next
    earlier_goal_outcome: str = ""
    words_expired: bool = False  # so there is nothing to quote

    def counts(self, line: Utterance) -> bool:
        return line.scored and not any(2 * start <= line.start + line.end <= 2 * end for start, end in self.left_out)

    def scored(self, analysis: Analysis) -> list[Utterance]:
        return [line for line in analysis.utterances if self.counts(line)]

    def stretches(self, analysis: Analysis) -> list[tuple[int, int]]:
        """Those left out here, or else those that came with an import."""
        runs = [list(run) for scored, run in groupby(analysis.utterances, lambda line: line.scored) if not scored]
        return [*self.left_out] or [(run[0].start, max(line.end for line in run)) for run in runs]

    def global_mean(self, name: str) -> float | None:
        """Of "Relational" or "Technical", once both its parts are rated."""
        parts = MITI.rating_means[name].ratings
        return sum(self.globals[part] for part in parts) / 2 if set(parts) <= self.globals.keys() else None
