"""What a comment quotes from the session, so that erasing a passage reaches it wherever it stands, in any copy."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import structs

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.review.entries import IN_OWN_WORDS, Entry, Quote, Span
from mi_observer.observer_core.review.everyday_words import EVERYDAY_WORDS
from mi_observer.observer_core.review.recut import words_of

ERASED = "[erased]"
UNSPACED = (
    "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Thai, Lao, Japanese and Chinese, where a letter must do for a word
)
_WORD = re.compile(rf"{re.escape(ERASED)}|[{UNSPACED}]|[^\W_{UNSPACED}]+")
_RUN = 3  # words in a row, however ordinary
_LONG = 4  # letters; a shorter word is a quotation by itself only if it is a name or a number
_MOST_PLACES = 20  # said more often, it is no secret of one passage

WordRun = tuple[str, ...]


def with_quotes(entries: Iterable[Entry], transcripts: Iterable[Iterable[Utterance]]) -> list[Entry]:
    """What was noted before stays noted: the words that it rested on may be gone."""
    entries = list(entries)
    if any(map(_may_quote, entries)):
        for places in map(_places, transcripts):
            entries = [_noted(entry, places) if _may_quote(entry) else entry for entry in entries]
    return entries


def unquoted(entry: Entry, erased: Sequence[Span]) -> Entry:
    """Without the words that were said nowhere but in erased passages. Each leaves a mark, so the count stays."""
    gone = {
        number
        for quote in entry.quotes
        if all(any(start < span[1] and span[0] < max(end, start + 1) for span in erased) for start, end in quote.places)
        for number in range(quote.first, quote.first + quote.count)
    }
    if not gone:
        return entry
    numbers = iter(range(len(entry.text)))
    return structs.replace(entry, text=_WORD.sub(lambda word: ERASED if next(numbers) in gone else word[0], entry.text))


def _may_quote(entry: Entry) -> bool:
    return bool(entry.text) and entry.kind in IN_OWN_WORDS


def _places(lines: Iterable[Utterance]) -> dict[WordRun, set[Span]]:
    places: dict[WordRun, set[Span]] = defaultdict(set)
    telling = set()
    for line in lines:
        said = [(part, word) for word in words_of(line) for part in _WORD.findall(word.text)]
        parts = [part.casefold() for part, _ in said]
        for number, (part, word) in enumerate(said):
            places[parts[number],].add((word.start, word.end))
            if parts[number] not in EVERYDAY_WORDS and (len(part) >= _LONG or part.isdigit() or part[0].isupper()):
                telling.add(parts[number])
            if number + _RUN <= len(said):
                places[tuple(parts[number : number + _RUN])].add((word.start, said[number + _RUN - 1][1].end))
    return {phrase: spans for phrase, spans in places.items() if len(phrase) > 1 or phrase[0] in telling}


def _noted(entry: Entry, places: dict[WordRun, set[Span]]) -> Entry:
    words = [word.casefold() for word in _WORD.findall(entry.text)]
    quotes = set(entry.quotes)
    for first in range(len(words)):
        for count in (1, _RUN):
            spans = places.get(phrase := tuple(words[first : first + count]), set())
            if len(phrase) == count and 0 < len(spans) <= _MOST_PLACES:
                quotes.add(Quote(first, count, tuple(sorted(spans))))
    return structs.replace(entry, quotes=tuple(sorted(quotes)))
