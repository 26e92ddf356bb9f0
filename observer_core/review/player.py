"""Play a recording from any point, faster or slower at the same pitch."""

import threading
import time
from collections.abc import Iterator
from contextlib import closing
from fractions import Fraction

import av
import numpy as np

from mi_observer.observer_core.audio.devices import Loudspeaker
from mi_observer.observer_core.audio.recording import Recording
from mi_observer.observer_core.audio.samples import Samples, as_one_track
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.errors import ObserverError, Unexpected
from mi_observer.observer_core.log import note_failure

SPEEDS = (0.75, 1.0, 1.25, 1.5, 1.75, 2.0)
_STEP = SAMPLE_RATE // 10
_LATENCY = 0.15


def at_speed(recording: Recording, start: int, speed: float) -> Iterator[Samples]:
    graph = av.filter.Graph()
    source = graph.add_abuffer(format="flt", sample_rate=SAMPLE_RATE, layout="mono", time_base=Fraction(1, SAMPLE_RATE))
    graph.link_nodes(source, graph.add("atempo", str(speed)), graph.add("abuffersink")).configure()
    for cursor in [*range(start, recording.length, _STEP), None]:
        frame = None
        if cursor is not None:
            samples = as_one_track(recording.read(cursor, _STEP))
            frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
            frame.sample_rate, frame.pts = SAMPLE_RATE, cursor - start
        graph.push(frame)
        while True:
            try:
                stretched = graph.pull()
            except (av.BlockingIOError, av.EOFError):
                break
            yield np.asarray(stretched.to_ndarray(), np.float32)[0]


class Player:
    """`position` and `problem` are written by the player's thread, for the window to poll."""

    def __init__(self, recording: Recording) -> None:
        self.position, self.speed = 0, 1.0
        self.problem: str | None = None
        self._recording = recording
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    @property
    def playing(self) -> bool:
        return bool(self._thread and self._thread.is_alive())

    def play(self, start: int | None = None) -> None:
        self.pause()
        self.position = max(self.position if start is None else start, 0)
        self.problem = None
        self._stopping.clear()
        self._thread = threading.Thread(target=self._run, name="player", daemon=True)
        self._thread.start()

    def pause(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        if self.playing:
            self.play()

    def _run(self) -> None:
        try:
            with closing(Loudspeaker(_LATENCY)) as loudspeaker:
                self._feed(loudspeaker)
        except ObserverError as error:
            self.problem = str(error)
        except Exception as error:
            note_failure("Playing a session failed", error)
            self.problem = str(Unexpected(error))

    def _feed(self, loudspeaker: Loudspeaker) -> None:
        start, speed, began, sent = self.position, self.speed, time.monotonic(), 0
        for block in at_speed(self._recording, start, speed):
            if self._stopping.is_set():
                return
            loudspeaker.play(block)
            sent += len(block)
            heard = min(sent, (time.monotonic() - began) * SAMPLE_RATE)  # the rest still waits in the device
            self.position = start + int(heard * speed)
        loudspeaker.finish()
        self.position = self._recording.length
