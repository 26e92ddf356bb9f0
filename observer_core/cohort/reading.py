"""What is kept of a file once it has been looked at, and which session it may already be."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.matching import matching_runs
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.records import Facts
from mi_observer.observer_core.review.entries import plain_name
from mi_observer.observer_core.review.recut import spelling

_NEARLY_ALL, _FEWEST_WORDS = 0.9, 40
_PROBES, _CANDIDATES = 12, 4


@dataclass(frozen=True)
class FileReading:
    """It holds none of the words, so that thousands can be kept."""

    problem: str = ""  # why it cannot come in
    question: str = ""  # what a person must settle first
    warnings: tuple[str, ...] = ()
    source: str = ""  # this and the next two are the library's digests
    words: str = ""
    table: str = ""
    has_unnamed_codes: bool = False
    scheme: str = ""  # this and the target, from one of our own results
    target: str = ""
    like: Facts | None = None  # for a table of codes, the library's session whose words it nearly has


def spellings(lines: Iterable[Utterance]) -> list[str]:
    return [spelt for line in lines for word in line.text.split() if (spelt := spelling(word))]


def is_nearly_in(table: Sequence[str], session: Sequence[str]) -> bool:
    """A coder mends a word here and there, and may code only a sample."""
    shared = sum(size for _, _, size in matching_runs(table, session))
    return len(table) >= _FEWEST_WORDS and shared >= _NEARLY_ALL * len(table)


def session_like(library: Library, table: Sequence[str], trainee: str) -> Facts | None:
    """The index finds those that hold its longest words. Of equals, the trainee's own is tried first."""
    probes = sorted(set(table), key=lambda word: (-len(word), word))[:_PROBES]
    cards = [card for word in probes for card in library.indexed(word)]
    hits, facts = Counter(card.facts.id for card in cards), {card.facts.id: card.facts for card in cards}
    likely = [each for each, count in hits.most_common() if 2 * count >= len(probes)]
    likely.sort(key=lambda each: plain_name(facts[each].details.clinician) != plain_name(trainee))
    for session_id in likely[:_CANDIDATES]:
        with suppress(ObserverError):
            if is_nearly_in(table, spellings(line.said for line in library.open(session_id).reviewed.lines)):
                return facts[session_id]
    return None
