"""The real window, the real engine process and real models."""

import subprocess
import sys
import time

import pytest
from live.driving import demo_samples, start_recording, virtual_microphone, write_wav
from scipy.signal import correlate

from mi_observer.app.window import MainWindow
from mi_observer.observer_core.application.life import State
from mi_observer.observer_core.application.live_workspace import LiveWorkspace
from mi_observer.observer_core.audio import devices
from mi_observer.observer_core.codes import ROLE_CODES
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.engine.messages import Failed, Ready
from mi_observer.observer_core.models.options import ModelOptions

PATIENCE = 600_000  # ms; a first run downloads the models


@pytest.fixture
def open_window(qtbot, monkeypatch):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", "a made-up passphrase")
    windows = []

    def opened(**options):
        windows.append(MainWindow(ModelOptions(**options)))
        windows[-1].show()
        qtbot.wait(50)
        return windows[-1]

    yield opened
    for window in windows:
        window.close()
        window.deleteLater()


@pytest.fixture
def no_engine(monkeypatch):
    monkeypatch.setattr(Engine, "start", lambda self: None)


@pytest.fixture
def speak():
    with virtual_microphone() as play:
        yield play


def shown(window):
    return list(window.live.dialogue.lines.utterances)


def role_of(window, words):
    return next(line.role for line in shown(window) if words in line.text.lower())


def position_in(recorded, piece):
    return int(correlate(recorded, piece, "valid").argmax())


def test_speech_into_a_microphone_is_coded_and_none_is_lost(voice_folder, speak, open_window, qtbot, tmp_path):
    speech = demo_samples(0, 32)
    window = open_window(whisper="base.en")  # so that no second model is loaded for the better pass
    assert not isinstance(window.workspace.engine_status, Ready)
    start_recording(window)
    session = window.live.session
    qtbot.waitUntil(lambda: session.recording.length > 0, timeout=20_000)
    player = speak(write_wav(tmp_path / "speech.wav", speech))
    qtbot.waitUntil(lambda: window.live.picker.meter.value() > 20, timeout=20_000)
    busy_until = time.monotonic() + 4
    while time.monotonic() < busy_until:  # the window's thread handles no events, and competes for the interpreter
        pass
    qtbot.waitUntil(lambda: player.poll() is not None, timeout=90_000)
    qtbot.waitUntil(lambda: {line.role for line in shown(window)} == {"therapist", "client"}, timeout=PATIENCE)
    assert session.state is State.RECORDING
    qtbot.wait(1500)
    window.live.stop_button.click()
    qtbot.waitUntil(lambda: session.result is not None, timeout=PATIENCE)

    assert role_of(window, "good to see you") == role_of(window, "how many drinks") == "therapist"
    assert role_of(window, "my doctor") == role_of(window, "relax") == "client"
    assert all(line.code in ROLE_CODES[line.role] for line in shown(window))
    assert "question" in window.live.scores.cards["reflection_to_question"].detail.text()
    recorded = session.recording.read(0, session.recording.length)
    first, last = position_in(recorded, speech[:32000]), position_in(recorded, speech[-48000:])
    assert last - first == pytest.approx(len(speech) - 48000, abs=80)  # a lost block would be 800 samples
    assert session.recording.gaps == ()


def test_nothing_is_kept_before_record_or_while_paused(no_engine, speak, open_window, qtbot):
    window = open_window()
    qtbot.wait(1500)
    start_recording(window)
    recording = window.live.session.recording
    assert recording.length < 16000
    qtbot.waitUntil(lambda: recording.length > 8000, timeout=20_000)
    window.live.pause_button.click()
    qtbot.waitUntil(lambda: bool(recording.gaps), timeout=20_000)
    qtbot.wait(1000)
    assert [(gap.position, gap.reason) for gap in recording.gaps] == [(recording.length, "paused")]
    window.live.resume_button.click()
    qtbot.waitUntil(lambda: recording.length > recording.gaps[0].position, timeout=20_000)


def test_a_played_file_survives_a_killed_engine_and_roles_swap(voice_folder, open_window, qtbot, tmp_path):
    window = open_window(whisper="base.en")
    window.live.play(write_wav(tmp_path / "séance.wav", demo_samples(0, 32)))
    session = window.live.session
    qtbot.waitUntil(lambda: bool(shown(window)), timeout=PATIENCE)
    window.workspace.engine.process.kill()
    killed = window.workspace.engine.process
    qtbot.waitUntil(lambda: window.workspace.engine.process is not killed, timeout=PATIENCE)
    qtbot.wait(100)
    window.live.skip_button.click()
    qtbot.waitUntil(lambda: session.result is not None, timeout=PATIENCE)
    before = shown(window)
    assert " ".join(line.text for line in before).lower().count("good to see you") == 1
    assert role_of(window, "relax") == "client"

    qtbot.waitUntil(window.live.swap_button.isEnabled)
    window.live.swap_button.click()
    qtbot.waitUntil(lambda: role_of(window, "relax") == "therapist", timeout=PATIENCE)
    for old, new in zip(before, shown(window), strict=True):
        assert (new.text, {new.role, old.role}) == (old.text, {"therapist", "client"})
        assert new.code in ROLE_CODES[new.role]


def test_no_microphone_is_explained(no_engine, open_window, monkeypatch):
    monkeypatch.setattr(devices.portaudio(), "query_devices", list)
    window = open_window()
    start_recording(window)
    assert window.live.session is None
    assert window.live.notice.message.text() == devices.NO_MICROPHONE


def test_a_file_that_is_not_sound_is_explained(no_engine, open_window, tmp_path):
    (tmp_path / "notes.mp3").write_text("not sound")
    window = open_window()
    window.live.play(tmp_path / "notes.mp3")
    assert window.live.session is None
    assert "notes.mp3 is not a recording" in window.live.notice.message.text()


def test_an_engine_that_fails_is_explained_and_can_be_retried(open_window, qtbot):
    window = open_window(whisper="enormous")
    qtbot.waitUntil(lambda: isinstance(window.workspace.engine_status, Failed), timeout=PATIENCE)
    assert "no Whisper model 'enormous'" in window.live.notice.message.text()
    assert window.live.status.retry.isVisible()


def test_the_windows_process_imports_no_model_library():
    code = "import sys, mi_observer.app.cli, mi_observer.app.window; "
    code += "import mi_observer.app.first_run.view, mi_observer.app.diagnostics.view; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "PySide6" in loaded
    assert not {"torch", "transformers", "faster_whisper", "ctranslate2", "pyannote", "onnxruntime"} & set(loaded)
    assert not {f"mi_observer.observer_core.formats.{slow}" for slow in ("reading", "export")} & set(loaded)


def test_the_window_is_drawn_before_the_library_is_unlocked(qtbot, no_engine, monkeypatch):
    tries = []
    monkeypatch.setattr(LiveWorkspace, "unlock_unasked", lambda workspace: tries.append(workspace))
    window = MainWindow(ModelOptions())
    qtbot.addWidget(window)
    qtbot.wait(50)
    assert not tries
    window.show()
    qtbot.waitUntil(lambda: bool(tries))
    window.repaint()
    qtbot.wait(50)
    assert tries == [window.workspace]
