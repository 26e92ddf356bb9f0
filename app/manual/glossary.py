"""The glossary's entries, and where their terms occur in a text."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from mi_observer import assets

GLOSSARY = assets.MANUAL / "glossary.md"
_ALSO = "Also: "


class Term(NamedTuple):
    name: str
    spellings: tuple[str, ...]
    meaning: str


@cache
def terms() -> tuple[Term, ...]:
    """An entry is a heading, a paragraph and, perhaps, a line of other spellings."""
    found = []
    for entry in GLOSSARY.read_text(encoding="utf-8").split("\n## ")[1:]:
        name, meaning, *rest = (" ".join(paragraph.split()) for paragraph in entry.split("\n\n"))
        others = [each for line in rest if line.startswith(_ALSO) for each in line.removeprefix(_ALSO).split(", ")]
        found.append(Term(name, (name, *others), meaning.replace("*", "")))
    return tuple(found)


def terms_in(text: str) -> Iterator[tuple[int, int, Term]]:
    """The first mention of each, with where it starts and ends."""
    pattern, by_spelling = _finder()
    seen = set()
    for found in pattern.finditer(text):
        if (term := by_spelling.get(found[1].lower())) and term not in seen:
            seen.add(term)
            yield found.start(), found.end(), term


@cache
def _finder() -> tuple[re.Pattern[str], dict[str, Term]]:
    """A code in capitals is matched only in capitals: "change" is not CHANGE."""
    spellings = {spelling: term for term in terms() for spelling in term.spellings}
    choices = (
        re.escape(each) if each.isupper() else f"(?i:{re.escape(each)})"
        for each in sorted(spellings, key=len, reverse=True)
    )
    pattern = re.compile(rf"(?<![\w-])({'|'.join(choices)})s?(?![\w-])")
    return pattern, {spelling.lower(): term for spelling, term in spellings.items()}
