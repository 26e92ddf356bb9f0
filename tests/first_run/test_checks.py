"""Each problem is caused or faked, and the check must name it and its cure."""

import ctypes
import os
import shutil
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from week.stand_ins import SoundCard

from mi_observer.app.cli import main
from mi_observer.observer_core.application import system
from mi_observer.observer_core.application.checks import computer, running
from mi_observer.observer_core.audio import devices
from mi_observer.observer_core.library import vault
from mi_observer.observer_core.library.cloud import syncing_service
from mi_observer.observer_core.models import gpu, whisper_files
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.progress import no_progress
from mi_observer.observer_core.speech import whisper


def said(subject, state="problem"):
    findings = running.findings_of(subject, running.checks_for(ModelOptions())[subject])
    return " ".join(finding.text for finding in findings if finding.verdict == state)


def failing_import(monkeypatch, module, error):
    def find_spec(name, *_):
        if name == module:
            raise error

    monkeypatch.delitem(sys.modules, module, raising=False)
    monkeypatch.setattr(sys, "meta_path", [SimpleNamespace(find_spec=find_spec), *sys.meta_path])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system libraries")
@pytest.mark.parametrize(
    ("subject", "library", "package"),
    [("Window", "libxcb-cursor.so.0", "libxcb-cursor0"), ("Calls", "libpulse.so.0", "libpulse0")],
)
def test_a_missing_system_library(monkeypatch, subject, library, package):
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setattr(system, "ctypes", SimpleNamespace(CDLL=lambda name: name != library or ctypes.CDLL("gone")))
    assert said(subject).endswith(f"apt-get install {package}")
    monkeypatch.setattr(system, "ctypes", SimpleNamespace(CDLL=lambda _: True))
    assert not said(subject)


@pytest.mark.parametrize("lacking", ["msvcp140.dll", "vcruntime140_threads.dll"])
def test_a_missing_or_old_visual_cpp_runtime(monkeypatch, capsys, lacking):
    monkeypatch.setattr(system, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(system, "ctypes", SimpleNamespace(CDLL=lambda name: name != lacking or ctypes.CDLL("gone")))
    assert "vc_redist.x64.exe" in said("Runtime")
    assert main(["demo"]) == 1 and "Visual C++" in capsys.readouterr().err
    monkeypatch.setattr(system, "ctypes", SimpleNamespace(CDLL=lambda _: True))
    assert not said("Runtime")


def test_no_portaudio(monkeypatch):
    failing_import(monkeypatch, "sounddevice", OSError("PortAudio library not found"))
    assert "apt-get install libportaudio2" in said("Microphone")


def test_a_microphone_that_works_gives_zeros_refuses_or_is_missing(monkeypatch):
    card = SoundCard()
    monkeypatch.setattr(devices, "portaudio", lambda: card)
    monkeypatch.setattr(computer, "_LISTENING_SECONDS", 0.3)

    def giving(level):
        def stream(*_, callback):
            block = np.full((800, 1), level, np.float32), 800, None, SimpleNamespace(input_overflow=False)
            return SimpleNamespace(start=lambda: callback(*block), close=card.abort)

        return stream

    def refuse(*_, **__):
        raise card.PortAudioError

    card.InputStream = giving(0)
    assert "only silence" in said("Microphone")
    monkeypatch.setattr(computer, "_LISTENING_SECONDS", 30)
    card.InputStream = giving(0.001)
    assert "'Desk' gives sound" in said("Microphone", "ok")
    card.InputStream = refuse
    assert "Close other programs" in said("Microphone")
    card.query_devices = list
    assert "No microphone" in said("Microphone")


def test_the_librarys_surroundings(monkeypatch, tmp_path):
    monkeypatch.setattr(vault, "has_keyring", lambda: False)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5e10))
    assert not said("Library") and "no keyring" in said("Library", "note")
    monkeypatch.setenv("OBSERVER_HOME", str(tmp_path / "Dropbox"))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3e8))
    vault.library_folder().mkdir(parents=True)
    (header := vault.library_folder() / "library.json").write_text('{"format": 1, "id": "0"}')
    for words in ("Only 300 MB", "synced by Dropbox", "keyring that is not running"):
        assert words in said("Library")
    header.write_text("{")
    assert "key file is lost or damaged" in said("Library")
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert "cannot be written" in said("Library")


