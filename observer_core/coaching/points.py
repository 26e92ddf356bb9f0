"""One thing that a report says, with the lines that show it."""

from dataclasses import dataclass
from itertools import groupby


@dataclass(frozen=True)
class Example:
    """Rows of the session: the trainee's own lines, and the client's words just before them if those matter."""

    own: tuple[int, ...]
    client: tuple[int, ...] = ()

    @property
    def rows(self) -> tuple[int, ...]:
        return self.client + self.own

    @property
    def passages(self) -> list[tuple[int, ...]]:
        """Lines that one person said with nothing between them are quoted as one."""
        return [
            tuple(row for _, row in run)
            for rows in (self.client, self.own)
            for _, run in groupby(enumerate(rows), lambda each: each[1] - each[0])
        ]


@dataclass(frozen=True)
class CoachingPoint:
    key: str
    title: str
    finding: str  # what the examples show
    examples: tuple[Example, ...]  # the clearest first
    advice: str = ""  # of a step: what to do instead
    figure: str = ""  # of a step: the whole session's, exactly as the scores give it
