"""What a check says."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

Verdict = Literal["ok", "note", "problem"]
Remarks = Iterator[tuple[Verdict, str]]


class Finding(NamedTuple):
    verdict: Verdict
    subject: str
    text: str

    def __str__(self) -> str:
        return f"{self.verdict:<8} {self.subject:<11} {self.text}"
