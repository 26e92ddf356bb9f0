"""A call, through a real PulseAudio server: one null sink is the room, and another the headphones."""

import multiprocessing
import subprocess
import time

import numpy as np
import pytest
from live.driving import demo_samples, start_recording, virtual_microphone, write_wav
from scipy.signal import correlate

from mi_observer.app.window import MainWindow
from mi_observer.observer_core.audio.call import CallSound
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.models.options import ModelOptions

PATIENCE = 40_000


def pactl(*words):
    return subprocess.run(["pactl", *words], capture_output=True, text=True, check=True).stdout.strip()


def plug_in(name="headphones"):
    described = f"sink_properties=device.description={name}"
    return pactl("load-module", "module-null-sink", f"sink_name={name}", "norewinds=1", described)


def play(qtbot, path, sink):
    player = subprocess.Popen(["paplay", "-d", sink, "--latency-msec=300", path])
    qtbot.waitUntil(lambda: player.poll() is not None, timeout=PATIENCE)
    qtbot.wait(1200)


def found(track, piece):
    """Where it is, and how like the original."""
    at = int(correlate(track, piece, "valid").argmax())
    heard = track[at : at + len(piece)]
    return at, float(heard @ piece / (np.linalg.norm(heard) * np.linalg.norm(piece) + 1e-9))


@pytest.fixture
def window(qtbot, monkeypatch):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", "a made-up passphrase")
    monkeypatch.setattr(Engine, "start", lambda self: None)
    monkeypatch.setattr("mi_observer.observer_core.audio.microphone._DEAD_SECONDS", 600)  # this room has no noise
    with virtual_microphone():
        window = MainWindow(ModelOptions())
        window.headphones = plug_in()
        pactl("set-default-sink", "headphones")
        window.show()
        start_recording(window, place="On a call")
        qtbot.waitUntil(lambda: window.live.call.choices.findText("headphones") > 0, timeout=PATIENCE)
        qtbot.wait(1500)
        yield window
        window.close()
        window.deleteLater()
    assert not multiprocessing.active_children()


def test_each_side_has_its_own_track_in_step_and_a_pause_keeps_neither(window, qtbot, tmp_path):
    live, levels = window.live, []
    mine, theirs, both, private = (demo_samples(start, start + 1.5) for start in (1, 9, 14, 20))
    live.call.meter.valueChanged.connect(levels.append)
    play(qtbot, write_wav(tmp_path / "mine.wav", mine), "null")
    assert not any(levels)
    play(qtbot, write_wav(tmp_path / "theirs.wav", theirs), "headphones")
    assert max(levels) > 20
    live.pause_button.click()
    play(qtbot, write_wav(tmp_path / "private.wav", private), "headphones")
    live.resume_button.click()
    pactl("set-default-sink", "null")  # the output is followed, and both tracks now hear the same sink
    qtbot.wait(2500)
    play(qtbot, write_wav(tmp_path / "both.wav", both), "null")
    live.stop_button.click()
    recording = live.session.recording
    qtbot.waitUntil(lambda: recording.closed, timeout=PATIENCE)

    microphone, call = recording.read(0, recording.length).T
    assert found(microphone, mine)[1] > 0.7 and found(call, theirs)[1] > 0.7
    assert max(found(call, mine)[1], found(microphone, theirs)[1], found(call, private)[1]) < 0.4
    (here, one), (there, other) = found(microphone, both), found(call, both)
    assert min(one, other) > 0.7 and abs(here - there) < 1600
    assert [gap.reason for gap in recording.gaps] == ["paused"]
    assert live.session.saved.own_call and live.session.job.next_request().setting.own_call


def test_unplugged_headphones_and_a_crash_are_reported_marked_and_recovered_from(window, qtbot, tmp_path):
    live, theirs = window.live, demo_samples(9, 10.5)
    live.call.choices.setCurrentText("headphones")
    live.call.choices.activated.emit(live.call.choices.currentIndex())
    qtbot.waitUntil(lambda: bool(live.picker.microphone.call.outputs), timeout=PATIENCE)
    room = subprocess.Popen(["paplay", "-d", "null", write_wav(tmp_path / "mine.wav", demo_samples(0, 3))])
    qtbot.wait(1000)
    pactl("unload-module", window.headphones)
    qtbot.waitUntil(lambda: "are gone" in live.problem.text(), timeout=15_000)
    room.wait()
    recording = live.session.recording
    assert not recording.read(0, recording.length)[:, 1].any(), "the room got into the call's track"
    plug_in()
    qtbot.waitUntil(lambda: "are gone" not in live.problem.text(), timeout=PATIENCE)
    (helper,) = multiprocessing.active_children()
    helper.kill()
    qtbot.waitUntil(lambda: "cannot be heard" in live.problem.text(), timeout=15_000)
    qtbot.waitUntil(lambda: "cannot be heard" not in live.problem.text(), timeout=PATIENCE)
    play(qtbot, write_wav(tmp_path / "theirs.wav", theirs), "headphones")
    assert found(recording.read(0, recording.length)[:, 1], theirs)[1] > 0.7
    assert [gap.reason for gap in recording.gaps] == ["lost", "lost"]


def test_having_no_sound_server_is_explained(monkeypatch, tmp_path, capfd):
    pytest.importorskip("Xlib", reason="only Linux has a sound server to lose")
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path / 'nothing'}")
    call, deadline = CallSound("", print, lambda: None), time.monotonic() + 30
    while not call.trouble and time.monotonic() < deadline:
        time.sleep(0.05)
    call.close()
    assert "PulseAudio or PipeWire" in call.trouble.advice and "Traceback" not in capfd.readouterr().err
