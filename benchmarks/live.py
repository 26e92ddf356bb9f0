"""The live path beside WhisperLiveKit, both fed at real-time pace, and beside faster-whisper on the whole file.

Each recording needs a reference beside it: a .txt of `D:` and `P:` turns. Run it on an idle computer, not Windows.
"""

import argparse
import multiprocessing
import tempfile
import wave
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import contenders
import numpy as np
from contenders import Heard, Outcome
from files import interview_in
from scoring import pairs, tally, tokens

from mi_observer.app.commands.model_flags import add_model_flags, model_options
from mi_observer.observer_core.audio.samples import Samples, to_pcm16
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Turn
from mi_observer.observer_core.downloads.store import CACHE
from mi_observer.observer_core.models.gpu import device_for


def write_wav(path: Path, samples: Samples) -> Path:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(to_pcm16(samples))
    return path


def delays(words: Sequence[Heard], ours: Sequence[Heard]) -> list[float]:
    """From each of our utterances' last word to when the same word was shown, so that both have the same moments."""
    matched = pairs(tokens(word.text for word in ours), tokens(word.text for word in words))
    shown = {mine.source: words[theirs.source].shown_at for mine, theirs in matched}
    if words is ours:
        shown = dict(enumerate(word.shown_at for word in ours))
    return [at - ended for index, at in shown.items() if (ended := ours[index].utterance_ended) is not None]


def report(outcome: Outcome, ours: Outcome, references: Sequence[Sequence[Turn]], seconds: float) -> None:
    def counts(role: Callable[[Heard], str]) -> Counter[str]:
        each = zip(references, outcome.words, strict=True)
        return sum((tally(turns, [(w.text, role(w)) for w in words]) for turns, words in each), Counter())

    final, first = counts(lambda word: word.role), counts(lambda word: word.first_role)
    print(f"  WER {final['errors'] / final['words']:.1%} of {final['words']} words")
    print(f"  {outcome.cpu_seconds / seconds:.2f} CPU seconds per audio second, peak {outcome.gigabytes:.2f} GB")
    if any(word.shown_at for words in outcome.words for word in words):
        waits = [wait for pair in zip(outcome.words, ours.words, strict=True) for wait in delays(*pair)]
        median, slow = np.percentile(waits, [50, 95])
        print(f"  delay: median {median:.2f} s, 95th percentile {slow:.2f} s, over {len(waits)} utterances")
    if outcome is ours:
        shares = [each["right"] / each["words"] for each in (first, final)]
        print(f"  reference words with the right role: {shares[0]:.1%} as first shown, {shares[1]:.1%} in the end")
    for stage, spent in outcome.stage_seconds.items():
        print(f"  {stage}: {1000 * spent / seconds:.0f} ms on the clock per audio second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, nargs="+")
    parser.add_argument("--seconds", type=int, help="take only the whole turns in this much of each recording")
    parser.add_argument(
        "--peer-environment", type=Path, default=CACHE / "peer", metavar="FOLDER", help="made if absent"
    )
    parser.add_argument("--no-peer", action="store_true")
    add_model_flags(parser)
    flags = parser.parse_args()
    options = replace(model_options(flags), whisper=getattr(flags, "whisper", "base.en"))
    runs: dict[str, Callable[[Sequence[Path]], Outcome]] = {
        "MI Observer": partial(contenders.observer, options=options),
        "faster-whisper on the whole file": partial(contenders.whole_file, options=options),
    }
    if not flags.no_peer:
        runs[contenders.PEER] = partial(contenders.peer, options=options, environment=flags.peer_environment)
    interviews = [interview_in(path, flags.seconds, device_for(options.device)) for path in flags.recordings]
    sounds, references = [each.sound for each in interviews], [each.turns for each in interviews]
    seconds = sum(map(len, sounds)) / SAMPLE_RATE
    outcomes = []
    with tempfile.TemporaryDirectory() as folder:
        copies = [write_wav(Path(folder, f"{number}.wav"), sound) for number, sound in enumerate(sounds)]
        write_wav(Path(folder, "0-start.wav"), sounds[0][: 10 * SAMPLE_RATE])
        for name, run in runs.items():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                outcomes.append(process.submit(run, copies).result())
            print(f"{name}, Whisper {options.whisper}, {seconds:.0f} s", flush=True)
            report(outcomes[-1], outcomes[0], references, seconds)


if __name__ == "__main__":
    main()
