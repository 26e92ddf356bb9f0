"""What another person is given of a session: nothing that was undone, overwritten or edited out."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from msgspec import structs

from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.review.entries import Entry, in_force, without_overwritten
from mi_observer.observer_core.review.recut import words_of
from mi_observer.observer_core.review.reviewed import Reviewed

# A word that was replaced keeps its length, so that each edit falls on the same words in both copies.
_MASK = "•"


def standing_entries(log: Sequence[Entry]) -> list[Entry]:
    """The undos go too, for whatever the other person was given before it was undone."""
    return without_overwritten(in_force(log)) + [entry for entry in log if entry.kind == "undo"]


def masked_entries(entries: Iterable[Entry], reviewed: Reviewed) -> list[Entry]:
    rivals = {rival.id for line in reviewed.lines for rival in line.rivals}
    return [
        structs.replace(entry, text=_masked(entry.text, _on_show(reviewed, entry)))
        if entry.kind == "text" and entry.id not in rivals
        else entry
        for entry in entries
    ]


def masked_analysis(reviewed: Reviewed) -> Analysis:
    def masked(line: Utterance) -> Utterance:
        shown = _on_show(reviewed, line)
        words = tuple(replace(word, text=_masked(word.text, shown)) for word in line.words)
        return replace(line, text=_masked(line.text, shown), words=words)

    return replace(reviewed.analysis.without_asides(), utterances=tuple(map(masked, reviewed.analysis.utterances)))


def fuller(held: Entry, arrived: Entry) -> Entry:
    """Of two copies of one entry, with whatever an expiry, an excerpt or a mask had taken from the one that is held."""
    if not held.text:
        return arrived
    if held.kind == "text" and len(held.text) == len(arrived.text):
        letters = (theirs if ours == _MASK else ours for ours, theirs in zip(held.text, arrived.text, strict=True))
        return structs.replace(held, text="".join(letters))
    return held


def _on_show(reviewed: Reviewed, where: Entry | Utterance) -> set[str]:
    lines = reviewed.around(where.start, where.end)
    return {part for line in lines for text in (line.text, *(w.text for w in words_of(line))) for part in text.split()}


def _masked(text: str, shown: set[str]) -> str:
    return re.sub(r"\S+", lambda word: word[0] if word[0] in shown else _MASK * len(word[0]), text)
