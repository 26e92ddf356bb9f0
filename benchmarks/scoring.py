"""Word errors and roles against a reference transcript of `D:` (therapist) and `P:` (client) turns."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from mi_observer.observer_core.dialogue import SAMPLE_RATE, Turn, Utterance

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


def reference_turns(path: Path, excerpt: Sequence[str] | None = None) -> list[Turn]:
    """Each speaker is a role. Given what was heard in an excerpt, they end wherever that fits best."""
    parts = re.split(r"(?m)^\s*([DP])\s*[:;]", path.read_text(encoding="utf-8-sig", errors="replace"))
    roles = ["therapist" if letter == "D" else "client" for letter in parts[1::2]]
    words = [(row, word) for row, text in enumerate(parts[2::2]) for word in text.split()]
    if excerpt is not None:
        said, written = tokens(word for _, word in words), _texts(tokens(excerpt))
        ends = range(1, min(2 * len(written), len(said)) + 1)
        end = min(ends, key=lambda end: Levenshtein.distance(_texts(said[:end]), written), default=1)
        words = words[: said[end - 1].source + 1]
    return [Turn(roles[row], " ".join(word for _, word in each)) for row, each in groupby(words, lambda pair: pair[0])]


def tally(turns: Sequence[Turn], heard: Sequence[tuple[str, str]]) -> Counter[str]:
    """`heard` holds texts with their roles. Roles are counted over the reference's words, so a lost word is wrong."""
    said, written = tokens(turn.text for turn in turns), tokens(text for text, _ in heard)
    lengths = Counter(token.source for token in said)
    aligned = pairs(said, written)
    right = [token for token, other in aligned if turns[token.source].speaker == heard[other.source][1]]
    return Counter(
        words=len(said),
        found=len(written),
        errors=Levenshtein.distance(_texts(said), _texts(written)),
        aligned=len(aligned),
        right=len(right),
        client=sum(turns[token.source].speaker == "client" for token in said),
        client_right=sum(turns[token.source].speaker == "client" for token in right),
        short=sum(lengths[token.source] <= 3 for token in said),
        short_right=sum(lengths[token.source] <= 3 for token in right),
    )


def passages(turns: Sequence[Turn], times: Sequence[int], heard: Sequence[str]) -> Counter[str]:
    """How many ten-second passages hold five words or more, and how many of those lost over half of them."""
    said = tokens(turn.text for turn in turns)
    said = [token._replace(source=time // (10 * SAMPLE_RATE)) for token, time in zip(said, times, strict=True)]
    spoken, found = Counter(t.source for t in said), Counter(t.source for t, _ in pairs(said, tokens(heard)))
    full = [passage for passage, count in spoken.items() if count >= 5]
    return Counter(passages=len(full), lost=sum(2 * found[passage] < spoken[passage] for passage in full))


def same_codes(typed: Sequence[Utterance], heard: Sequence[Utterance]) -> Counter[str]:
    """Each typed line of the therapist's is held to the heard line with most of its words. A lost one is wrong."""
    shared = Counter((a.source, b.source) for a, b in pairs(*(tokens(u.text for u in each) for each in (typed, heard))))
    partners = {row: heard[other] for (row, other), _ in reversed(shared.most_common())}
    rows = [row for row, line in enumerate(typed) if line.role == "therapist" and tokens([line.text])]
    return Counter(lines=len(rows), same=sum(row in partners and partners[row].code == typed[row].code for row in rows))


def _texts(some: Sequence[Token]) -> list[str]:
    return [token.text for token in some]
