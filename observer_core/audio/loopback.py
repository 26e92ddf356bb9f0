"""What the computer is playing, through soundcard. This runs in a process of its own.

soundcard connects to the sound server once, on import, and a read can block for ever. A process can be ended and
started again, and its crash cannot take the recording with it.
"""

import re
import signal
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from multiprocessing.connection import Connection
from typing import Any

from mi_observer.observer_core.audio import windows_outputs
from mi_observer.observer_core.audio.samples import Samples, to_mono
from mi_observer.observer_core.dialogue import SAMPLE_RATE

USUAL_OUTPUT = ""  # whichever the system plays through, even as that changes
_BLOCKS_A_SECOND = 10
_BLOCK = SAMPLE_RATE // _BLOCKS_A_SECOND
_VIRTUAL_CABLE = re.compile("blackhole|loopback|soundflower|cable", re.IGNORECASE)


@dataclass(frozen=True)
class Outputs:
    names: dict[str, str]  # by id
    found: bool  # the wanted one is among them


@dataclass(frozen=True)
class CallBlock:
    samples: Samples
    arrival: float  # by `time.perf_counter`, which all processes share


def serve(pipe: Connection, wanted: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.argv = ["MI Observer"]  # soundcard names itself after this, and fails on a bare "-c"
    # soundcard has no error of its own: it asserts, or lets these out. The other end sees the pipe close.
    with suppress(AssertionError, RuntimeError, LookupError, OSError, TypeError, ValueError):
        import soundcard

        while True:
            heard = _to_hear(soundcard, wanted)
            pipe.send(Outputs(_names(soundcard), bool(heard)))
            if heard:
                _listen(soundcard, heard, wanted, pipe)
            else:
                time.sleep(1)


def _listen(soundcard: Any, heard: list[str], wanted: str, pipe: Connection) -> None:
    """Until another output is the one to hear."""
    known = _ids(soundcard)
    with _recording(soundcard, heard) as recorder:
        for number in count():
            frames, arrival = recorder.record(_BLOCK), time.perf_counter()
            # Checked before sending: PulseAudio moves a stream whose source has gone, perhaps to the microphone.
            present = _ids(soundcard)
            if not set(heard) <= set(present):
                return
            pipe.send(CallBlock(to_mono(frames.astype("float32")), arrival))
            if present != known:
                known = present
                pipe.send(Outputs(_names(soundcard), found=True))
            if number % _BLOCKS_A_SECOND == 0 and _to_hear(soundcard, wanted) != heard:
                return


def _recording(soundcard: Any, heard: list[str]) -> Any:
    sources = {str(each.id): each for each in soundcard.all_microphones(include_loopback=True)}
    if sys.platform == "win32":
        return windows_outputs.recording(soundcard, [sources[output] for output in heard])
    if sys.platform == "linux":
        return sources[f"{heard[0]}.monitor"].recorder(SAMPLE_RATE, blocksize=SAMPLE_RATE // 50)
    return sources[heard[0]].recorder(SAMPLE_RATE)


def _outputs(soundcard: Any) -> list[Any]:
    if sys.platform == "darwin":  # it has no loopback, but a virtual cable shows up as a microphone
        return [each for each in soundcard.all_microphones() if _VIRTUAL_CABLE.search(each.name)]
    return list(soundcard.all_speakers())


def _names(soundcard: Any) -> dict[str, str]:
    return {str(each.id): each.name for each in _outputs(soundcard)}


def _ids(soundcard: Any) -> list[str]:
    return [str(each.id) for each in _outputs(soundcard)]


def _to_hear(soundcard: Any, wanted: str) -> list[str]:
    present = _ids(soundcard)
    if wanted != USUAL_OUTPUT or not present:
        return [output for output in present if output == wanted]
    usual = [present[0] if sys.platform == "darwin" else str(soundcard.default_speaker().id)]
    if sys.platform == "win32":
        usual.append(windows_outputs.default_for_calls(soundcard))
    return list(dict.fromkeys(usual))
