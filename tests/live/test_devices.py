"""PortAudio is never ended under an open stream, which frees it under its user."""

import subprocess
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest
from live.driving import virtual_microphone

from mi_observer import assets
from mi_observer.observer_core.audio import devices, microphone
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.audio.playback import Playback
from mi_observer.observer_core.audio.recording import MemoryRecording
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.review.player import Player


class StrictPortAudio:
    """Like the real one, it sees what is plugged in only when it starts."""

    PortAudioError = OSError
    default = SimpleNamespace(hostapi=0, device=(0, 0))

    def __init__(self):
        self.plugged_in, self.seen = ["Desk"], ["Desk"]
        self.streams, self.ended_under, self.written, self.refuses = [], [], 0, False

    def query_devices(self):
        common = {"default_samplerate": 16000, "max_input_channels": 1, "hostapi": 0}
        return [{"name": name, "index": index, **common} for index, name in enumerate(self.seen)]

    def InputStream(self, *_, **__):
        stream = SimpleNamespace(samplerate=16000, start=self._start, stop=self._start, write=self._write)
        stream.close = lambda: self.streams.remove(stream)
        self.streams.append(stream)
        return stream

    OutputStream = InputStream

    def _start(self):
        if self.refuses:
            raise OSError

    def _write(self, _samples):
        time.sleep(0.02)
        self.written += 1

    def _terminate(self):
        self.ended_under += self.streams

    def _initialize(self):
        self.seen = list(self.plugged_in)


@pytest.fixture
def library(monkeypatch):
    library = StrictPortAudio()
    monkeypatch.setattr(devices, "portaudio", lambda: library)
    monkeypatch.setattr(devices, "_open_streams", set())
    yield library
    assert not library.ended_under and not library.streams


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def a_minute():
    (recording := MemoryRecording()).append(np.full(60 * 16000, 0.1, np.float32))
    return recording


def names():
    return [device.name for device in devices.input_devices(rescan=True)]


def test_looking_again_waits_until_nothing_plays_or_listens(library):
    library.plugged_in = ["Desk", "Headset"]
    with closing(Playback(AudioFile(assets.DEMO))) as demo:
        demo.record(MemoryRecording())
        eventually(lambda: library.written)
        assert names() == ["Desk"]
    with closing(devices.Capture("Desk", print)):
        devices.rescan_even_if_playing()
        assert names() == ["Desk"]
    assert names() == ["Desk", "Headset"]


def test_a_recording_finds_its_microphone_again_while_a_session_plays_on(library, monkeypatch):
    monkeypatch.setattr(microphone, "_STALLED_SECONDS", 0.1)
    (player := Player(a_minute())).play(0)
    with closing(microphone.Microphone("Desk")) as desk:
        desk.record(MemoryRecording())
        for plugged_in in ([], ["Webcam", "Desk"]):
            library.plugged_in = plugged_in
            eventually(lambda: library.seen == library.plugged_in)
    written = library.written
    eventually(lambda: library.written > written + 2)
    assert player.playing and player.problem is None
    player.pause()


def test_a_stream_that_will_not_start_is_not_left_open(library):
    library.refuses = True
    with pytest.raises(ObserverError, match="would not open"):
        devices.Capture(None, print)
    (player := Player(a_minute())).play(0)
    eventually(lambda: not player.playing)
    assert "No loudspeaker" in player.problem


def test_an_unexpected_error_in_playing_is_told(library, monkeypatch):
    monkeypatch.setattr(MemoryRecording, "read", lambda *_: 1 / 0)
    (player := Player(a_minute())).play(0)
    monkeypatch.setattr(MemoryRecording, "append", lambda *_: 1 / 0)
    with closing(Playback(AudioFile(assets.DEMO))) as demo:
        demo.record(recording := MemoryRecording())
        eventually(lambda: recording.closed and not player.playing)
    assert "ZeroDivisionError" in demo.problem and "ZeroDivisionError" in player.problem


_SILENT_MICROPHONE = """
import subprocess, time, numpy
from mi_observer.observer_core.audio import devices, microphone, recording
from mi_observer.observer_core.review.player import Player

microphone._DEAD_SECONDS = 0.3
(silence := recording.MemoryRecording()).append(numpy.zeros(600 * 16000, "float32"))
(player := Player(silence)).play(0)
silent = microphone.Microphone()
first = silent._stream
while silent._stream is first or not player.position:
    time.sleep(0.05)
silent.close()
for _ in range(3):
    devices.rescan_even_if_playing()
    reached = player.position
    while player.playing and player.position < reached + 4000:
        time.sleep(0.05)
print(player.problem, len(subprocess.check_output(["pactl", "list", "short", "sink-inputs"]).splitlines()))
"""


def test_a_real_sound_server_plays_on_through_a_silent_microphone_rescans_and_the_programs_end():
    with virtual_microphone():
        done = subprocess.run([sys.executable, "-c", _SILENT_MICROPHONE], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, "None 1\n"), done.stderr
