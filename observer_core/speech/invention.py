"""Were there any words? Given a cough or a chord, Whisper writes "Thank you.", and it would get a code."""

import re
from collections.abc import Sequence

import numpy as np

from mi_observer.observer_core.coding.cutting import plain
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.speech.coverage import A_WORD, speech_in
from mi_observer.observer_core.speech.detection import FRAME, Stretch, joined
from mi_observer.observer_core.speech.whisper import Piece, Reading, Whisper

_PLAINLY, _FOR_LONG_ENOUGH = 0.9, SAMPLE_RATE // 3  # the detector's chance of speech, and for how long
_MUCH_SPEECH = 3 * SAMPLE_RATE // 2
_A_WILD_GUESS, _A_GUESS, _LIKELY = 0.05, 0.15, 0.3  # Whisper's mean chance for its words
_MAYBE_SILENT, _SILENT = 0.2, 0.55
_HABIT = re.compile(r"(?:(?:thank you|thanks)(?: for watching| very much)? ?|bye ?|you ?)+")  # from videos' endings


def is_invented(reading: Reading, stretches: Sequence[Stretch], reader: Whisper, witness: Whisper | None) -> bool:
    """Where the detector doubts a whole pass, its words need a model that reports silence to vouch for them."""
    longest, chance = max(map(speech_in, stretches)), _chance_of(reading.pieces)
    if longest >= _MUCH_SPEECH:
        return False
    if reading.broken or chance < _A_WILD_GUESS:
        return True
    if any(map(_is_plainly_speech, stretches)):
        return False
    if chance < _A_GUESS or reading.chance_of_silence > _SILENT:
        return True
    if longest >= A_WORD and reader.reports_silence and reading.chance_of_silence < _MAYBE_SILENT and chance > _LIKELY:
        return False
    return _hears_nothing(witness, stretches) if witness else not reader.reports_silence


def is_filled_in(pieces: Sequence[Piece], stretch: Stretch, witness: Whisper | None) -> bool:
    """Among real speech, a noise may be given words too."""
    if not pieces or speech_in(stretch) >= _MUCH_SPEECH:
        return False
    if _HABIT.fullmatch(plain(" ".join(piece.text for piece in pieces))):
        return _chance_of(pieces) < _LIKELY or (witness is not None and _hears_nothing(witness, [stretch]))
    return not speech_in(stretch) and _chance_of(pieces) < _A_GUESS


def _is_plainly_speech(stretch: Stretch) -> bool:
    return FRAME * int(np.sum(stretch.chances >= _PLAINLY)) >= _FOR_LONG_ENOUGH


def _hears_nothing(witness: Whisper, stretches: Sequence[Stretch]) -> bool:
    return witness.chance_of_silence(joined(stretches)) > _SILENT


def _chance_of(pieces: Sequence[Piece]) -> float:
    """The geometric mean, because "for watching" is all but certain once "Thanks" has been guessed."""
    return float(np.exp(np.mean(np.log([piece.chance + 1e-6 for piece in pieces])))) if pieces else 0.0
