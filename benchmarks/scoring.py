"""Word errors and roles against a reference transcript of `D:` (therapist) and `P:` (client) turns."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

_HESITATION = re.compile(r"u+[hm]+|a+h|er|h?m+|m+h+m+")
_DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_SAME = {"ok": "okay", "alright": "all right", "gonna": "going to", "wanna": "want to", "kinda": "kind of"}
_SAME |= {str(value): name for value, name in enumerate(_DIGITS)}


class Token(NamedTuple):
    text: str
    source: int  # which of the given texts it came from


def tokens(texts: Iterable[str]) -> list[Token]:
    """Without case, punctuation, hesitations or a word said twice running."""
    found = [
        Token(part, source)
        for source, text in enumerate(texts)
        for word in re.findall(r"[a-z\d]+(?:'[a-z]+)?", text.lower().replace("’", "'"))
        if not _HESITATION.fullmatch(word)
        for part in _SAME.get(word, word).split()
    ]
    return [next(run) for _, run in groupby(found, key=lambda token: token.text)]


def pairs(first: Sequence[Token], second: Sequence[Token]) -> list[tuple[Token, Token]]:
    """The tokens that match, or stand for each other."""
    steps = Levenshtein.opcodes(_texts(first), _texts(second))
    return [
        pair
        for step in steps
        if step.tag in ("equal", "replace")
        for pair in zip(first[step.src_start : step.src_end], second[step.dest_start : step.dest_end], strict=False)
    ]


def tally(reference: Path, heard: Sequence[tuple[str, str]], *, excerpt: bool = False) -> Counter[str]:
    """`heard` holds texts with their roles. An excerpt is held to whichever beginning of the reference fits best."""
    parts = re.split(r"(?m)^\s*([DP])\s*[:;]", reference.read_text(encoding="utf-8-sig", errors="replace"))
    roles = ["therapist" if letter == "D" else "client" for letter in parts[1::2]]
    said, written = tokens(parts[2::2]), tokens(text for text, _ in heard)
    lengths = Counter(token.source for token in said)
    if excerpt:
        ends = range(1, min(2 * len(written), len(said)) + 1)
        said = said[: min(ends, key=lambda end: Levenshtein.distance(_texts(said[:end]), _texts(written)), default=1)]
    aligned = pairs(said, written)
    right = [token for token, other in aligned if roles[token.source] == heard[other.source][1]]
    return Counter(
        words=len(said),
        errors=Levenshtein.distance(_texts(said), _texts(written)),
        aligned=len(aligned),
        right=len(right),
        short=sum(lengths[token.source] <= 3 for token in said),
        short_right=sum(lengths[token.source] <= 3 for token in right),
    )


def _texts(some: Sequence[Token]) -> list[str]:
    return [token.text for token in some]
