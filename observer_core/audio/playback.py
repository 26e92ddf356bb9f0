"""Play a file into a recording at its own pace, aloud where there is a loudspeaker, as if it were happening now."""

import threading
import time

import numpy as np

from mi_observer.observer_core.audio.devices import Loudspeaker
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.audio.recording import Recording
from mi_observer.observer_core.audio.samples import Samples, as_one_track
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.errors import ObserverError, Unexpected
from mi_observer.observer_core.log import note_failure

_STEP = SAMPLE_RATE // 20


class Playback:
    """Has the controls of `Microphone`, and closes the recording when the file ends."""

    def __init__(self, file: AudioFile, *, aloud: bool = True) -> None:
        self.level = 0.0
        self.problem: str | None = None
        self._file, self._aloud = file, aloud
        self._loudspeaker = Loudspeaker(latency=0.3)
        self._playing = threading.Event()
        self._stopped = self._hurried = False
        self._thread: threading.Thread | None = None

    def record(self, recording: Recording) -> None:
        self._playing.set()
        if self._thread is None:
            self._thread = threading.Thread(target=self._play, args=[recording], name="playback", daemon=True)
            self._thread.start()

    def pause(self) -> None:
        self._playing.clear()

    def skip_to_end(self) -> None:
        """Hand over the rest in silence, as fast as it can be read."""
        self._hurried = True
        self._playing.set()

    def stop(self) -> None:
        self._stopped = True
        self._playing.set()

    def close(self) -> None:
        self.stop()
        if self._thread:
            self._thread.join(timeout=5)

    def _play(self, recording: Recording) -> None:
        due = time.monotonic()
        try:
            for step in (block[i : i + _STEP] for block in self._file for i in range(0, len(block), _STEP)):
                if not self._playing.is_set():
                    self.level = 0.0
                    self._playing.wait()
                    due = time.monotonic()
                if self._stopped:
                    return
                if not self._hurried:
                    self.level = float(np.abs(step).max())
                    self._sound(step)
                    due += len(step) / SAMPLE_RATE
                    time.sleep(max(due - time.monotonic(), 0))
                recording.append(step)
            self.problem = self._file.warning
        except ObserverError as error:
            self.problem = str(error)
        except Exception as error:
            note_failure("Playing a file failed", error)
            self.problem = str(Unexpected(error))
        finally:
            self.level = 0.0
            recording.close()
            self._loudspeaker.close()

    def _sound(self, samples: Samples) -> None:
        try:
            if self._aloud:
                self._loudspeaker.play(as_one_track(samples))
        except ObserverError:  # the analysis does not need a loudspeaker
            self._aloud = False
