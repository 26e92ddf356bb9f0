"""Words and roles of whole recordings, each with a .txt of `D:` and `P:` turns beside it."""

import argparse
import time
from collections import Counter
from pathlib import Path

from scoring import tally

from mi_observer.app.commands.model_flags import add_model_flags, model_options
from mi_observer.observer_core.application.analyser import Analyser
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.dialogue import SAMPLE_RATE


def show(name: str, counts: Counter[str]) -> None:
    print(
        f"{name}: WER {counts['errors'] / counts['words']:.1%}, right role {counts['right'] / counts['aligned']:.1%}, "
        f"in turns of up to three words {counts['short_right'] / max(counts['short'], 1):.1%}, "
        f"{counts['work'] / counts['length']:.2f} CPU seconds per audio second",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, nargs="+")
    add_model_flags(parser)
    flags = parser.parse_args()
    analyser, total = Analyser(model_options(flags)), Counter[str]()
    print(analyser.pipeline(live=False).analysis().models)
    for path in flags.recordings:
        began = time.process_time()
        analysis = analyser.audio(AudioFile(path))
        counts = Counter(work=round((time.process_time() - began) * SAMPLE_RATE), length=analysis.duration or 0)
        counts += tally(path.with_suffix(".txt"), [(line.text, line.role) for line in analysis.utterances])
        show(" ".join([path.name, *analysis.warnings]), counts)
        total += counts
    show("All", total)


if __name__ == "__main__":
    main()
