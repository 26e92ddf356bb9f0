"""The hook through which slow work reports."""

import sys
from collections.abc import Callable

Progress = Callable[[str, float | None], None]
"""Takes what is being done, and the fraction done if that is known."""


def no_progress(_doing: str, _fraction: float | None) -> None:
    pass


class TerminalProgress:
    """One line on standard error for each step, with its percentage updated in place on a real terminal."""

    def __init__(self) -> None:
        self._doing = ""

    def __call__(self, doing: str, fraction: float | None) -> None:
        if doing != self._doing:
            print(doing, file=sys.stderr, flush=True)
        elif fraction is not None and sys.stderr.isatty():
            print(f"{fraction:4.0%}", end="\r", file=sys.stderr, flush=True)
        self._doing = doing
