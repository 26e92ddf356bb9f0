"""Do memory and cost stay flat? Feeds one recording round and round through the live path, as fast as it goes."""

import argparse
import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from meters import peak_gigabytes, time_the_stages

from mi_observer.app.commands.model_flags import add_model_flags, model_options
from mi_observer.observer_core.application.analyser import Analyser
from mi_observer.observer_core.audio.files import AudioFile


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path)
    parser.add_argument("--minutes", type=int, default=180)
    add_model_flags(parser)
    flags = parser.parse_args()
    pipeline, stages = Analyser(model_options(flags)).pipeline(live=True), time_the_stages()
    seconds = cycle(AudioFile(flags.recording))
    for minute in range(10, flags.minutes + 1, 10):
        began = time.process_time()
        stages.clear()
        for _ in range(30):  # 20 s at a time, as the engine takes a backlog
            pipeline.feed(np.concatenate(list(islice(seconds, 20))))
        cost = (time.process_time() - began) / 10
        shares = ", ".join(f"{stage} {spent / stages.total():.0%}" for stage, spent in stages.most_common())
        print(f"To minute {minute}: {cost:.1f} CPU s a minute, peak {peak_gigabytes():.2f} GB ({shares})", flush=True)
    pipeline.finish()
    analysis = pipeline.analysis()
    print(f"{len(analysis.utterances)} utterances, peak {peak_gigabytes():.2f} GB", analysis.models, *analysis.warnings)


if __name__ == "__main__":
    main()
