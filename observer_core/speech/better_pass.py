"""Put a later, better pass in place of the live text, but only where it covers the same speech."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from mi_observer.observer_core.coding.cutting import is_hesitation, plain
from mi_observer.observer_core.dialogue import Analysis, Unheard, Utterance

_MOST_MISSING = 0.4  # of a line's words. Two good hearings differ by a stammer or a "you know"
_A_PHRASE = 3  # words
_A_CLAUSE = 6  # words, which no line may lose however long it is

Pair = tuple[int, int]  # the rows of a live line and a better line that hold the same word


def merged(live: Analysis, better: Analysis) -> Analysis:
    """Lines stay whole, so each keeps the code that its own words got. A line whose role changes has no code."""
    pairs = _same_words(live.utterances, better.utterances)
    kept, dropped = _with_their_neighbours(set(_lost(live.utterances, better.utterances, pairs)), pairs)
    casting = _casting(live.utterances, better.utterances, pairs)
    lines = [line for row, line in enumerate(better.utterances) if row not in dropped]
    lines += [_recast(line, casting.get(line.speaker)) for line in map(live.utterances.__getitem__, sorted(kept))]
    if kept:
        lines = [replace(line, id=row) for row, line in enumerate(sorted(lines, key=lambda line: line.start))]
    restored, middles = [live.utterances[row] for row in sorted(kept)], _middles(lines)
    gaps = [gap for gap in better.not_understood if 2 * _overlap(gap, restored) < gap.end - gap.start]
    gaps += [
        gap
        for gap in live.not_understood
        if not _count_within(middles, gap) and not _overlap(gap, better.not_understood)
    ]
    note = f"The better pass missed some speech, so {len(kept)} of the lines are as they were heard live."
    result = replace(better, utterances=tuple(lines), not_understood=tuple(sorted(gaps, key=lambda gap: gap.start)))
    return result.warned(note if kept else None)


def _spoken(line: Utterance) -> list[str]:
    return [word for word in plain(line.text).split() if not is_hesitation(word)]


def _same_words(live: Sequence[Utterance], better: Sequence[Utterance]) -> Counter[Pair]:
    """Matched by their order and not their times, which wander by a short line's length between two hearings."""
    ours, theirs = ([(word, row) for row, line in enumerate(each) for word in _spoken(line)] for each in (live, better))
    steps = Levenshtein.opcodes([word for word, _ in ours], [word for word, _ in theirs])
    return Counter(
        (first[1], second[1])
        for step in steps
        if step.tag in ("equal", "replace")
        for first, second in zip(
            ours[step.src_start : step.src_end], theirs[step.dest_start : step.dest_end], strict=True
        )
    )


def _lost(live: Sequence[Utterance], better: Sequence[Utterance], pairs: Counter[Pair]) -> Iterator[int]:
    found: Counter[int] = Counter()
    for (row, _), count in pairs.items():
        found[row] += count
    middles = _middles(better)
    for row, line in enumerate(live):
        missing = (said := len(_spoken(line))) - found[row]
        if missing >= _A_PHRASE:
            if missing > _MOST_MISSING * said or missing >= _A_CLAUSE:
                yield row
        elif said and not found[row] and not _count_within(middles, line):
            yield row


def _with_their_neighbours(kept: set[int], pairs: Counter[Pair]) -> tuple[set[int], set[int]]:
    """The live lines to keep and the better ones to drop, so that no word stands twice and none is lost."""
    dropped: set[int] = set()
    while more := {pair for pair in pairs if (pair[0] in kept) != (pair[1] in dropped)}:
        kept |= {ours for ours, _ in more}
        dropped |= {theirs for _, theirs in more}
    return kept, dropped


def _casting(live: Sequence[Utterance], better: Sequence[Utterance], pairs: Counter[Pair]) -> dict[str, Utterance]:
    """For each live voice, a line by the voice that the better pass gave most of its words to."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (ours, theirs), count in pairs.items():
        votes[live[ours].speaker][better[theirs].speaker] += count
    if len({line.speaker for line in better}) < len({line.role for line in live} - {"other"}):
        return {}  # it heard too little to tell two people apart
    lines = {line.speaker: line for line in better}
    return {speaker: lines[each.most_common(1)[0][0]] for speaker, each in votes.items()}


def _recast(line: Utterance, like: Utterance | None) -> Utterance:
    if like is None:
        return line
    line = replace(line, speaker=like.speaker, words=tuple(replace(word, speaker=like.speaker) for word in line.words))
    if line.role == like.role:
        return line
    return Utterance(line.id, line.speaker, like.role, line.text, line.start, line.end, line.words)


def _middles(lines: Sequence[Utterance]) -> list[int]:
    return sorted((word.start + word.end) // 2 for line in lines for word in line.words)


def _count_within(places: Sequence[int], span: Utterance | Unheard) -> int:
    return bisect_right(places, span.end) - bisect_left(places, span.start)


def _overlap(gap: Unheard, spans: Sequence[Utterance | Unheard]) -> int:
    return sum(max(min(gap.end, span.end) - max(gap.start, span.start), 0) for span in spans)
