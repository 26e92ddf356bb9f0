"""Words, roles and codes of recordings, clean and in worse rooms, beside plain faster-whisper.

Each recording needs a reference beside it: a .txt of `D:` and `P:` turns.
"""

import argparse
import hashlib
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
import plain
from interviews import CONDITIONS, Interview, degraded, opening, timed
from scoring import passages, same_codes, tally

from mi_observer.app.commands.model_flags import add_model_flags, model_options
from mi_observer.observer_core.application.analyser import Analyser
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.coding.coded import utterances_from_turns
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Word
from mi_observer.observer_core.downloads.store import CACHE
from mi_observer.observer_core.models.gpu import device_for

_YARDSTICK = "base.en"
_plain_model = cache(plain.load)


def plain_words(sound: Samples, name: str, device: str) -> list[Word]:
    """Kept on disk, since they do not change with our code."""
    kept = CACHE / "plain-words" / f"{name}-{device}-{hashlib.sha256(sound.tobytes()).hexdigest()[:16]}.json"
    if not kept.exists():
        kept.parent.mkdir(exist_ok=True)
        kept.write_bytes(msgspec.json.encode(plain.words(_plain_model(name, device), sound)))
    return msgspec.json.decode(kept.read_bytes(), type=list[Word])


def interview_in(path: Path, seconds: int | None, device: str) -> Interview:
    sound = np.concatenate(list(AudioFile(path)))[: seconds and seconds * SAMPLE_RATE]
    whole = timed(sound, path.with_suffix(".txt"), plain_words(sound, _YARDSTICK, device), excerpt=bool(seconds))
    return opening(whole) if seconds else whole


def ours(interview: Interview, analyser: Analyser) -> Counter[str]:
    pipeline = analyser.pipeline(live=False)
    pipeline.feed(interview.sound)
    pipeline.finish()
    heard = pipeline.analysis()
    typed = analyser.code(utterances_from_turns(interview.turns, {"therapist": "therapist", "client": "client"}), None)
    return (
        tally(interview.turns, [(line.text, line.role) for line in heard.utterances])
        + passages(interview.turns, interview.times, [line.text for line in heard.utterances])
        + same_codes(typed.utterances, heard.utterances)
        + Counter(unheard=sum(gap.end - gap.start for gap in heard.not_understood), gaps=len(heard.not_understood))
    )


def theirs(interview: Interview, name: str, device: str) -> Counter[str]:
    same, base = (
        tally(interview.turns, [(word.text, "") for word in plain_words(interview.sound, model, device)])
        for model in (name, _YARDSTICK)
    )
    return Counter(plain_errors=same["errors"], base_found=base["found"])


def show(name: str, n: Counter[str]) -> None:
    parts = [
        f"{n['words']} words, {n['errors'] / n['words']:.1%} wrong",
        f"plain {n['plain_errors'] / n['words']:.1%}, {n['found'] / n['base_found']:.1%} as many as {_YARDSTICK}"
        if n["base_found"]
        else "",
        f"{n['lost']} of {n['passages']} passages lost",
        f"right role {n['right'] / n['words']:.1%} (client {n['client_right'] / n['client']:.1%}, "
        f"short turns {n['short_right']} of {n['short']}, words heard {n['right'] / n['aligned']:.1%})",
        f"same code for {n['same']} of {n['lines']}",
        f"not understood {n['unheard'] / SAMPLE_RATE:.1f} s in {n['gaps']} lines",
    ]
    print(f"{name}: {', '.join(filter(None, parts))}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, nargs="+")
    parser.add_argument("--seconds", type=int, help="take only the whole turns in this much of each recording")
    parser.add_argument("--conditions", nargs="+", choices=CONDITIONS, default=list(CONDITIONS))
    parser.add_argument("--no-plain", action="store_true", help="leave out the comparison")
    add_model_flags(parser)
    flags = parser.parse_args()
    analyser, device = Analyser(options := model_options(flags)), device_for(options.device)
    print(analyser.pipeline(live=False).analysis().models)
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for path in flags.recordings:
        clean = interview_in(path, flags.seconds, device)
        for condition in flags.conditions:
            counts = ours(interview := degraded(clean, condition), analyser)
            if not flags.no_plain:
                counts += theirs(interview, options.whisper_for(device, live=False), device)
            show(f"  {path.name}, {condition}", counts)
            totals[condition] += counts
    for condition, counts in totals.items():
        show(condition, counts)


if __name__ == "__main__":
    main()
