"""Python frees cycles on whichever thread is allocating, and a Qt object freed off its own thread can crash the app."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle

from PySide6.QtCore import QTimer

_TICK_MILLISECONDS = 1000
_GENERATIONS = [1] * 29 + [2]  # looking through the oldest objects is slow, so it is done seldom


@contextmanager
def collecting_on_this_thread() -> Iterator[None]:
    """Its event loop does the collecting."""
    generations, timer = cycle(_GENERATIONS), QTimer(interval=_TICK_MILLISECONDS)
    timer.timeout.connect(lambda: gc.collect(next(generations)))
    timer.start()
    gc.disable()
    try:
        yield
    finally:
        timer.stop()
        gc.enable()
