"""Take words out of an analysis and a log, for an erasure, an excerpt or an expiry."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from msgspec import structs

from mi_observer.observer_core.coding.coded import utterance_from
from mi_observer.observer_core.dialogue import Utterance, Word
from mi_observer.observer_core.review.entries import Entry, Span
from mi_observer.observer_core.review.recut import words_of
from mi_observer.observer_core.scores.volleys import stand_in_word

FOR_EVER = 2**62


def erased_spans(log: Iterable[Entry]) -> list[Span]:
    return [(entry.start, entry.end) for entry in log if entry.kind == "erase"]


def outside(span: Span) -> list[Span]:
    return [(-1, span[0]), (span[1], FOR_EVER)]


def lines_without(lines: Iterable[Utterance], spans: Sequence[Span]) -> tuple[Utterance, ...]:
    """What is left of a line that was cut into has no code until the model has seen it again."""
    kept = []
    for line in lines:
        if not _touches(line, spans):
            kept.append(line)
        elif words := [word for word in words_of(line) if not _touches(word, spans)]:
            kept.append(line if len(words) == len(words_of(line)) else utterance_from(words, line.role, line.id))
    return tuple(kept)


def entry_without(entry: Entry, spans: Sequence[Span]) -> Entry:
    """A comment on a passage goes with it, since it may quote it."""
    return structs.replace(entry, text="") if entry.text and any(entry.overlaps(*span) for span in spans) else entry


def wordless_entry(entry: Entry) -> Entry:
    """The goal is about the trainee, and goes on following her."""
    return entry if entry.kind == "goal" else structs.replace(entry, text="")


def wordless_line(line: Utterance) -> Utterance:
    """Keeps just what the scores need: speaking time, the number of words, and what ends a volley."""
    count = len(line.text.split())
    filler = [stand_in_word(line)] * count
    spoken = sum(each.end - each.start for each in line.words or (line,))
    text = " ".join(filler) + "?" * line.text.endswith("?")
    return replace(line, text=text, words=(Word("", line.speaker, line.start, line.start + spoken),))


def _touches(said: Utterance | Word, spans: Sequence[Span]) -> bool:
    return any(said.start < end and start < max(said.end, said.start + 1) for start, end in spans)
