"""The windows of the pass after a session, which may read the lines on both sides of each line."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mi_observer.observer_core.coding.encoding import HISTORY, Encoded, Encoding, Said

_BEFORE, _AFTER = 3, 1  # lines that a window holds only as context
_MOST_READ = HISTORY + 1 - _BEFORE - _AFTER


class SharedWindow(NamedTuple):
    encoded: Encoded
    ages: range  # of the lines that are read from it, in their order


def shared_windows(lines: Sequence[Said], encoding: Encoding, target: str) -> Iterator[SharedWindow]:
    """Each line is read from just one. Several share a window, which is far quicker than a window each."""
    first = 0
    while first < len(lines):
        for count, after in [*((count, _AFTER) for count in range(min(_MOST_READ, len(lines) - first), 0, -1)), (1, 0)]:
            end = min(first + count + after, len(lines))
            encoded = encoding.encode(lines[max(first - _BEFORE, 0) : end], target, anchored=False)
            if encoded.ages[0] + 1 >= end - first + min(first, count, 2):  # long lines must leave room for context
                break
        yield SharedWindow(encoded, range(end - 1 - first, end - 1 - first - count, -1))
        first += count
