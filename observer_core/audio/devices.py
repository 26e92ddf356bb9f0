"""The computer's sound devices. Nothing else touches PortAudio, and everything here may be called from any thread.

PortAudio sees a new device only when it is ended and started again, which frees every stream under whoever is using
it. So every stream is opened and closed here, under one lock, and PortAudio is ended only while none is open.
"""

import atexit
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import soxr

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.errors import ObserverError

NO_MICROPHONE = "No microphone was found. Plug one in and allow this app to use it, or open a recording instead."
_NO_LOUDSPEAKER = "No loudspeaker or headphones could be used. Connect some, and press Play again."
_NO_SOUND_SYSTEM = "The computer's sound system does not answer. Try again, or restart the computer."
_WRITE_SECONDS = 1.0  # a write that takes longer is stuck on a device that has gone

_lock = threading.RLock()
_open_streams: set["_Stream"] = set()


@dataclass(frozen=True)
class InputDevice:
    name: str  # indices change when devices come and go, so a choice is remembered by name
    index: int
    rate: int
    channels: int


def portaudio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise ObserverError(
            "The sound library PortAudio is missing. On Debian or Ubuntu, run: sudo apt-get install libportaudio2"
        ) from error
    _arrange_closing_at_exit()
    return sounddevice


def input_devices(*, rescan: bool = False) -> list[InputDevice]:
    """The default one first. A rescan finds devices that were just plugged in, but not while a stream is open."""
    with _owning(_NO_SOUND_SYSTEM) as library:
        if rescan and not _open_streams:
            with suppress(library.PortAudioError):  # the last start failed
                library._terminate()
            library._initialize()
        found = [
            InputDevice(it["name"], it["index"], round(it["default_samplerate"]), min(it["max_input_channels"], 2))
            for it in library.query_devices()
            # Windows lists each device once for every sound API.
            if it["max_input_channels"] and it["hostapi"] == library.default.hostapi
        ]
        return sorted(found, key=lambda device: device.index != library.default.device[0])


def rescan_even_if_playing() -> None:
    """A recording that has lost its microphone comes before playback, which skips a moment and carries on."""
    with _lock:
        if all(isinstance(stream, Loudspeaker) for stream in _open_streams):
            _close_all()
            input_devices(rescan=True)


@contextmanager
def _owning(failure: str) -> Iterator[Any]:
    with _lock:
        library = portaudio()
        try:
            yield library
        except library.PortAudioError as error:
            raise ObserverError(failure) from error


def _close_all() -> None:
    for stream in list(_open_streams):
        stream.close()


@cache
def _arrange_closing_at_exit() -> None:
    """sounddevice ends PortAudio at exit, and the handler that was registered last runs first."""
    atexit.register(_close_for_good)


def _close_for_good() -> None:
    if _lock.acquire(timeout=_WRITE_SECONDS):  # and never released, so that no thread opens another
        _close_all()


class _Stream:
    def __init__(self) -> None:
        self._stream: Any = None
        self._in_use = threading.Lock()  # taken only by a thread that holds `_lock`

    def close(self) -> None:
        """Harmless a second time. A stream that is stuck stays open, and so PortAudio is not ended under it."""
        with _lock:
            if self._stream is not None and self._in_use.acquire(timeout=_WRITE_SECONDS):
                stream, self._stream = self._stream, None
                _open_streams.remove(self)
                self._in_use.release()
                stream.close()

    def _start(self, stream: Any) -> None:
        self._stream = stream
        _open_streams.add(self)
        try:
            stream.start()
        except BaseException:
            self.close()
            raise


class Capture(_Stream):
    def __init__(self, name: str | None, on_block: Callable[[Samples, bool], None], *, rescan: bool = False) -> None:
        """With no name, the default. On PortAudio's thread, `on_block` gets frames and whether any were lost before."""
        super().__init__()

        def deliver(frames: Samples, _count: int, _time: Any, status: Any) -> None:
            on_block(frames.copy(), bool(status.input_overflow))

        with _lock:  # so that the index still means this device
            devices = input_devices(rescan=rescan)
            device = next((device for device in devices if name in (None, device.name)), None)
            if device is None:
                raise ObserverError(f"'{name}' is not connected. Choose another." if devices else NO_MICROPHONE)
            self.device = device
            failure = f"'{device.name}' would not open. Close other programs that use it, or choose another microphone."
            with _owning(failure) as library:
                # The deep buffer rides out moments when the interpreter is too busy to take a block.
                settings = device.rate, device.rate // 20, device.index, device.channels, "float32", 0.4
                self._start(library.InputStream(*settings, callback=deliver))


class Loudspeaker(_Stream):
    """The usual output, for one thread to play through. It opens whenever it has something to play."""

    def __init__(self, latency: float) -> None:
        super().__init__()
        self._latency = latency

    def play(self, samples: Samples) -> None:
        """Returns once the device has taken them."""
        with self._using() as stream:
            stream.write(self._resampler.resample_chunk(samples))

    def finish(self) -> None:
        """Waits until all of it has been heard, and closes."""
        with self._using() as stream:
            stream.stop()
        self.close()

    @contextmanager
    def _using(self) -> Iterator[Any]:
        """Without `_lock`, since a device keeps its writer waiting nearly all the time."""
        with _owning(_NO_LOUDSPEAKER) as library:
            if self._stream is None:
                self._start(stream := library.OutputStream(channels=1, dtype="float32", latency=self._latency))
                self._resampler = soxr.ResampleStream(SAMPLE_RATE, stream.samplerate, 1)
            self._in_use.acquire()
        try:
            yield self._stream
        except library.PortAudioError as error:
            raise ObserverError(_NO_LOUDSPEAKER) from error
        finally:
            self._in_use.release()
