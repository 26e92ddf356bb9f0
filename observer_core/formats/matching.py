"""Which words of a transcript are which words of its recording, in time that grows with their length alone."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

_LANDMARK = 4  # words in a row


def matching_runs(first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Each run's start in both, and its length. An edit distance is quadratic, so it runs only between landmarks."""
    edges = [(0, 0), *_in_order(_landmarks(first, second)), (len(first), len(second))]
    for (a, b), (a_end, b_end) in pairwise(edges):
        for block in Levenshtein.editops(first[a:a_end], second[b:b_end]).as_matching_blocks():
            yield a + block.a, b + block.b, block.size


def _landmarks(first: Sequence[str], second: Sequence[str]) -> list[tuple[int, int]]:
    """Where a few words come once in each. They are kept apart, so that none chops another into single words."""
    there = _said_once(second)
    found: list[tuple[int, int]] = []
    for words, place in _said_once(first).items():
        if words in there and (not found or place >= found[-1][0] + _LANDMARK):
            found.append((place, there[words]))
    return found


def _said_once(words: Sequence[str]) -> dict[tuple[str, ...], int]:
    runs = [tuple(words[place : place + _LANDMARK]) for place in range(len(words) - _LANDMARK + 1)]
    counts = Counter(runs)
    return {run: place for place, run in enumerate(runs) if counts[run] == 1}


def _in_order(landmarks: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The longest chain that runs forwards in both, which leaves out those that match by chance."""
    ends: list[int] = []
    lengths = []
    for _, place in landmarks:
        lengths.append(bisect_left(ends, place))
        ends[lengths[-1] : lengths[-1] + 1] = [place]
    chain: list[tuple[int, int]] = []
    for landmark, length in zip(reversed(landmarks), reversed(lengths), strict=True):
        if length == len(ends) - 1 - len(chain):
            chain.append(landmark)
    return chain[::-1]
