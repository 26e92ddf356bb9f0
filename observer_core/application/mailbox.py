"""How other threads reach the one thread that changes sessions."""

import queue
from collections.abc import Callable


class Mailbox:
    def __init__(self, wake: Callable[[], object] | None = None) -> None:
        """`wake` has the owning thread call `deliver` soon. A program with one thread needs none."""
        self._steps: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._wake = wake or self.deliver

    def post(self, step: Callable[[], object]) -> None:
        """From any thread."""
        self._steps.put(step)
        self._wake()

    def deliver(self) -> None:
        while not self._steps.empty():
            self._steps.get()()
