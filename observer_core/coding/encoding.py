"""How an utterance and its history become tokens, for the app and for training.

There are the eight encodings of Sunkaraneni 2020, and the joint representation of Min et al. 2023. The default is
SPEAKER-SPAN-SEP:

<s> <T> How was the week? </T> </s></s> <C> Rough. </C> </s></s> <T> <U> It wore you down. </U> </T> </s>

A target behaviour comes first, as plain words. A window that is read on both sides has no anchor, and so no <U>.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from tokenizers import BertWordPieceTokenizer, Tokenizer

from mi_observer.observer_core.codes import Role

HISTORY = 8
MOST_TOKENS = 256
MARKERS = ("<T>", "</T>", "<C>", "</C>", "<U>", "</U>")
THERAPIST, CLIENT, NOBODY = range(3)
NOT_TEXT = -1
_TARGET_AGE = HISTORY + 1  # so every line can attend to it, and it is read as none
_MOST_TARGET_TOKENS = 16

Said = tuple[Role, str]
Context = Sequence[Said]
"""The history, oldest first, and last the anchor: the utterance to be coded."""


@dataclass(frozen=True)
class EncodingStyle:
    speakers: Literal["unnamed", "text", "symbols", "spans", "embeddings"] = "unnamed"
    has_history: bool = True
    separated: bool = True
    markers_copy_separator: bool = False  # at the start of training


DEFAULT_ENCODING = "SPEAKER-SPAN-SEP"
ENCODINGS = {
    "UTTER": EncodingStyle(has_history=False),
    "CONCAT": EncodingStyle(separated=False),
    "SEP": EncodingStyle(),
    "SPEAKER": EncodingStyle("text"),
    "SPEAKER-SYM": EncodingStyle("symbols"),
    "SPEAKER-SYM-SEP": EncodingStyle("symbols", markers_copy_separator=True),
    "SPEAKER-SPAN": EncodingStyle("spans"),
    DEFAULT_ENCODING: EncodingStyle("spans", markers_copy_separator=True),
    "JOINT": EncodingStyle("embeddings"),
}


class Token(NamedTuple):
    id: int
    age: int  # how many utterances before the anchor it lies
    speaker: int
    offset: int  # of its last character in the utterance's text, or NOT_TEXT


class Encoded(NamedTuple):
    tokens: list[int]
    ages: list[int]
    speakers: list[int]

    @classmethod
    def of(cls, layout: Sequence[Token]) -> "Encoded":
        return cls([t.id for t in layout], [t.age for t in layout], [t.speaker for t in layout])


class Encoding:
    def __init__(
        self, tokenizer_file: Path, name: str = DEFAULT_ENCODING, history: int = HISTORY, most_tokens: int = MOST_TOKENS
    ) -> None:
        self.style, self.most_tokens = ENCODINGS[name], most_tokens
        self.history = history if self.style.has_history else 0
        self.tokenizer = _read_tokenizer(tokenizer_file)
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        # An empty pair shows the backbone's own frame: [CLS] [SEP] [SEP], or <s> </s></s> </s>.
        self._first, *between, self.separator = self.tokenizer.encode("", "").ids
        self._between = between if self.style.separated else []
        # The markers lie beyond the vocabulary and special tokens are spelt out, so nothing typed can pose as one.
        self.tokenizer.encode_special_tokens = True
        self.first_marker: int = self.tokenizer.get_vocab_size()

    def encode(self, context: Context, target: str = "", *, anchored: bool = True) -> Encoded:
        return Encoded.of(self.layout(context, target, anchored=anchored))

    def layout(self, context: Context, target: str = "", *, anchored: bool = True) -> list[Token]:
        """Over-long input loses its oldest history first."""
        aim = self._target(target)
        opening, text, closing = self._parts(context[-1], 0, anchor=anchored)
        half = (self.most_tokens - 6 - len(aim)) // 2
        spans = [opening + (text if len(text) <= 2 * half else text[:half] + text[-half:]) + closing]
        room = self.most_tokens - 1 - len(aim) - len(spans[0])
        for age in range(1, min(self.history + 1, len(context))):
            opening, text, closing = self._parts(context[-1 - age], age)
            if len(opening) + len(text) + len(closing) > room:
                if age == 1 and room > 16:  # a reflection cannot be judged without what it answers
                    spans.append(opening + (text + closing)[len(opening) - room :])
                break
            spans.append(opening + text + closing)
            room -= len(spans[-1])
        first = Token(self._first, len(spans) - 1, NOBODY, NOT_TEXT)
        return [first, *aim, *(token for span in reversed(spans) for token in span)]

    def spelling(self, token: int) -> str:
        return self.tokenizer.id_to_token(token) or MARKERS[token - self.first_marker]

    def _target(self, target: str) -> list[Token]:
        if not (words := " ".join(target.lower().split())):
            return []
        tokens = self.tokenizer.encode(f" Goal: {words}", add_special_tokens=False).ids
        kept = tokens[: min(_MOST_TARGET_TOKENS, self.most_tokens // 4)]
        return [Token(token, _TARGET_AGE, NOBODY, NOT_TEXT) for token in [*kept, *self._between]]

    def _parts(self, said: Said, age: int, *, anchor: bool = False) -> tuple[list[Token], list[Token], list[Token]]:
        """What comes before an utterance's words, the words, and what comes after them."""
        role, text = said
        speaker, letter = (THERAPIST, "T") if role == "therapist" else (CLIENT, "C")
        names = [letter, "U"] if anchor else [letter]
        opening, closing = [], []
        if self.style.speakers == "text":
            opening = self.tokenizer.encode(f" {letter}:", add_special_tokens=False).ids
        if self.style.speakers in ("symbols", "spans"):
            opening = [self.first_marker + MARKERS.index(f"<{name}>") for name in names]
        if self.style.speakers == "spans":
            closing = [self.first_marker + MARKERS.index(f"</{name}>") for name in reversed(names)]
        closing += self._between if age else [self.separator]
        words = self.tokenizer.encode(" " + text.replace("’", "'"), add_special_tokens=False)
        spelt = zip(words.ids, words.offsets, strict=True)
        return (
            [Token(token, age, speaker, NOT_TEXT) for token in opening],
            [Token(token, age, speaker, max(end - 2, 0)) for token, (_, end) in spelt],
            [Token(token, age, speaker, NOT_TEXT) for token in closing],
        )


def _read_tokenizer(file: Path) -> Tokenizer:
    if file.suffix == ".json":
        return Tokenizer.from_file(str(file))
    # A bare vocabulary does not say whether its model keeps case, but its words show it.
    cased = any(word.isalpha() and word.istitle() for word in file.read_text(encoding="utf-8").split())
    return Tokenizer.from_str(BertWordPieceTokenizer(str(file), lowercase=not cased).to_str())
