"""Give every stretch of speech its words, or say where it has none.

one reading of a whole pass → the stretches that fell short, read again another way → each gap that is left, alone
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mi_observer.observer_core.coding.cutting import plain
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Unheard, Word
from mi_observer.observer_core.speech.coverage import shortfall, to_its_end, unheard_in
from mi_observer.observer_core.speech.detection import FRAME, Stretch, joined
from mi_observer.observer_core.speech.invention import is_filled_in, is_invented
from mi_observer.observer_core.speech.whisper import Piece, Reading, Way, Whisper

LONGEST_PASS = 27 * SAMPLE_RATE
# Whisper copies the style of its prompt. With none it tidies speech away, and can drop punctuation for minutes.
# But a prompt also makes it skip passages, so whatever falls short is read again with none.
_VERBATIM = Way(" Um, so I, I was, like, uh, you know. Mm-hmm. Okay.")
_PLAIN, _CAREFUL = Way(), Way(careful=True)


class Transcribed(NamedTuple):
    stretch: Stretch
    words: list[Word]  # with no speaker yet


class Transcriber:
    def __init__(self, whisper: Whisper, witness: Whisper | None = None) -> None:
        """`witness` is a model that reports silence, to ask about sound that may not be speech."""
        self.whisper, self._witness = whisper, witness

    def transcribe(
        self, passes: Sequence[Sequence[Stretch]], way: Way = _VERBATIM, *, known: Collection[Stretch] = ()
    ) -> list[Transcribed]:
        """A pass's stretches are read together, and must fit `LONGEST_PASS`. Those `known` get no second try."""
        readings = self.whisper.read([joined(stretches) for stretches in passes], way)
        return [
            each
            for stretches, reading in zip(passes, readings, strict=True)
            for each in self._completed(self._first(stretches, reading), known)
        ]

    def _first(self, stretches: Sequence[Stretch], reading: Reading) -> list[Transcribed]:
        """The prompt is the usual cause of a broken reading, and doing without is far quicker than a careful one."""
        if reading.broken and not is_invented(reading, stretches, self.whisper, self._witness):
            return self._read(stretches)
        return self._accepted(stretches, reading)

    def _completed(self, found: list[Transcribed], known: Collection[Stretch]) -> list[Transcribed]:
        rows = [row for row, each in enumerate(found) if shortfall(*each) and each.stretch not in known]
        if not rows:
            return found
        for row, again in zip(rows, self._read([found[row].stretch for row in rows]), strict=True):
            if shortfall(*again) < shortfall(*found[row]) and len(again.words) > len(found[row].words):
                _put(again, row, found)
        for row in rows:
            for gap in unheard_in(*found[row]) if found[row].words or len(rows) > 1 else []:
                _put(_with(self._read([_part(found[row].stretch, gap)])[0].words, found[row], gap), row, found)
        return found

    def _read(self, stretches: Sequence[Stretch]) -> list[Transcribed]:
        return self._accepted(stretches, self.whisper.read([joined(stretches)], _PLAIN)[0])

    def _accepted(self, stretches: Sequence[Stretch], reading: Reading) -> list[Transcribed]:
        if is_invented(reading, stretches, self.whisper, self._witness):
            return [Transcribed(stretch, []) for stretch in stretches]
        if reading.broken:
            reading = self.whisper.read([joined(stretches)], _CAREFUL)[0]
        return _placed(reading.pieces, stretches, self._witness)


def _placed(pieces: Sequence[Piece], stretches: Sequence[Stretch], witness: Whisper | None) -> list[Transcribed]:
    """Give each word to its stretch, and put it on the session's clock."""
    edges = np.cumsum([0, *(len(stretch.samples) for stretch in stretches)])
    shares: list[list[Piece]] = [[] for _ in stretches]
    for piece in pieces:
        # The aligner counts the pause before a word as part of it, so its end says more about where it lies.
        place = max((piece.start + piece.end) // 2, piece.end - SAMPLE_RATE // 5)
        shares[min(int(np.searchsorted(edges[1:], place)), len(shares) - 1)].append(piece)
    return [
        Transcribed(stretch, [] if is_filled_in(own, stretch, witness) else _words(own, stretch, edge))
        for stretch, own, edge in zip(stretches, shares, edges.tolist(), strict=False)
    ]


def _words(pieces: Sequence[Piece], stretch: Stretch, edge: int) -> list[Word]:
    spans = np.clip([(p.start - edge, p.end - edge) for p in pieces], 0, len(stretch.samples)) + stretch.start
    words = [Word(piece.text, "", *span) for piece, span in zip(pieces, spans.tolist(), strict=True)]
    return [*words[:-1], *(to_its_end(word, stretch) for word in words[-1:])]


def _put(again: Transcribed, row: int, found: list[Transcribed]) -> None:
    """Words that seemed lost may only have been given to a neighbouring stretch, which then gives them up."""
    had = found[row].words
    if row and (shared := _overlap(found[row - 1].words, again.words)) > _overlap(found[row - 1].words, had):
        del found[row - 1].words[-shared:]
    elif row + 1 < len(found):
        after = found[row + 1].words
        if (shared := _overlap(again.words, after)) > _overlap(had, after):
            del after[:shared]
    found[row] = again


def _with(more: list[Word], known: Transcribed, gap: Unheard) -> Transcribed:
    """A gap's edges may cut into the words beside it, and those are not added twice."""
    before = [word for word in known.words if word.end <= (gap.start + gap.end) // 2]
    after = known.words[len(before) :]
    more = more[_overlap(before, more) :]
    if not (more := more[: len(more) - _overlap(more, after)]):
        return known
    after = [replace(word, start=min(max(word.start, more[-1].end), word.end)) for word in after]
    return Transcribed(known.stretch, before + more + after)


def _overlap(first: Sequence[Word], second: Sequence[Word]) -> int:
    """How many words both end the first and begin the second."""
    ours, theirs = ([plain(word.text) for word in words] for words in (first, second))
    return max((n for n in range(1, min(len(ours), len(theirs)) + 1) if ours[-n:] == theirs[:n]), default=0)


def _part(stretch: Stretch, gap: Unheard) -> Stretch:
    first, last = (gap.start - stretch.start) // FRAME, -((stretch.start - gap.end) // FRAME)
    samples, chances = stretch.samples[first * FRAME : last * FRAME], stretch.chances[first:last]
    return replace(stretch, start=stretch.start + first * FRAME, samples=samples, chances=chances)
