"""What the application tells whoever shows it. All are called on the owning thread."""

from collections.abc import Callable
from dataclasses import dataclass


def _nobody(*_: object) -> None:
    pass


@dataclass(frozen=True)
class Listeners:
    said: Callable[[str], object] = _nobody  # something that the user should know, and did not just ask
    unlocked: Callable[[], object] = _nobody
    locked_out: Callable[[], object] = _nobody  # another process has replaced the key
    sessions_changed: Callable[[], object] = _nobody
    engine_changed: Callable[[], object] = _nobody
    live_replaced: Callable[[], object] = _nobody  # another session is on the live view, or none
    live_moved: Callable[[], object] = _nobody  # to another state
    live_heard: Callable[[], object] = _nobody
    live_failed: Callable[[str], object] = _nobody
