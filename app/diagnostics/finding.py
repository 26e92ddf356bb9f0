"""What a check says."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

State = Literal["ok", "note", "problem"]
Said = Iterator[tuple[State, str]]


class Finding(NamedTuple):
    state: State
    subject: str
    text: str

    def __str__(self) -> str:
        return f"{self.state:<8} {self.subject:<11} {self.text}"
