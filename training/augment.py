"""Make written dialogue look like what Whisper hears, and caption text look like what Whisper writes."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from mi_observer.training.sessions import CorpusLine

_HESITATION = re.compile(r"\b(?:u[hm]+|er)\b,? ?|\[[^\]]*\] ?|\b(\w+)-+ ?(?=\1\b)", re.IGNORECASE)


def without_punctuation(text: str) -> str:
    return " ".join(re.findall(r"[\w']+(?:-\w+)*", text.lower().replace("’", "'"))) or text


def augmented(lines: Sequence[CorpusLine], chance: random.Random) -> list[CorpusLine]:
    """A window changes as a whole, since a recogniser keeps one style for minutes."""
    texts = [line.text for line in lines]
    if chance.random() < 0.5:
        texts = [_HESITATION.sub("", text).strip() or text for text in texts]
    style = chance.random()
    if style < 0.2:
        texts = [without_punctuation(text) for text in texts]
    elif style < 0.65:  # or "no punctuation" would come to mean whatever the caption corpus is rich in
        texts = [_punctuated(text, line) for text, line in zip(texts, lines, strict=True)]
    if chance.random() < 0.3:
        heard = " ".join(texts).split()
        texts = [_misheard(text, heard, chance) for text in texts]
    if chance.random() < 0.08:
        texts[-1] = _fragment(texts[-1], chance)
    return [replace(line, text=text) for line, text in zip(lines, texts, strict=True)]


def _punctuated(text: str, line: CorpusLine) -> str:
    if re.search(r"[.?!,]|-$", text) or not line.codes:
        return text
    return text[0].upper() + text[1:] + ("?" if set(line.codes) <= {"QUC", "QUO"} else ".")


def _misheard(text: str, heard: list[str], chance: random.Random) -> str:
    def hear(word: str) -> str:
        alike = [other for other in heard if other[0] == word[0] and other != word]
        return chance.choice(["", *alike]) if chance.random() < 0.08 else word

    return " ".join(filter(None, map(hear, text.split()))) or text


def _fragment(text: str, chance: random.Random) -> str:
    words = text.split()
    return " ".join(words[: round(len(words) * chance.uniform(0.65, 0.9))]) if len(words) >= 8 else text
