"""How long a trainee waits for feedback, through the real engine process. Run it on an otherwise idle computer.

The clock runs from Enter, or from Done, until the feedback is back and the reply has been saved.
"""

import argparse
import csv
import os
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from mi_observer import assets
from mi_observer.app.commands.model_flags import add_model_flags, model_options
from mi_observer.observer_core.application.drill_round import Round
from mi_observer.observer_core.application.listeners import Listeners
from mi_observer.observer_core.application.live_workspace import LiveWorkspace
from mi_observer.observer_core.application.practice import Practice
from mi_observer.observer_core.application.replies import Replies
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.audio.recording import MemoryRecording
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.drills.kinds import MOMENT
from mi_observer.observer_core.drills.reading import Cue, lines_of
from mi_observer.observer_core.drills.records import Item
from mi_observer.observer_core.drills.statements import shipped
from mi_observer.observer_core.engine.messages import Loading, Ready
from mi_observer.observer_core.speech.detection import SpeechDetector

TYPED, SPOKEN = 0.3, 1.5  # seconds


def spoken_replies() -> Iterator[MemoryRecording]:
    """The demo's stretches of speech of two seconds or more, with the pauses that pressing a button leaves."""
    sound, pause = np.concatenate(list(AudioFile(assets.DEMO))), np.zeros(SAMPLE_RATE // 2, np.float32)
    for stretch in SpeechDetector().feed(sound):
        if len(stretch.samples) >= 2 * SAMPLE_RATE:
            (recording := MemoryRecording()).append(np.concatenate([pause, stretch.samples, pause]))
            yield recording


class Trainee:
    def __init__(self, flags: argparse.Namespace) -> None:
        self._woken, self._answered = threading.Event(), False
        self.workspace = LiveWorkspace(model_options(flags), Listeners(), self._woken.set)
        self.workspace.unlock_unasked(create=True)
        self.practice, self.replies = Practice(self.workspace.access), Replies(self.workspace, _fail)

    def wait_for(self, done: Callable[[], bool]) -> None:
        while not done():
            self._woken.wait()
            self._woken.clear()
            self.workspace.mailbox.deliver()

    def time(self, item: Item, reply: str | MemoryRecording, cue: Cue | None = None) -> float:
        round, given = Round(self.practice, [item]), []
        task = replace(round.task, drill=MOMENT, cue=cue) if cue else round.task

        def check(words: str) -> None:
            self.replies.check(task, words, lambda feedback: given.append(partial(round.note, words, feedback)))

        began = time.perf_counter()
        check(reply) if isinstance(reply, str) else self.replies.hear(reply, check)
        self.wait_for(lambda: bool(given))
        given[0]()
        return time.perf_counter() - began


def _fail(message: str) -> None:
    raise SystemExit(message)


def report(name: str, times: list[float], target: float) -> bool:
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"{name}, {len(times)}: median {statistics.median(times):.2f} s, 95% {slow:.2f} s, most {max(times):.2f} s")
    return slow <= target


def main() -> None:
    add_model_flags(parser := argparse.ArgumentParser(description=__doc__))
    flags, recordings = parser.parse_args(), list(spoken_replies())[:16]
    lines = (Path(__file__).parent / "replies" / "dev.model-written.tsv").read_text(encoding="utf-8").splitlines()
    rows = [row for row in csv.DictReader(lines[1:], delimiter="\t") if row["kind"] in ("good", "hostile", "advice")]
    typed = [(Item(row["drill"], row["statement"]), row["reply"]) for row in rows[::3]]
    earlier = [
        line
        for each in list(shipped().values())[:3]
        for line in (*lines_of(each.says, "client"), *lines_of(each.deeper))
    ]
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(OBSERVER_HOME=home, OBSERVER_PASSPHRASE="only for a benchmark")
        with closing((trainee := Trainee(flags)).workspace) as workspace:
            workspace.engine.start()
            trainee.wait_for(lambda: not isinstance(workspace.engine_status, Loading))
            if not isinstance(workspace.engine_status, Ready):
                raise SystemExit("The engine did not start. Run `observer doctor`.")
            lengths = [each.length / SAMPLE_RATE for each in recordings]
            print(workspace.engine_status.models, f"Recordings of {min(lengths):.1f} to {max(lengths):.1f} s")
            moments = [
                trainee.time(item, reply, Cue((*earlier, *lines_of(shipped()[item.statement].says, "client"))[-9:]))
                for item, reply in typed[::2]
            ]
            met = [
                report("Typed, in a session's moment", moments, TYPED),
                report("Typed, in a drill", [trainee.time(*each) for each in typed], TYPED),
                report("Spoken", [trainee.time(typed[0][0], each) for each in recordings], SPOKEN),
            ]
    if not all(met):
        raise SystemExit(f"Missed: {TYPED} s for a typed reply, and {SPOKEN} s for a spoken one.")


if __name__ == "__main__":
    main()
