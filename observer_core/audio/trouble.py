"""What is wrong with a source of sound. Its thread notes it, and the window polls for it."""

from typing import NamedTuple


class Trouble(NamedTuple):
    cause: str
    advice: str = ""

    def __str__(self) -> str:
        return f"{self.cause} {self.advice}".strip()
