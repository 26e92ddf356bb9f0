"""Feed a file through the live path at its own pace, and note when each code first appeared."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.audio.playback import Playback
from mi_observer.observer_core.audio.recording import MemoryRecording
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Utterance, Word
from mi_observer.observer_core.events import Coded, Event
from mi_observer.observer_core.result import to_document

if TYPE_CHECKING:
    from mi_observer.observer_core.pipeline import Pipeline


@dataclass(frozen=True)
class PacedRun:
    analysis: Analysis
    shown: list[tuple[float, Utterance]]  # every reading of every utterance, with its time on the audio's clock

    def document(self) -> dict[str, Any]:
        document = to_document(self.analysis)
        lines = self.analysis.utterances
        for entry, (at, first) in zip(
            document["utterances"], self.first_shown([u.words[-1] for u in lines]), strict=True
        ):
            entry["emitted_at"], entry["first_role"] = at, first.role
        return document

    def first_shown(self, words: Sequence[Word]) -> list[tuple[float, Utterance]]:
        """The first reading to cover each word. By time, since a second hearing may spell the word differently."""
        middles = sorted({_middle(word) for word in words})
        first: dict[int, tuple[float, Utterance]] = {}
        for at, line in self.shown:
            for word in line.words:
                for middle in middles[bisect_left(middles, word.start) : bisect_right(middles, word.end)]:
                    first.setdefault(middle, (at, line))
        return [first[_middle(word)] for word in words]


def _middle(word: Word) -> int:
    return (word.start + word.end) // 2


def run_paced(file: AudioFile, pipeline: "Pipeline", show: Callable[[Utterance], None]) -> PacedRun:
    """`show` gets each utterance that holds speech not shown before."""
    shown: list[tuple[float, Utterance]] = []
    recording, playback, cursor, began = MemoryRecording(), Playback(file, aloud=False), 0, time.monotonic()

    def note(events: Iterable[Event]) -> None:
        now, reached = round(time.monotonic() - began, 3), max((line.end for _, line in shown[-50:]), default=0)
        for utterance in (event.utterance for event in events if isinstance(event, Coded)):
            shown.append((now, utterance))
            if utterance.words[-1].start + utterance.end > 2 * reached:
                show(utterance)

    playback.record(recording)
    try:
        while not recording.closed or cursor < recording.length:
            samples = recording.read(cursor, 20 * SAMPLE_RATE)
            cursor += len(samples)
            note(pipeline.feed(samples))
            if not len(samples):
                time.sleep(0.01)
    finally:
        playback.close()
    note(pipeline.finish())
    return PacedRun(pipeline.analysis().warned(playback.problem), shown)