@pytest.mark.parametrize(
    ("folder", "service"),
    [
        ("OneDrive - Northside Clinic/MI", "OneDrive"),
        ("Dropbox (Personal)", "Dropbox"),
        ("Library/Mobile Documents/com~apple~CloudDocs", "iCloud"),
        ("Library/CloudStorage/GoogleDrive-tess@example.org", "Google Drive"),
        ("Nextcloud2", "Nextcloud"),
        ("sandbox/megan/not-dropbox-at-all", None),
    ],
)
def test_cloud_folders_are_known_by_name(tmp_path, folder, service):
    assert syncing_service(tmp_path / folder / "library") == service


def test_a_cloud_folder_is_known_by_its_mark_through_a_link_and_by_windows_setting(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "work")
    (tmp_path / "work" / ".sync_41f2.db").touch()
    assert syncing_service(tmp_path / "link" / "library") == "Nextcloud"
    monkeypatch.setenv("OneDriveCommercial", str(tmp_path / "firm"))
    assert syncing_service(tmp_path / "firm" / "library") == "OneDrive"


def test_usage_reporting(monkeypatch):
    assert not said("Privacy")
    monkeypatch.delenv("PYANNOTE_METRICS_ENABLED")
    assert "on in pyannote" in said("Privacy")


def test_network_settings_are_reported_without_a_password(monkeypatch, tmp_path):
    monkeypatch.setenv("https_proxy", "http://tess:secret@127.0.0.1:1")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    assert "system's proxy" in said("Network", "ok") and "secret" not in said("Network", "ok")
    assert "SSL_CERT_FILE" in said("Network")


@pytest.mark.parametrize("frozen", [False, True])
def test_torchaudio_that_does_not_match_torch(monkeypatch, frozen):
    monkeypatch.setattr(sys, "frozen", frozen, raising=False)
    failing_import(monkeypatch, "torch", OSError("libtorchaudio.so: undefined symbol"))
    assert "do not match" in said("PyTorch") and ("pip" in said("PyTorch")) != frozen


def test_cublas_is_probed_by_an_inference(hub, monkeypatch):
    def run(_folder, _name, device):
        raise RuntimeError(f"Library libcublas.so.12 is not found, on {device}")

    monkeypatch.setattr(gpu, "why_no_gpu", lambda: None)
    monkeypatch.setattr(whisper, "Whisper", run)
    assert "once the models are here" in said("GPU", "note")
    whisper_files.fetch_whisper("tiny", no_progress)
    assert "libcublas.so.12 is not found, on cuda" in said("GPU") and "CUDA 12" in said("GPU")


def test_missing_damaged_and_unloadable_models(hub):
    assert "base.en is not here" in said("Models") and "separation is basic" in said("Voices", "note")
    folder = whisper_files.fetch_whisper("base.en", no_progress)
    assert "base.en" not in said("Models")
    assert "To repair the models" in said("Speech")  # its bytes are made up
    (folder / "config.json").write_text("[]")
    assert "base.en is damaged" in said("Models")


def test_doctor_names_a_bad_setting_carries_on_and_downloads_nothing(hub, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("OBSERVER_VOICE_MODELS", str(tmp_path / "missing"))
    assert main(["doctor"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert any(line.startswith("problem") and "OBSERVER_VOICE_MODELS" in line for line in lines)
    assert "load together" in next(line for line in lines if "PyTorch" in line)
    assert "Coder" in lines[-1] and not hub.requests
