"""How an utterance and its history become tokens, for the app and for training.

There are the eight encodings of Sunkaraneni 2020, and the joint representation of Min et al. 2023. The default is
SPEAKER-SPAN-SEP:

<s> <T> How was the week? </T> </s></s> <C> Rough. </C> </s></s> <T> <U> It wore you down. </U> </T> </s>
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

Said = tuple[Role, str]
Context = Sequence[Said]
"""The history, oldest first, and last the anchor: the utterance to be coded."""


@dataclass(frozen=True)
class Scheme:
    speakers: Literal["unnamed", "text", "symbols", "spans", "embeddings"] = "unnamed"
    has_history: bool = True
    separated: bool = True
    markers_copy_separator: bool = False  # at the start of training


DEFAULT_SCHEME = "SPEAKER-SPAN-SEP"
SCHEMES = {
    "UTTER": Scheme(has_history=False),
    "CONCAT": Scheme(separated=False),
    "SEP": Scheme(),
    "SPEAKER": Scheme("text"),
    "SPEAKER-SYM": Scheme("symbols"),
    "SPEAKER-SYM-SEP": Scheme("symbols", markers_copy_separator=True),
    "SPEAKER-SPAN": Scheme("spans"),
    DEFAULT_SCHEME: Scheme("spans", markers_copy_separator=True),
    "JOINT": Scheme("embeddings"),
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
        self, tokenizer_file: Path, scheme: str = DEFAULT_SCHEME, history: int = HISTORY, most_tokens: int = MOST_TOKENS
    ) -> None:
        self.scheme, self.most_tokens = SCHEMES[scheme], most_tokens
        self.history = history if self.scheme.has_history else 0
        self.tokenizer = _read_tokenizer(tokenizer_file)
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        # An empty pair shows the backbone's own frame: [CLS] [SEP] [SEP], or <s> </s></s> </s>.
        self._first, *between, self.separator = self.tokenizer.encode("", "").ids
        self._between = between if self.scheme.separated else []
        # The markers lie beyond the vocabulary and special tokens are spelt out, so nothing typed can pose as one.
        self.tokenizer.encode_special_tokens = True
        self.first_marker: int = self.tokenizer.get_vocab_size()

    def encode(self, context: Context) -> Encoded:
        return Encoded.of(self.layout(context))

    def layout(self, context: Context) -> list[Token]:
        """Over-long input loses its oldest history first."""
        opening, text, closing = self._parts(context[-1], 0)
        half = (self.most_tokens - 6) // 2
        spans = [opening + (text if len(text) <= 2 * half else text[:half] + text[-half:]) + closing]
        room = self.most_tokens - 1 - len(spans[0])
        for age in range(1, min(self.history + 1, len(context))):
            opening, text, closing = self._parts(context[-1 - age], age)
            if len(opening) + len(text) + len(closing) > room:
                if age == 1 and room > 16:  # a reflection cannot be judged without what it answers
                    spans.append(opening + (text + closing)[len(opening) - room :])
                break
            spans.append(opening + text + closing)
            room -= len(spans[-1])
        first = Token(self._first, len(spans) - 1, NOBODY, NOT_TEXT)
        return [first, *(token for span in reversed(spans) for token in span)]

    def spelling(self, token: int) -> str:
        return self.tokenizer.id_to_token(token) or MARKERS[token - self.first_marker]

    def _parts(self, said: Said, age: int) -> tuple[list[Token], list[Token], list[Token]]:
        """What comes before an utterance's words, the words, and what comes after them."""
        role, text = said
        speaker, letter = (THERAPIST, "T") if role == "therapist" else (CLIENT, "C")
        names = [letter] if age else [letter, "U"]
        opening, closing = [], []
        if self.scheme.speakers == "text":
            opening = self.tokenizer.encode(f" {letter}:", add_special_tokens=False).ids
        if self.scheme.speakers in ("symbols", "spans"):
            opening = [self.first_marker + MARKERS.index(f"<{name}>") for name in names]
        if self.scheme.speakers == "spans":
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
