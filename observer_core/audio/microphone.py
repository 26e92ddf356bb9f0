"""Capture from a microphone at its own rate, into a recording, with the sound of a call beside it if wanted."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import soxr

from mi_observer.observer_core.audio.call import CallSound
from mi_observer.observer_core.audio.devices import NO_MICROPHONE, input_devices, portaudio
from mi_observer.observer_core.audio.in_step import CALL, MICROPHONE, InStep
from mi_observer.observer_core.audio.loopback import Block
from mi_observer.observer_core.audio.recording import Recording
from mi_observer.observer_core.audio.samples import Samples, to_mono
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.errors import ObserverError

_STALLED_SECONDS = 2.0
_DEAD_SECONDS = 8.0
_STOPPED = "The microphone stopped. Plug it in again, and recording will carry on by itself."
_SILENT = "The microphone gives no sound at all. Check that it is not muted and that this app may use it."


class Microphone:
    """Shows a level from the moment it is made, and keeps sound only between `record` and `pause` or `stop`.

    Sound and commands pass through one queue to one writer thread, so nothing captured before a stop is lost.
    """

    def __init__(self, name: str | None = None) -> None:
        self.name = name
        self.level = 0.0
        self.call: CallSound | None = None
        self._device_problem: str | None = None
        self._recording_problem: str | None = None
        self._in_step: InStep | None = None
        self._queue: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._recording: Recording | None = None
        self._paused = False
        self._heard_at = self._delivered_at = self._restarted_at = time.monotonic()
        self._open(rescan=False)
        self._writer = threading.Thread(target=self._write, name="microphone", daemon=True)
        self._writer.start()

    @property
    def problem(self) -> str | None:
        problems = self._recording_problem, self._device_problem, call.problem if (call := self.call) else None
        return "\n".join(filter(None, problems)) or None

    def hear_call(self, output: str | None) -> None:
        """Record what that output plays as a second track, or with None stop. A recording may only change output."""
        if self.call:
            self.call.close()
        self._queue.put(lambda: self._change_tracks(two=output is not None))
        self.call = None if output is None else CallSound(output, self._call_heard, self._call_lost)
        self._queue.put(self._expect_call)

    def record(self, recording: Recording) -> None:
        """Start, or carry on after a pause."""
        self._queue.put(lambda: self._direct_to(recording))

    def pause(self) -> None:
        self._queue.put(self._pause)

    def stop(self) -> None:
        """Close the recording. The level keeps working."""
        self._queue.put(self._stop)

    def close(self) -> None:
        self.stop()
        self.hear_call(None)
        self._queue.put(None)
        self._writer.join(timeout=5)

    def _open(self, *, rescan: bool) -> None:
        devices = input_devices(rescan=rescan)
        device = next((device for device in devices if self.name in (None, device.name)), None)
        if device is None:
            raise ObserverError(f"'{self.name}' is not connected. Choose another." if devices else NO_MICROPHONE)
        self.name = device.name
        self._resampler = soxr.ResampleStream(device.rate, SAMPLE_RATE, 1)
        library = portaudio()
        try:
            # The deep buffer rides out moments when the interpreter is too busy to take a block.
            self._stream = library.InputStream(
                device.rate, device.rate // 20, device.index, device.channels, "float32", 0.4, callback=self._capture
            )
            self._stream.start()
        except library.PortAudioError as error:
            raise ObserverError(
                f"'{device.name}' would not open. Close other programs that use it, or choose another microphone."
            ) from error

    def _capture(self, frames: Samples, _count: int, _time: Any, status: Any) -> None:
        """Runs on PortAudio's thread, and only copies and enqueues."""
        copied, overflowed, arrival = frames.copy(), bool(status.input_overflow), time.perf_counter()
        self._delivered_at = time.monotonic()
        self._queue.put(lambda: self._take(copied, overflowed, arrival))

    def _call_heard(self, block: Block) -> None:
        self._queue.put(lambda: self._take_call(block))

    def _call_lost(self) -> None:
        self._queue.put(self._mark_lost)

    def _write(self) -> None:
        while task := self._next_task():
            try:
                task()
            except ObserverError as error:  # from the recording, such as a full disk
                self._recording_problem = str(error)
        self._stream.close()

    def _next_task(self) -> Callable[[], None] | None:
        """A stall is judged by the clock, since a call keeps the queue busy."""
        while (wait := self._delivered_at + _STALLED_SECONDS - time.monotonic()) > 0:
            with suppress(queue.Empty):
                return self._queue.get(timeout=wait)
        return self._stalled

    def _take(self, frames: Samples, overflowed: bool, arrival: float) -> None:
        samples = to_mono(frames)
        self.level = float(np.abs(samples).max())
        # Many headsets give pure zeros while their wearer listens.
        listening = (call := self.call) and call.speaking and self._device_problem is None
        if self.level > 0 or listening:
            self._heard_at = time.monotonic()
        dead = time.monotonic() - self._heard_at > _DEAD_SECONDS
        newly_dead = dead and self._device_problem is None
        self._device_problem = _SILENT if dead else None
        if dead and time.monotonic() - self._restarted_at > _DEAD_SECONDS:  # a new stream often cures it
            self._restarted_at = time.monotonic()
            self._queue.put(self._restart)
        try:
            if overflowed or newly_dead:
                self._mark_lost()
        finally:  # a full disk must not cost the block
            resampled = self._resampler.resample_chunk(samples)
            arrival -= self._resampler.delay() / SAMPLE_RATE
            self._keep(self._in_step.add(MICROPHONE, resampled, arrival) if self._in_step else resampled)

    def _take_call(self, block: Block) -> None:
        if self._in_step:
            self._keep(self._in_step.add(CALL, block.samples, block.arrival))

    def _keep(self, samples: Samples) -> None:
        if not self._recording:
            self._recording_problem = None
        elif len(samples) and not self._paused:
            self._recording.append(samples)
            self._recording_problem = None

    def _flush(self) -> None:
        """What waits for the other track belongs before a start, a pause or a stop."""
        if self._in_step:
            with suppress(ObserverError):  # the recording holds it, and its next write says so again
                self._keep(self._in_step.flush())

    def _stalled(self) -> None:
        try:
            if self._device_problem != _STOPPED:
                self.level, self._device_problem = 0.0, _STOPPED
                self._mark_lost()
        finally:
            self._restart()

    def _restart(self) -> None:
        self._stream.close()  # harmless a second time
        with suppress(ObserverError):  # still away; the next stall tries again
            self._open(rescan=True)
        self._delivered_at = time.monotonic()

    def _mark_lost(self) -> None:
        if self._recording and not self._paused:
            self._recording.mark_gap("lost")

    def _change_tracks(self, *, two: bool) -> None:
        self._in_step = (self._in_step or InStep()) if two else None

    def _expect_call(self) -> None:
        if call := self.call:
            call.expect_sound(bool(self._recording) and not self._paused)

    def _direct_to(self, recording: Recording) -> None:
        self._flush()
        self._recording, self._paused = recording, False
        self._expect_call()

    def _pause(self) -> None:
        self._flush()
        self._paused = True
        self._expect_call()
        if self._recording:
            self._recording.mark_gap("paused")

    def _stop(self) -> None:
        self._flush()
        recording, self._recording = self._recording, None
        self._expect_call()
        if recording:
            recording.close()
