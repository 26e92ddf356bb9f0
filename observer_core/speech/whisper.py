"""One reading of some sound by Whisper: its words, their times, and whether to doubt them.

This drives faster-whisper's encoder, decoder and aligner directly. Its `transcribe` pads every call to 30 s and
decodes a tail again, which costs several times as much on the short stretches of live speech.
"""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens, merge_punctuations

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.coding.cutting import plain
from mi_observer.observer_core.dialogue import SAMPLE_RATE

WINDOW = 30 * SAMPLE_RATE
_SHORTEST_WINDOW = 12 * SAMPLE_RATE
_SILENT_TAIL = 3 * SAMPLE_RATE
_TOKENS_PER_SECOND = 10  # faster than anyone speaks, so only a loop reaches it
_LOOP_COMPRESSION = 2.4
_SHORTEST_REPEAT, _A_MERE_SOUND = 4, 3  # tokens
_SAID_TWICE = re.compile(r"\b([\w' ]{9,}) \1\b")  # a short encoder input can make Whisper say a sentence again


@dataclass(frozen=True)
class Way:
    """How to decode. Whisper's failures depend on this, so what one way loses another usually finds."""

    prompt: str = ""
    timestamps: bool = True
    careful: bool = False  # a full encoder input, a beam, and no long repeats


class Piece(NamedTuple):
    """A word, timed from the start of the sound that was read."""

    text: str
    start: int
    end: int
    chance: float


@dataclass(frozen=True)
class Reading:
    pieces: list[Piece]
    broken: bool = False  # a loop, an echo of the prompt or a guess
    chance_of_silence: float = 0.0  # about zero for any sound, from a model such as large-v3-turbo


class Whisper:
    def __init__(self, folder: Path, name: str, device: str, workers: int = 1, threads: int = 0) -> None:
        """As many threads as it has `workers` may read at once, each on so many `threads` of the processor."""
        compute_type = "float16" if device == "cuda" else "int8"
        self.name, self.workers = f"whisper {name} ({compute_type})", workers
        self.passes_at_once = 16 if device == "cuda" else 1
        self._whisper = WhisperModel(
            str(folder), device=device, compute_type=compute_type, cpu_threads=threads, num_workers=workers
        )
        multilingual = self._whisper.model.is_multilingual
        self._tokenizer = Tokenizer(self._whisper.hf_tokenizer, multilingual, task="transcribe", language="en")
        self._suppressed = get_suppressed_tokens(self._tokenizer, [-1])
        # tiny breaks down on a short input. So may the large models, and a GPU gains little from one.
        may_shorten = device == "cpu" and name.startswith(("base", "small"))
        self._shortest_window = _SHORTEST_WINDOW if may_shorten else WINDOW
        silence = [np.zeros(SAMPLE_RATE // 4, np.float32)]  # a missing CUDA library shows only at the first inference
        self.reports_silence = self._decode(self._encode(silence, SAMPLE_RATE), silence, Way())[0].no_speech_prob > 0.01

    def read(self, sounds: Sequence[Samples], way: Way) -> list[Reading]:
        """Each sound must fit `WINDOW`. They run as one batch, or as smaller ones if the GPU has too little memory."""
        readings: list[Reading] = []
        while batch := sounds[len(readings) :][: self.passes_at_once]:
            try:
                readings += self._read_together(batch, way)
            except RuntimeError as error:  # CTranslate2 has no narrower type
                if len(batch) == 1 or "out of memory" not in str(error):
                    raise
                self.passes_at_once = len(batch) // 2
        return readings

    def chance_of_english(self, sound: Samples) -> float:
        """Only for a multilingual model."""
        return float(dict(self._whisper.model.detect_language(self._encode([sound], WINDOW))[0])["<|en|>"])

    def chance_of_silence(self, sound: Samples) -> float:
        prompt = self._whisper.get_prompt(self._tokenizer, [])
        options = {"beam_size": 1, "max_length": 2 * len(prompt), "return_no_speech_prob": True}
        return float(self._whisper.model.generate(self._encode([sound], WINDOW), [prompt], **options)[0].no_speech_prob)

    def seconds_to_encode(self) -> float:
        """A quick measurement of this computer."""
        began = time.perf_counter()
        self._encode([np.zeros(SAMPLE_RATE, np.float32)], 12 * SAMPLE_RATE)
        return time.perf_counter() - began

    def _read_together(self, sounds: Sequence[Samples], way: Way) -> list[Reading]:
        window = max(max(map(len, sounds)) + _SILENT_TAIL, self._shortest_window)
        encoded = self._encode(sounds, WINDOW if way.careful else min(window, WINDOW))
        results = self._decode(encoded, sounds, way)
        texts = [
            without_repeated_end([t for t in each.sequences_ids[0] if t < self._tokenizer.eot]) for each in results
        ]
        frames = [len(sound) // self._whisper.feature_extractor.hop_length for sound in sounds]
        aligned = self._whisper.find_alignment(self._tokenizer, texts, encoded, frames) if any(texts) else texts
        return [
            Reading(_whole_words(words), self._is_broken(tokens, each.scores[0], sound, way), each.no_speech_prob)
            for sound, each, tokens, words in zip(sounds, results, texts, aligned, strict=True)
        ]

    def _encode(self, sounds: Sequence[Samples], window: int) -> object:
        extractor = self._whisper.feature_extractor
        features = np.stack([extractor(np.pad(sound, (0, window - len(sound)))) for sound in sounds])
        return self._whisper.encode(features[..., : window // extractor.hop_length // 2 * 2])  # (batch, mels, frames)

    def _decode(self, encoded: object, sounds: Sequence[Samples], way: Way) -> list[Any]:
        before = self._tokenizer.encode(way.prompt) if way.prompt else []
        prompt = self._whisper.get_prompt(self._tokenizer, before, not way.timestamps)
        results: list[Any] = self._whisper.model.generate(
            encoded,
            [prompt] * len(sounds),
            beam_size=3 if way.careful else 1,
            no_repeat_ngram_size=6 if way.careful else 0,
            max_length=min(max(2 * (most := max(map(_most_tokens, sounds))), len(prompt) + most), 448),
            return_scores=True,
            return_no_speech_prob=True,
            suppress_tokens=self._suppressed,
        )
        return results

    def _is_broken(self, tokens: list[int], score: float, sound: Samples, way: Way) -> bool:
        text = self._tokenizer.decode(tokens)
        looped = len(tokens) >= _most_tokens(sound) or get_compression_ratio(text) > _LOOP_COMPRESSION
        echoed = len(text) > 12 and text.strip() in way.prompt
        doubled = not way.timestamps and bool(_SAID_TWICE.search(plain(text)))
        return looped or echoed or doubled or (score < -1.0 and len(tokens) > _A_MERE_SOUND)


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


def _most_tokens(sound: Samples) -> int:
    return 12 + _TOKENS_PER_SECOND * len(sound) // SAMPLE_RATE


def _whole_words(aligned: list[Any]) -> list[Piece]:
    merge_punctuations(aligned, "\"'“¿([{", "\"'.,!?:”)]}")
    words: list[Piece] = []
    for piece in aligned:
        text, start, end = piece["word"], int(piece["start"] * SAMPLE_RATE), int(piece["end"] * SAMPLE_RATE)
        if words and text and not text.startswith(" "):  # the rest of "mm-hmm" or "3.5"
            words[-1] = words[-1]._replace(text=words[-1].text + text, end=end)
        elif re.search(r"\w", text):
            words.append(Piece(text.strip(), start, end, float(piece["probability"])))
    return words
