"""Ways to use the real window, and a virtual microphone to speak into."""

import os
import shutil
import subprocess
import tempfile
import time
import wave
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt

from mi_observer import assets
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.audio.samples import to_pcm16


def start_recording(window, **choices):
    """`choices` are by the form's field, each given as the start of an option's text."""
    window.live.record_button.click()
    if form := window.live.start_form:
        for name, text in {"view": "Full", **choices}.items():
            box = getattr(form, name)
            if text:
                box.setCurrentIndex(box.findText(text, Qt.MatchFlag.MatchStartsWith))
        form.to_record.setChecked(True)
        form.confirm.click()


def demo_samples(start, end):
    return np.concatenate(list(AudioFile(assets.DEMO)))[int(start * 16000) : int(end * 16000)]


def write_wav(path, samples, rate=16000):
    with wave.open(str(path), "wb") as file:
        file.setparams((samples.shape[1] if samples.ndim > 1 else 1, 2, rate, 0, "NONE", ""))
        file.writeframes(to_pcm16(samples))
    return path


@contextmanager
def virtual_microphone():
    """A private PulseAudio server whose only source hears whatever is played. Gives the function that plays."""
    if not shutil.which("pulseaudio"):
        pytest.skip("the virtual microphone needs PulseAudio")
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        socket = Path(folder) / "socket"
        patch.setenv("PULSE_SERVER", f"unix:{socket}")
        modules = [f"module-native-protocol-unix socket={socket} auth-anonymous=1", "module-null-sink norewinds=1"]
        server = subprocess.Popen(
            ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", *(f"--load={each}" for each in modules)],
            env={**os.environ, "HOME": folder, "XDG_RUNTIME_DIR": folder},
            stderr=subprocess.DEVNULL,
        )
        try:
            while subprocess.run(["pactl", "set-default-source", "null.monitor"], capture_output=True).returncode:
                assert server.poll() is None, "PulseAudio would not start"
                time.sleep(0.1)
            yield lambda path: subprocess.Popen(["paplay", path])
        finally:
            server.terminate()
            server.wait()
