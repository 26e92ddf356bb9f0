"""Give each edit the line that its author saw, even where a new analysis cut the words differently."""

import re
from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from mi_observer.observer_core.codes import ROLE_CODES, Role
from mi_observer.observer_core.coding.coded import utterance_from
from mi_observer.observer_core.dialogue import Turn, Utterance, Word, words_by_turn
from mi_observer.observer_core.review.entries import Entry, Span, new_id

# A line that a person typed whole has a speaker of its own, so that it takes no words from the lines that it overlaps.
_TYPED, _FILLS_SILENCE = "typed:", "typed:silence:"
_start = attrgetter("start")


def typed_speaker(*, fills_silence: bool = False) -> str:
    """A line that fills a silence stands in for whatever a later analysis hears there."""
    return (_FILLS_SILENCE if fills_silence else _TYPED) + new_id()[:8]


def is_typed(speaker: str) -> bool:
    return speaker.startswith(_TYPED)


def role_named(name: str) -> Role:
    return next((role for role in ROLE_CODES if role == name), "other")


def words_of(line: Utterance) -> tuple[Word, ...]:
    return line.words or tuple(words_by_turn([Turn(line.speaker, line.text, line.start, line.end)])[0])


def spelling(word: str) -> str:
    return re.sub(r"[\W_]", "", word.casefold())


def touches(said: Utterance | Word, span: Span) -> bool:
    return said.start < span[1] and span[0] < max(said.end, said.start + 1)


class Cut:
    """Lines in the order of speaking. A line whose words change loses the model's code."""

    def __init__(self, lines: Sequence[Utterance]) -> None:
        self.lines = sorted(lines, key=_start)
        self._longest = max((line.end - line.start for line in lines), default=0)
        self._merged_away: set[str] = set()  # speakers whose words have joined another's line

    def place_of(self, entry: Entry) -> int | None:
        """The line that has most in common with the entry's range, if that is at least half of either."""
        if (exact := self.exact(entry)) is not None:
            return exact
        likeness = {}
        for index in self._near(entry):
            line = self.lines[index]
            shared, length = min(line.end, entry.end) - max(line.start, entry.start), line.end - line.start
            may_be_its = (
                line.speaker == entry.speaker or not is_typed(entry.speaker) or entry.speaker in self._merged_away
            )
            if may_be_its and 2 * shared >= min(length, entry.end - entry.start):
                likeness[index] = shared / (max(line.end, entry.end) - min(line.start, entry.start))
        return max(likeness, key=likeness.__getitem__, default=None)

    def around(self, start: int, end: int) -> list[Utterance]:
        """The lines that overlap that range, or meet it."""
        first = bisect_left(self.lines, start - self._longest, key=_start)
        return [line for line in self.lines[first : bisect_right(self.lines, end, key=_start)] if line.end >= start]

    def make_room(self, entry: Entry) -> None:
        """Before any other entry applies, so that only the model's words give way."""
        if entry.speaker.startswith(_FILLS_SILENCE):
            taken = [i for i in self._near(entry) if any(_within(word, entry) for word in words_of(self.lines[i]))]
            self._take_out(taken, entry)

    def claim(self, entry: Entry) -> int | None:
        """Make one line of the words in the entry's range, leaving out a listener's "mm-hm"."""
        if entry.kind != "shape" and (exact := self.exact(entry)) is not None:
            return exact
        near = [index for index in self._near(entry) if _may_take(entry, self.lines[index])]
        inside = [(i, word) for i in near for word in words_of(self.lines[i]) if _within(word, entry)]
        if not inside:
            return None
        inside.sort(key=lambda found: found[1].start)
        speakers = [word.speaker for _, word in inside]
        heard = [each for each in speakers if not is_typed(each)]
        # A new analysis may name the voices the other way round, so the name counts only if the first word fits.
        named = any(word.speaker == entry.speaker and word.start == entry.start for _, word in inside)
        speaker = entry.speaker if named else Counter(heard or speakers).most_common(1)[0][0]
        taken = [(i, word) for i, word in inside if word.speaker == speaker or entry.choice == "every voice"]
        self._merged_away |= {word.speaker for _, word in taken if word.speaker != speaker}
        sources, words = sorted({i for i, _ in taken}), [word for _, word in taken]
        if len(sources) == 1 and len(words) == len(words_of(self.lines[sources[0]])):
            return sources[0]
        made = utterance_from([replace(word, speaker=speaker) for word in words], self.lines[sources[0]].role, 0)
        self._take_out(sources, entry)
        return self._add(made)

    def rewrite(self, entry: Entry) -> None:
        index = self.claim(entry)
        old = None if index is None else self.lines.pop(index)
        if old and old.text == entry.text:
            self._add(old)
            return
        speaker, role = (old.speaker, old.role) if old else (entry.speaker, role_named(entry.choice))
        line = Utterance(0, speaker, role, entry.text, entry.start, entry.end)
        self._add(replace(line, words=words_of(line)))

    def _take_out(self, indices: Sequence[int], entry: Entry) -> None:
        for source in [self.lines.pop(i) for i in reversed(indices)]:
            left = [word for word in words_of(source) if not _within(word, entry)]
            for piece in ([w for w in left if w.start < entry.start], [w for w in left if w.start >= entry.start]):
                if piece:
                    self._add(utterance_from(piece, source.role, 0))

    def _add(self, line: Utterance) -> int:
        insort(self.lines, line, key=_start)
        self._longest = max(self._longest, line.end - line.start)
        return self.lines.index(line, bisect_left(self.lines, line.start, key=_start))

    def exact(self, entry: Entry) -> int | None:
        for index in range(bisect_left(self.lines, entry.start, key=_start), len(self.lines)):
            line = self.lines[index]
            if line.start != entry.start:
                break
            if line.end == entry.end and line.speaker == entry.speaker:
                return index
        return None

    def _near(self, entry: Entry) -> list[int]:
        first = bisect_left(self.lines, entry.start - self._longest, key=_start)
        last = bisect_left(self.lines, entry.end, key=_start)
        return [index for index in range(first, last) if self.lines[index].end > entry.start]


def _may_take(entry: Entry, line: Utterance) -> bool:
    apart = is_typed(entry.speaker) or is_typed(line.speaker)
    return not apart or line.speaker == entry.speaker or entry.choice == "every voice"


def _within(word: Word, entry: Entry) -> bool:
    return 2 * entry.start <= word.start + word.end <= 2 * entry.end
