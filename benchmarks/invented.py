"""Words invented where nobody speaks: in silence, a room's noise, and any recordings of music or noises given."""

import argparse
from itertools import cycle
from pathlib import Path

import numpy as np
from interviews import pink_noise

from mi_observer.app.commands.model_flags import add_model_flags, model_options
from mi_observer.observer_core.application.analyser import Analyser
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.audio.samples import Samples, as_one_track, silence
from mi_observer.observer_core.dialogue import SAMPLE_RATE, text_of

_MINUTE = 60 * SAMPLE_RATE


def without_speech(recordings: list[Path], minutes: int) -> Samples:
    """A minute of silence, two of noise, and then up to 15 s of each recording in turn, with pauses between."""
    rng = np.random.default_rng(0)
    hum = np.sin(2 * np.pi * 100 * np.arange(_MINUTE) / SAMPLE_RATE, dtype=np.float32)
    parts = [silence(_MINUTE, 1), pink_noise(_MINUTE, rng) * 0.003, (pink_noise(_MINUTE, rng) + hum) * 0.03]
    for path in cycle(recordings):
        if sum(map(len, parts)) >= minutes * _MINUTE:
            break
        sound = as_one_track(np.concatenate(list(AudioFile(path))))
        start = int(rng.integers(max(len(sound) - _MINUTE // 4, 1)))
        sound = np.pad(sound[start : start + _MINUTE // 4], (0, 2 * SAMPLE_RATE))
        parts.append(sound + pink_noise(len(sound), rng) * 0.002)
    return np.concatenate(parts)[: minutes * _MINUTE]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, nargs="*")
    parser.add_argument("--minutes", type=int, default=10)
    parser.add_argument("--live", action="store_true", help="through the live path, though not at real-time pace")
    add_model_flags(parser)
    flags = parser.parse_args()
    sound = without_speech(flags.recordings, flags.minutes)
    pipeline = Analyser(model_options(flags)).pipeline(live=flags.live)
    for start in range(0, len(sound), SAMPLE_RATE):
        pipeline.feed(sound[start : start + SAMPLE_RATE])
    pipeline.finish()
    analysis = pipeline.analysis()
    words = [word for line in analysis.utterances for word in line.words]
    print(f"{analysis.models['speech']}, {len(sound) / _MINUTE:.0f} minutes: {len(words)} words", text_of(words))
    print(f"{len(analysis.not_understood)} lines not understood.", *analysis.warnings)


if __name__ == "__main__":
    main()
