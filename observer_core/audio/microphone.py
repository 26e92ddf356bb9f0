"""Capture from a microphone at its own rate, into a recording, with the sound of a call beside it if wanted."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import soxr

from mi_observer.observer_core.audio.call import CallSound
from mi_observer.observer_core.audio.devices import Capture, rescan_even_if_playing
from mi_observer.observer_core.audio.loopback import CallBlock
from mi_observer.observer_core.audio.recording import Recording
from mi_observer.observer_core.audio.samples import Samples, to_mono
from mi_observer.observer_core.audio.track_aligner import CALL, MICROPHONE, TrackAligner
from mi_observer.observer_core.audio.trouble import Trouble
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.log import note_failure

_STALLED_SECONDS = 2.0
_DEAD_SECONDS = 8.0
_STOPPED = Trouble("The microphone stopped.", "Plug it in again, and recording will carry on by itself.")
_SILENT = Trouble("The microphone gives no sound at all.", "Check that it is not muted and that this app may use it.")
_AFTER_A_FAULT = "What came before is safe. If the time has stopped counting, press Stop and record again."


class Microphone:
    """Shows a level from the moment it is made, and keeps sound only between `record` and `pause` or `stop`.

    Sound and commands pass through one queue to one writer thread, so nothing captured before a stop is lost.
    """

    def __init__(self, name: str | None = None) -> None:
        self.name = name
        self.level = 0.0
        self.call: CallSound | None = None
        self._device_trouble: Trouble | None = None
        self._recording_trouble: Trouble | None = None
        self._fault: Trouble | None = None  # it stays until the next recording, or it could pass unseen
        self._failing = False  # since the last sound that was kept
        self._aligner: TrackAligner | None = None
        self._queue: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._recording: Recording | None = None
        self._paused = False
        self._heard_at = self._delivered_at = self._restarted_at = time.monotonic()
        self._open(rescan=False)
        self._writer = threading.Thread(target=self._write, name="microphone", daemon=True)
        self._writer.start()

    @property
    def troubles(self) -> list[Trouble]:
        from_call = call.trouble if (call := self.call) else None
        return list(filter(None, [self._fault, self._recording_trouble, self._device_trouble, from_call]))

    @property
    def problem(self) -> str | None:
        return "\n".join(map(str, self.troubles)) or None

    @property
    def cause(self) -> str | None:
        return next((trouble.cause for trouble in self.troubles), None)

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
        self._stream = Capture(self.name, self._capture, rescan=rescan)
        self.name = self._stream.device.name
        self._resampler = soxr.ResampleStream(self._stream.device.rate, SAMPLE_RATE, 1)

    def _capture(self, frames: Samples, overflowed: bool) -> None:
        """Runs on PortAudio's thread, and only enqueues."""
        arrival, self._delivered_at = time.perf_counter(), time.monotonic()
        self._queue.put(lambda: self._take(frames, overflowed, arrival))

    def _call_heard(self, block: CallBlock) -> None:
        self._queue.put(lambda: self._take_call(block))

    def _call_lost(self) -> None:
        self._queue.put(self._mark_lost)

    def _write(self) -> None:
        while task := self._next_task():
            self._attempt(task)
        self._stream.close()

    def _attempt(self, task: Callable[[], None]) -> None:
        """No error ends the writer, since the next block may well be kept."""
        try:
            task()
        except ObserverError as error:  # from the recording, such as a full disk
            self._recording_trouble = Trouble(str(error))
        except Exception as error:
            self._fault = Trouble(f"Some sound could not be recorded ({type(error).__name__}).", _AFTER_A_FAULT)
            if not self._failing:
                self._failing = True
                note_failure("The microphone's writer failed", error)
                self._attempt(self._mark_lost)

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
        listening = (call := self.call) and call.speaking and self._device_trouble is None
        if self.level > 0 or listening:
            self._heard_at = time.monotonic()
        dead = time.monotonic() - self._heard_at > _DEAD_SECONDS
        newly_dead = dead and self._device_trouble is None
        self._device_trouble = _SILENT if dead else None
        if dead and time.monotonic() - self._restarted_at > _DEAD_SECONDS:  # a new stream often cures it
            self._restarted_at = time.monotonic()
            self._queue.put(self._restart)
        try:
            if overflowed or newly_dead:
                self._mark_lost()
        finally:  # a full disk must not cost the block
            resampled = self._resampler.resample_chunk(samples)
            arrival -= self._resampler.delay() / SAMPLE_RATE
            self._keep(self._aligner.add(MICROPHONE, resampled, arrival) if self._aligner else resampled)

    def _take_call(self, block: CallBlock) -> None:
        if self._aligner:
            self._keep(self._aligner.add(CALL, block.samples, block.arrival))

    def _keep(self, samples: Samples) -> None:
        if not self._recording:
            self._recording_trouble = None
        elif len(samples) and not self._paused:
            self._recording.append(samples)
            self._recording_trouble, self._failing = None, False

    def _flush(self) -> None:
        """What waits for the other track belongs before a start, a pause or a stop. No failure may prevent those."""
        if aligner := self._aligner:
            self._attempt(lambda: self._keep(aligner.flush()))

    def _stalled(self) -> None:
        try:
            if self._device_trouble != _STOPPED:
                self.level, self._device_trouble = 0.0, _STOPPED
                self._mark_lost()
        finally:
            self._restart(urgent=self._recording is not None)

    def _restart(self, *, urgent: bool = False) -> None:
        try:
            self._stream.close()
            with suppress(ObserverError):  # still away; the next stall tries again
                if urgent:
                    rescan_even_if_playing()
                self._open(rescan=not urgent)
        finally:
            self._delivered_at = time.monotonic()

    def _mark_lost(self) -> None:
        if self._recording and not self._paused:
            self._recording.mark_gap("lost")

    def _change_tracks(self, *, two: bool) -> None:
        self._aligner = (self._aligner or TrackAligner()) if two else None

    def _expect_call(self) -> None:
        if call := self.call:
            call.expect_sound(bool(self._recording) and not self._paused)

    def _direct_to(self, recording: Recording) -> None:
        self._flush()
        if recording is not self._recording:
            self._fault, self._failing = None, False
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
