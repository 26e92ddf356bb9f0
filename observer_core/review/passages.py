"""Where a passage lies: what must go for some lines to be erased, and where a missed line fits in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from mi_observer.observer_core.coding.coded import utterance_from
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Utterance
from mi_observer.observer_core.review.entries import Span
from mi_observer.observer_core.review.erasing import MARGIN
from mi_observer.observer_core.review.recut import is_typed, touches, typed_speaker, words_of
from mi_observer.observer_core.review.reviewed import Reviewed

_TRANSCRIPT_MARGIN = 3 * SAMPLE_RATE // 2  # a transcript's times are often whole seconds, rounded down
_USUAL_WORD, _SLOWEST_WORD = 2 * SAMPLE_RATE // 5, SAMPLE_RATE
_SHORTEST_SILENCE = SAMPLE_RATE // 4


@dataclass(frozen=True)
class Erasure:
    words: Span  # the lines that were chosen
    reach: Span  # all of any correction that they were part of, and so the words that it had replaced
    sound: Span
    restated: tuple[Utterance, ...]  # the other lines within reach, to be written in again as they stand


def erasure_of(reviewed: Reviewed, rows: Sequence[int], *, times_are_guessed: bool) -> Erasure:
    chosen = [reviewed.lines[row].said for row in rows]
    others = [line.said for row, line in enumerate(reviewed.lines) if row not in rows]
    start, end = min(line.start for line in chosen), max(line.end for line in chosen)
    if reviewed.timed:
        start = max([start - MARGIN, 0, *(line.end for line in others if line.end <= start)])
        end = min([end + MARGIN, *(line.start for line in others if line.start >= end)])
    words = start, max(end, start + 1)
    reach, within = _reach(reviewed, words, others)
    sound = _whole_turns(reviewed.analysis.utterances, reach) if times_are_guessed and reviewed.timed else reach
    for stretch in reviewed.analysis.not_understood:  # a line that was typed into one may have been said anywhere in it
        if any(is_typed(line.speaker) and touches(line, (stretch.start, stretch.end)) for line in chosen):
            sound = min(sound[0], stretch.start), max(sound[1], stretch.end)
    return Erasure(words, reach, sound, tuple(filter(None, (_restated(line, words) for line in within))))


def place_for_line(reviewed: Reviewed, start: int, end: int | None, words: int) -> tuple[Span, str]:
    """Its range and its speaker. In untimed text it goes after the line that `start` lies in."""
    if not reviewed.timed:
        after = max((line.said.end for line in reviewed.lines if line.said.start <= start), default=-1)
        after -= any(is_typed(line.speaker) and line.end == after for line in reviewed.around(after, after))
        return (after, after + 1), typed_speaker()
    start = max(start, 0)
    if end is None:
        stretch = next((each for each in reviewed.not_understood if each.start <= start < each.end), None)
        fills_it = stretch and stretch.end - start <= (words + 1) * _SLOWEST_WORD
        end = stretch.end if stretch and fills_it else start + words * _USUAL_WORD
    end = max(end, start + words)
    heard = sorted((word.start, word.end) for line in reviewed.around(start, end) for word in words_of(line))
    first = max([start, *(word_end for word_start, word_end in heard if word_start <= start)])
    last = min([end, *(word_start for word_start, _ in heard if word_start > start)])
    if last - first >= max(_SHORTEST_SILENCE, (end - start) // 3):
        return (first, last), typed_speaker(fills_silence=True)
    return (start, end), typed_speaker()


def _reach(reviewed: Reviewed, words: Span, others: Sequence[Utterance]) -> tuple[Span, list[Utterance]]:
    """A correction's words are spread evenly over its range, so any of the words beneath it may be the erased ones."""
    reach, before = words, None
    within: list[Utterance] = []
    while reach != before:
        before = reach
        corrections = [entry.span for entry in reviewed.of("text") if entry.overlaps(*reach)]
        widened = [*corrections, *(side for side in ((reach[0], words[0]), (words[1], reach[1])) if side[0] < side[1])]
        within = [line for line in others if any(touches(line, span) for span in widened)]
        spans = [reach, *corrections, *((line.start, line.end) for line in within)]
        reach = min(start for start, _ in spans), max(end for _, end in spans)
    return reach, within


def _restated(line: Utterance, erased: Span) -> Utterance | None:
    if is_typed(line.speaker):
        return line
    if not (words := [word for word in words_of(line) if not touches(word, erased)]):
        return None
    left = line if len(words) == len(words_of(line)) else utterance_from(words, line.role, line.id)
    return replace(left, speaker=typed_speaker())


def _whole_turns(lines: Sequence[Utterance], span: Span) -> Span:
    """A transcript tells only when a turn began and ended. Its words may have been said anywhere in between."""
    words = sorted((word for line in lines for word in words_of(line)), key=lambda word: word.start)
    start, end = span
    if inside := [number for number, word in enumerate(words) if touches(word, span)]:
        first, last = words[inside[0]], words[inside[-1]]
        earlier = takewhile(lambda word: word.speaker == first.speaker, words[inside[0] :: -1])
        later = takewhile(lambda word: word.speaker == last.speaker, words[inside[-1] :])
        start, end = min([start, *(word.start for word in earlier)]), max([end, *(word.end for word in later)])
    return max(start - _TRANSCRIPT_MARGIN, 0), end + _TRANSCRIPT_MARGIN
