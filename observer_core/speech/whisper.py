"""Words with their times, from one Whisper pass over a few stretches of speech.

This drives faster-whisper's encoder, decoder and aligner directly. Its `transcribe` pads every call to 30 s and
decodes a tail again, which costs several times as much on the short stretches of live speech.
"""

import re
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens, merge_punctuations

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.coding.cutting import plain
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Word
from mi_observer.observer_core.speech.detection import Stretch

WINDOW = 30 * SAMPLE_RATE
_SHORTEST_WINDOW = 12 * SAMPLE_RATE
_SILENT_TAIL = 3 * SAMPLE_RATE
_TOKENS_PER_SECOND = 8  # faster than anyone speaks, so only a loop reaches it
_LOOP_COMPRESSION = 2.4
_SHORTEST_REPEAT, _A_MERE_SOUND = 4, 3  # tokens
_SAID_TWICE = re.compile(r"\b([\w' ]{9,}) \1\b")  # a short encoder input can make Whisper say a sentence again
# Whisper copies the style of its prompt, and without one it can drop punctuation for minutes.
_STYLE = " Okay. So, how have you been? Well, not too bad, thanks."

Piece = tuple[str, int, int]  # a word, with its start and end in a pass


class Whisper:
    def __init__(self, folder: Path, name: str, device: str) -> None:
        compute_type = "float16" if device == "cuda" else "int8"
        self.name = f"whisper {name} ({compute_type})"
        self._whisper = WhisperModel(str(folder), device=device, compute_type=compute_type)
        multilingual = self._whisper.model.is_multilingual
        self._tokenizer = Tokenizer(self._whisper.hf_tokenizer, multilingual, task="transcribe", language="en")
        self._suppressed = get_suppressed_tokens(self._tokenizer, [-1])
        # tiny breaks down on a short input, and a GPU gains little from one.
        self._shortest_window = WINDOW if device == "cuda" or "tiny" in name else _SHORTEST_WINDOW
        silence = [np.zeros(SAMPLE_RATE // 4, np.float32)]  # a missing CUDA library shows only at the first inference
        self._decode(self._encode(silence, SAMPLE_RATE), silence, "", careful=False)

    def transcribe(self, passes: Sequence[Sequence[Stretch]], after: str = "") -> list[list[Word]]:
        """Return each stretch's words, with no speaker yet. `after` is what was said just before.

        A pass's stretches are heard together, and must fit `WINDOW`. The passes run as one batch.
        """
        heard = self._pieces([_joined(stretches) for stretches in passes], f"{_STYLE} {after}".rstrip())
        return [words for stretches, pieces in zip(passes, heard, strict=True) for words in _placed(pieces, stretches)]

    def chance_of_english(self, stretches: Sequence[Stretch]) -> float:
        """Only for a multilingual model."""
        languages = self._whisper.model.detect_language(self._encode([_joined(stretches)], WINDOW))[0]
        return float(dict(languages)["<|en|>"])

    def seconds_to_encode(self) -> float:
        """A quick measurement of this computer."""
        began = time.perf_counter()
        self._encode([np.zeros(SAMPLE_RATE, np.float32)], self._shortest_window)
        return time.perf_counter() - began

    def _pieces(self, sounds: Sequence[Samples], prompt: str, *, careful: bool = False) -> list[list[Piece]]:
        longest = max(map(len, sounds))
        window = WINDOW if careful else min(max(longest + _SILENT_TAIL, self._shortest_window), WINDOW)
        encoded = self._encode(sounds, window)
        readings = self._decode(encoded, sounds, prompt, careful=careful)
        kept = [tokens if careful or not doubtful else [] for tokens, doubtful in readings]
        frames = [len(sound) // self._whisper.feature_extractor.hop_length for sound in sounds]
        aligned = self._whisper.find_alignment(self._tokenizer, kept, encoded, frames) if any(kept) else kept
        return [
            self._pieces([sound], "", careful=True)[0] if doubtful and not careful else _whole_words(found)
            for sound, (_, doubtful), found in zip(sounds, readings, aligned, strict=True)
        ]

    def _encode(self, sounds: Sequence[Samples], window: int) -> object:
        extractor = self._whisper.feature_extractor
        features = np.stack([extractor(np.pad(sound, (0, window - len(sound)))) for sound in sounds])
        return self._whisper.encode(features[..., : window // extractor.hop_length // 2 * 2])  # (batch, mels, frames)

    def _decode(
        self, encoded: object, sounds: Sequence[Samples], style: str, *, careful: bool
    ) -> list[tuple[list[int], bool]]:
        """Return each text's tokens, and whether they look like a loop, an echo of the prompt or a guess."""
        prompt = self._whisper.get_prompt(self._tokenizer, self._tokenizer.encode(style) if style else [], True)
        limits = [12 + _TOKENS_PER_SECOND * len(sound) // SAMPLE_RATE for sound in sounds]
        results = self._whisper.model.generate(
            encoded,
            [prompt] * len(sounds),
            beam_size=3 if careful else 1,
            no_repeat_ngram_size=6 if careful else 0,
            max_length=min(2 * (len(prompt) + max(limits)), self._whisper.max_length),  # CTranslate2 generates half
            return_scores=True,
            return_no_speech_prob=True,
            suppress_tokens=self._suppressed,
        )
        return [self._judged(result, style, most) for result, most in zip(results, limits, strict=True)]

    def _judged(self, result: Any, style: str, most: int) -> tuple[list[int], bool]:
        decoded = [token for token in result.sequences_ids[0] if token < self._tokenizer.eot]
        tokens = without_repeated_end(decoded)
        text, unlikely = self._tokenizer.decode(tokens), result.scores[0] < -1.0
        if unlikely and result.no_speech_prob > 0.6:
            return [], False
        looped = len(tokens) >= most or get_compression_ratio(text) > _LOOP_COMPRESSION
        echoed = len(text) > 12 and text.strip() in style
        guessed = unlikely and len(tokens) > _A_MERE_SOUND
        return tokens, looped or bool(_SAID_TWICE.search(plain(text))) or echoed or guessed or not tokens


def without_repeated_end(tokens: list[int]) -> list[int]:
    """Given a short input, Whisper may miss that the sound has ended, and say its last sentence again and again."""
    kept = len(tokens)
    for period in range(_SHORTEST_REPEAT, len(tokens) // 2 + 1):
        start = len(tokens)
        while start > period and tokens[start - 1] == tokens[start - 1 - period]:
            start -= 1
        if len(tokens) - start >= period:
            kept = min(kept, start)
    return tokens[:kept]


def _joined(stretches: Sequence[Stretch]) -> Samples:
    return np.concatenate([_levelled(stretch.samples) for stretch in stretches])


def _whole_words(aligned: list[Any]) -> list[Piece]:
    merge_punctuations(aligned, "\"'“¿([{", "\"'.,!?:”)]}")
    words: list[Piece] = []
    for piece in aligned:
        text, start, end = piece["word"], int(piece["start"] * SAMPLE_RATE), int(piece["end"] * SAMPLE_RATE)
        if words and text and not text.startswith(" "):  # the rest of "mm-hmm" or "3.5"
            words[-1] = (words[-1][0] + text, words[-1][1], end)
        elif re.search(r"\w", text):
            words.append((text.strip(), start, end))
    return words


def _placed(pieces: Sequence[Piece], stretches: Sequence[Stretch]) -> list[list[Word]]:
    """Give each word to its stretch, and put it on the session's clock."""
    edges = np.cumsum([0, *(len(stretch.samples) for stretch in stretches)])
    words: list[list[Word]] = [[] for _ in stretches]
    for text, start, end in pieces:
        # The aligner counts the pause before a word as part of it, so its end says more about where it lies.
        index = min(int(np.searchsorted(edges[1:], max((start + end) // 2, end - SAMPLE_RATE // 5))), len(words) - 1)
        stretch = stretches[index]
        first, last = np.clip(np.array([start, end]) - edges[index] + stretch.start, stretch.start, stretch.end)
        words[index].append(Word(text, "", int(first), int(last)))
    return words


def _levelled(samples: Samples) -> Samples:
    """Bring a quiet speaker up to the level of a loud one."""
    return samples * np.float32(0.5 / max(float(np.abs(samples).max()), 0.005))
