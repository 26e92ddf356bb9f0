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

from mi_observer.observer_core.audio.samples import Samples, to_mono
from mi_observer.observer_core.dialogue import SAMPLE_RATE

USUAL_OUTPUT = ""  # whichever the system plays through, even as that changes
_BLOCKS_A_SECOND = 10
_BLOCK = SAMPLE_RATE // _BLOCKS_A_SECOND
# To soundcard a block size is the size of a delivery on Linux, and that of the whole buffer on Windows.
_BLOCK_SIZE = {"linux": SAMPLE_RATE // 50, "win32": SAMPLE_RATE}.get(sys.platform)
_VIRTUAL_CABLE = re.compile("blackhole|loopback|soundflower|cable", re.IGNORECASE)


@dataclass(frozen=True)
class Outputs:
    names: dict[str, str]  # by id
    found: bool  # the wanted one is among them


@dataclass(frozen=True)
class Block:
    samples: Samples
    arrival: float  # by `time.perf_counter`, which all processes share


def serve(pipe: Connection, wanted: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # soundcard has no error of its own: it asserts, or lets these out. The other end sees the pipe close.
    with suppress(AssertionError, RuntimeError, LookupError, OSError, TypeError, ValueError):
        import soundcard

        while True:
            output = _output(soundcard, wanted)
            pipe.send(Outputs(_names(soundcard), output is not None))
            if output is None:
                time.sleep(1)
            else:
                _listen(soundcard, output, wanted, pipe)


def _listen(soundcard: Any, output: Any, wanted: str, pipe: Connection) -> None:
    """Until another output is the one to hear."""
    known = [each.id for each in _outputs(soundcard)]
    source = f"{output.id}.monitor" if sys.platform == "linux" else output.id
    device = {each.id: each for each in soundcard.all_microphones(include_loopback=True)}[source]
    with device.recorder(SAMPLE_RATE, blocksize=_BLOCK_SIZE) as recorder:
        for number in count():
            frames, arrival = recorder.record(_BLOCK), time.perf_counter()
            # Checked before sending: PulseAudio moves a stream whose source has gone, perhaps to the microphone.
            present = [each.id for each in _outputs(soundcard)]
            if output.id not in present:
                return
            pipe.send(Block(to_mono(frames.astype("float32")), arrival))
            if present != known:
                known = present
                pipe.send(Outputs(_names(soundcard), found=True))
            if number % _BLOCKS_A_SECOND == 0 and getattr(_output(soundcard, wanted), "id", None) != output.id:
                return


def _outputs(soundcard: Any) -> list[Any]:
    if sys.platform == "darwin":  # it has no loopback, but a virtual cable shows up as a microphone
        return [each for each in soundcard.all_microphones() if _VIRTUAL_CABLE.search(each.name)]
    return list(soundcard.all_speakers())


def _names(soundcard: Any) -> dict[str, str]:
    return {str(each.id): each.name for each in _outputs(soundcard)}


def _output(soundcard: Any, wanted: str) -> Any:
    outputs = _outputs(soundcard)
    if wanted == USUAL_OUTPUT and outputs:
        return outputs[0] if sys.platform == "darwin" else soundcard.default_speaker()
    return next((each for each in outputs if str(each.id) == wanted), None)
