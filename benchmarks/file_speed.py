"""Time for a recording's words, speakers and codes, beside plain faster-whisper's for the words alone.

Each runs in a process of its own. Run it on an idle computer.
"""

import argparse
import multiprocessing
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import plain

from mi_observer.app.commands.model_flags import add_model_flags, model_options
from mi_observer.observer_core.application.analyser import Analyser
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.models.gpu import device_for
from mi_observer.observer_core.models.options import ModelOptions

Timing = tuple[float, float, int]  # seconds to load, seconds of work, and words


def ours(recordings: Sequence[Path], options: ModelOptions) -> Timing:
    began, analyser = time.perf_counter(), Analyser(options)
    analyser.pipeline(live=False)
    loaded = time.perf_counter()
    words = sum(len(line.words) for path in recordings for line in analyser.audio(AudioFile(path)).utterances)
    return loaded - began, time.perf_counter() - loaded, words


def theirs(recordings: Sequence[Path], options: ModelOptions, *, skip_silence: bool) -> Timing:
    began, device = time.perf_counter(), device_for(options.device)
    model, loaded = plain.load(options.whisper_for(device, live=False), device), time.perf_counter()
    sounds = (np.concatenate(list(AudioFile(path))) for path in recordings)
    words = sum(len(plain.words(model, sound, skip_silence=skip_silence)) for sound in sounds)
    return loaded - began, time.perf_counter() - loaded, words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, nargs="+")
    add_model_flags(parser)
    flags = parser.parse_args()
    runs: dict[str, Callable[[Sequence[Path], ModelOptions], Timing]] = {
        "MI Observer": ours,
        "faster-whisper": partial(theirs, skip_silence=False),
        "faster-whisper, skipping silence": partial(theirs, skip_silence=True),
    }
    timings = []
    for name, run in runs.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            timings.append(process.submit(run, flags.recordings, model_options(flags)).result())
        loading, work, words = timings[-1]
        share = f"; ours takes {timings[0][1] / work:.2f} of that" * (len(timings) > 1)
        print(f"{name}: {loading:.1f} s to load, then {work:.1f} s for {words} words{share}", flush=True)


if __name__ == "__main__":
    main()
