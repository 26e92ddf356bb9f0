"""A microphone that misbehaves, played by a fake sound library."""

import time
from types import SimpleNamespace

import numpy as np
import pytest

from mi_observer.observer_core.audio import call, devices, microphone
from mi_observer.observer_core.audio.loopback import CallBlock
from mi_observer.observer_core.audio.recording import MemoryRecording


class FakeSoundLibrary:
    PortAudioError = OSError
    default = SimpleNamespace(hostapi=0, device=(0, 0))

    def __init__(self):
        self.names, self.opened = ["Built in", "Headset"], []

    def query_devices(self):
        common = {"default_samplerate": 48000.0, "max_input_channels": 1, "hostapi": 0}
        return [{"name": name, "index": index, **common} for index, name in enumerate(self.names)]

    def InputStream(self, rate, _block, index, *_rest, callback):
        self.opened.append((rate, index))
        self.callback = callback
        return SimpleNamespace(start=lambda: None, close=lambda: None)

    def deliver(self, value=0.1, overflow=False):
        self.callback(np.full((48000, 1), value, np.float32), 48000, None, SimpleNamespace(input_overflow=overflow))

    def _terminate(self):
        pass

    _initialize = _terminate


@pytest.fixture
def library(monkeypatch):
    fake = FakeSoundLibrary()
    monkeypatch.setattr(devices, "portaudio", lambda: fake)
    return fake


@pytest.fixture
def recording():
    return MemoryRecording()


@pytest.fixture
def headset(library, recording):
    opened = microphone.Microphone("Headset")
    opened.record(recording)
    yield opened
    opened.close()


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_stop_keeps_what_was_queued_and_captures_at_the_devices_own_rate(library, headset, recording):
    for _ in range(5):
        library.deliver()
    headset.stop()
    eventually(lambda: recording.closed)
    assert library.opened == [(48000, 1)]
    assert recording.length == pytest.approx(5 * 16000, abs=800)


def test_an_overflow_is_marked_as_a_gap(library, headset, recording):
    library.deliver()
    library.deliver(overflow=True)
    eventually(lambda: recording.gaps)
    assert recording.gaps[0].reason == "lost"


@pytest.mark.parametrize("value", [0.0, np.nan])
def test_a_dead_microphone_is_reported(library, headset, recording, monkeypatch, value):
    monkeypatch.setattr(microphone, "_DEAD_SECONDS", 0)
    library.deliver(value)
    eventually(lambda: "no sound" in (headset.problem or ""))
    eventually(lambda: recording.length)
    assert not recording.read(0, 16000).any()
    eventually(lambda: len(library.opened) > 1)  # it is opened afresh
    monkeypatch.setattr(microphone, "_DEAD_SECONDS", 8)
    library.deliver()
    eventually(lambda: headset.problem is None)
    assert [gap.reason for gap in recording.gaps] == ["lost"]


def test_every_failure_is_noticed_within_fifteen_seconds(library, headset, monkeypatch):
    library.deliver()
    eventually(lambda: headset.level)
    later = SimpleNamespace(monotonic=lambda: time.monotonic() + 14, perf_counter=time.perf_counter)
    monkeypatch.setattr(microphone, "time", later)
    library.deliver(0.0)
    eventually(lambda: "no sound" in (headset.problem or ""))
    began = time.monotonic()
    eventually(lambda: "stopped" in headset.problem)
    assert time.monotonic() - began < 15


def test_infinite_samples_among_good_ones_spoil_nothing(library, headset, recording):
    library.deliver(np.where(np.arange(48000) % 9000 == 0, np.inf, 0.1)[:, None])
    library.deliver()
    eventually(lambda: recording.length > 30000)
    assert recording.read(20000, 8000) == pytest.approx(0.1, abs=0.001)


def test_a_microphone_that_changes_index_is_followed_by_name(library, headset):
    library.names = ["Headset", "Built in"]
    eventually(lambda: len(library.opened) == 2)
    assert library.opened == [(48000, 1), (48000, 0)]


