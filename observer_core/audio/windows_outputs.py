"""What soundcard 0.4 lacks for hearing a call on Windows, built on its own bindings to WASAPI."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from mi_observer.observer_core.audio.samples import Samples, to_mono
from mi_observer.observer_core.dialogue import SAMPLE_RATE

_CHANNELS = 2
_MOST_WAITING = SAMPLE_RATE // 10
_RENDER, _COMMUNICATIONS = 0, 2
_SHARED, _FLOAT = 0, 3
_LOOPBACK, _CONVERT, _CONVERT_WELL = 0x00020000, 0x80000000, 0x08000000
_ONE_SECOND = 10_000_000


def default_for_calls(soundcard: Any) -> str:
    """The id of Windows' second default output. Call programs use it, while browsers use the first."""
    wasapi = soundcard.mediafoundation
    device = wasapi._ffi.new("IMMDevice **")
    with wasapi._DeviceEnumerator() as devices:
        pointer = devices._ptr[0]
        wasapi._com.check_error(pointer[0].lpVtbl.GetDefaultAudioEndpoint(pointer, _RENDER, _COMMUNICATIONS, device))
        output = str(devices._device_id(device))
    wasapi._com.release(device)
    return output


@contextmanager
def recording(soundcard: Any, devices: Sequence[Any]) -> Iterator["Mix"]:
    with ExitStack() as stack:
        yield Mix([stack.enter_context(_recorder(soundcard, device)) for device in devices])


class Mix:
    """Recorders as one. The first sets the pace, and the others' clocks are not allowed to hold it up."""

    def __init__(self, recorders: Sequence[Any]) -> None:
        self._first, *others = recorders
        self._waiting = {other: np.zeros(0, np.float32) for other in others}

    def record(self, count: int) -> Samples:
        """(count, 1)"""
        mixed = to_mono(self._first.record(count))
        for other, waiting in self._waiting.items():
            while other._capture_available_frames():
                waiting = np.concatenate([waiting, to_mono(other.record())])
            taken = waiting[:count]
            mixed[count - len(taken) :] += taken
            self._waiting[other] = waiting[count:][-_MOST_WAITING:]
        return mixed[:, None]


def _recorder(soundcard: Any, device: Any) -> Any:
    try:
        return device.recorder(SAMPLE_RATE, blocksize=SAMPLE_RATE)  # the size of the whole buffer
    except (AssertionError, RuntimeError):  # it edits the device's own format, and cannot read that of some headsets
        return _recorder_in_our_format(soundcard.mediafoundation, device)


def _recorder_in_our_format(wasapi: Any, device: Any) -> Any:
    frame = 4 * _CHANNELS
    wanted = wasapi._ffi.new(
        "WAVEFORMATEXTENSIBLE *", [[_FLOAT, _CHANNELS, SAMPLE_RATE, SAMPLE_RATE * frame, frame, 32]]
    )
    flags = _CONVERT | _CONVERT_WELL | _LOOPBACK * device.isloopback
    recorder = object.__new__(wasapi._Recorder)
    recorder._ptr = client = device._audio_client()
    recorder.channelmap, recorder.samplerate, recorder._idle_start_time = list(range(_CHANNELS)), SAMPLE_RATE, None
    wasapi._com.check_error(
        client[0][0].lpVtbl.Initialize(client[0], _SHARED, flags, _ONE_SECOND, 0, wanted, wasapi._ffi.NULL)
    )
    return recorder
