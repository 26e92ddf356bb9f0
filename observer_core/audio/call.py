"""The sound of a video or phone call, as this computer plays it."""

import multiprocessing
import sys
import threading
import time
from collections.abc import Callable

import numpy as np

from mi_observer.observer_core.audio import loopback
from mi_observer.observer_core.audio.loopback import CallBlock, Outputs
from mi_observer.observer_core.audio.trouble import Trouble
from mi_observer.observer_core.log import note_failure

_RETRY_SECONDS = 2.0
_QUIET_SECONDS = 60.0
_SPEECH_LEVEL, _BREATH_SECONDS = 0.02, 2.0
_QUIET = Trouble(
    "No sound has come from the call for a minute.", "Check that Call names the output that the call plays through."
)
_GONE = Trouble(
    "The call's headphones or loudspeaker are gone.", "Connect them again, or choose another output under Call."
)
_UNHEARD = "The call's sound cannot be heard."
_REFUSED = Trouble(_UNHEARD, "Choose another output, both in the call's program and under Call.")
_CANNOT = {
    "linux": Trouble(_UNHEARD, "Check that PulseAudio or PipeWire is running and has an output."),
    "darwin": Trouble(
        "macOS does not let this app hear a call directly.",
        "Install the free BlackHole driver. In Audio MIDI Setup, "
        "make a Multi-Output Device of BlackHole and your headphones, and choose that as the call's speaker.",
    ),
}.get(sys.platform, Trouble(_UNHEARD, "Check that headphones or a loudspeaker are connected."))


class CallSound:
    """Listens until it is closed, and keeps trying while it cannot. Both listeners are called on its own thread."""

    def __init__(self, output: str, on_block: Callable[[CallBlock], None], on_loss: Callable[[], None]) -> None:
        self.level = 0.0
        self.outputs: dict[str, str] = {}  # names, by id
        self._output, self._on_block, self._on_loss = output, on_block, on_loss
        self._trouble: Trouble | None = None
        self._found = False  # the output is there, but has given no sound yet
        self._heard_at: float | None = None
        self._spoke_at = -np.inf
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._supervise, name="call", daemon=True)
        self._thread.start()

    @property
    def trouble(self) -> Trouble | None:
        quiet = self._heard_at is not None and time.monotonic() - self._heard_at > _QUIET_SECONDS
        return self._trouble or (_QUIET if quiet else None)

    @property
    def speaking(self) -> bool:
        return time.monotonic() - self._spoke_at < _BREATH_SECONDS

    def expect_sound(self, expected: bool) -> None:
        """Silence is no problem before a session or in a pause."""
        self._heard_at = time.monotonic() if expected else None

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _supervise(self) -> None:
        while not self._closing.is_set():
            self._found = False
            try:
                self._run()
            except (EOFError, OSError):  # the process has ended
                pass
            except Exception as error:
                note_failure("Listening to the call failed", error)
            if not self._closing.is_set():
                self._lose(_REFUSED if self._found else _CANNOT)
                self._closing.wait(_RETRY_SECONDS)

    def _run(self) -> None:
        context = multiprocessing.get_context("spawn")
        pipe, far_end = context.Pipe(duplex=False)
        process = context.Process(
            target=loopback.serve, args=(far_end, self._output), name="observer-call", daemon=True
        )
        process.start()
        far_end.close()
        try:
            while not self._closing.is_set():
                if pipe.poll(0.2):
                    self._take(pipe.recv())
                else:
                    self.level = 0.0
        finally:
            process.kill()
            process.join()
            pipe.close()

    def _take(self, message: CallBlock | Outputs) -> None:
        if isinstance(message, Outputs):
            self.outputs, self._found = message.names, message.found
            if not message.found:
                self._lose(_GONE if message.names else _CANNOT)
            return
        self._trouble, self._found = None, False
        self.level = float(np.abs(message.samples).max())
        if self.level > 0 and self._heard_at is not None:
            self._heard_at = time.monotonic()
        if self.level > _SPEECH_LEVEL:
            self._spoke_at = time.monotonic()
        self._on_block(message)

    def _lose(self, why: Trouble) -> None:
        if not self._trouble:
            self._on_loss()
        self.level, self._trouble = 0.0, why
