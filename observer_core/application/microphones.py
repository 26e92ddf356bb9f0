"""Choosing a microphone, and taking a few seconds from it that are never saved."""

from mi_observer.observer_core.audio import loopback
from mi_observer.observer_core.audio.devices import input_devices
from mi_observer.observer_core.audio.microphone import Microphone
from mi_observer.observer_core.audio.recording import MemoryRecording, Recording


class MicrophoneChoice:
    USUAL_OUTPUT = loopback.USUAL_OUTPUT  # of the outputs through which a call can be heard

    def __init__(self) -> None:
        self.names: list[str] = []
        self.microphone: Microphone | None = None

    def open(self, name: str | None) -> None:
        """With no name, the system's default. The names are brought up to date even if it fails."""
        self.release()
        self.names = []
        self.names = [device.name for device in input_devices(rescan=True)]
        self.microphone = Microphone(name)

    def take(self) -> Recording | None:
        """From now until the microphone is released, in memory. None if no microphone is open."""
        if not self.microphone:
            return None
        self.microphone.record(recording := MemoryRecording())
        return recording

    def release(self) -> None:
        if self.microphone:
            self.microphone.close()
            self.microphone = None