def test_the_call_is_kept_while_the_microphone_is_away(library, headset, monkeypatch):
    monkeypatch.setattr(call.CallSound, "_supervise", lambda _: None)
    headset.hear_call("")
    headset.record(recording := MemoryRecording())
    library.names, blocks = [], 0
    while "stopped" not in (headset.problem or ""):  # the call's blocks must not hide the stall
        headset.call._on_block(CallBlock(np.full(1600, 0.25, np.float32), time.perf_counter()))
        blocks += 1
        assert blocks < 150
        time.sleep(0.1)
    headset.stop()
    eventually(lambda: recording.closed)
    assert recording.read(0, recording.length).tolist() == [[0, 0.25]] * 1600 * blocks
    assert [gap.reason for gap in recording.gaps] == ["lost"]


def test_a_headset_may_give_zeros_while_the_other_person_speaks(library, headset, monkeypatch):
    monkeypatch.setattr(call.CallSound, "_supervise", lambda _: None)
    monkeypatch.setattr(microphone, "_DEAD_SECONDS", 0.3)
    headset.hear_call("")
    headset.record(recording := MemoryRecording())
    time.sleep(0.4)
    headset.call._take(CallBlock(np.full(1600, 0.25, np.float32), time.perf_counter()))
    library.deliver(0.0)
    headset.pause()
    eventually(lambda: recording.gaps)
    assert headset.problem is None and [gap.reason for gap in recording.gaps] == ["paused"]
    monkeypatch.setattr(call, "_BREATH_SECONDS", 0)
    time.sleep(0.4)
    library.deliver(0.0)
    eventually(lambda: "no sound" in (headset.problem or ""))


def test_a_call_that_stays_silent_is_reported_only_while_recording(library, headset, monkeypatch):
    monkeypatch.setattr(call.CallSound, "_supervise", lambda _: None)
    monkeypatch.setattr(call, "_QUIET_SECONDS", 0)
    headset.hear_call("")
    eventually(lambda: "from the call" in (headset.problem or ""))
    headset.pause()
    eventually(lambda: headset.call.trouble is None)


class Failing(MemoryRecording):
    failing = False

    def append(self, samples):
        if self.failing:
            raise ZeroDivisionError("words of a session")
        super().append(samples)


def test_an_unexpected_error_is_told_at_once_and_recording_carries_on(library, headset):
    headset.record(recording := Failing())
    library.deliver(0.25)
    eventually(lambda: recording.length)
    before, recording.failing = recording.read(0, 16000), True
    library.deliver()
    library.deliver()
    headset.pause()
    eventually(lambda: len(recording.gaps) == 2)
    assert headset.cause == "Some sound could not be recorded (ZeroDivisionError)." and "words" not in headset.problem
    recording.failing = False
    headset.record(recording)
    library.deliver()
    headset.stop()
    eventually(lambda: recording.closed)
    assert np.array_equal(recording.read(0, len(before)), before) and recording.length > 1.9 * len(before)
    assert [gap.reason for gap in recording.gaps] == ["lost", "paused"] and "could not be recorded" in headset.problem
    headset.record(MemoryRecording())
    eventually(lambda: "could not be recorded" not in (headset.problem or ""))


def test_a_stop_closes_the_recording_though_its_last_sound_fails(library, headset, monkeypatch):
    monkeypatch.setattr(call.CallSound, "_supervise", lambda _: None)
    headset.hear_call("")
    headset.record(recording := Failing())
    recording.failing = True
    library.deliver()  # it waits for the call's track
    headset.stop()
    eventually(lambda: recording.closed)
    assert "could not be recorded" in headset.problem


def test_an_unplugged_microphone_is_found_again_under_its_new_index(library, headset, recording):
    library.names = ["Built in"]
    eventually(lambda: "stopped" in (headset.problem or ""))
    library.names = ["Built in", "Webcam", "Headset"]
    eventually(lambda: library.opened[-1] == (48000, 2))
    library.deliver()
    eventually(lambda: headset.problem is None)
    assert recording.length > 0
    assert [gap.reason for gap in recording.gaps] == ["lost"]
