"""Checks of the desktop, the sound, the library's surroundings and the network settings."""

import os
import platform
import sys
import time
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from urllib.request import getproxies

from mi_observer.observer_core.application import system
from mi_observer.observer_core.application.checks.finding import Remarks
from mi_observer.observer_core.application.places import log_file
from mi_observer.observer_core.audio.devices import input_devices
from mi_observer.observer_core.audio.microphone import Microphone
from mi_observer.observer_core.downloads.room import free_bytes, size_words
from mi_observer.observer_core.library import vault
from mi_observer.observer_core.library.cloud import cloud_warning

_LISTENING_SECONDS = 3.0
_LITTLE_SPACE = 1_000_000_000
_PERMISSION = {
    "darwin": "System Settings, Privacy & Security, Microphone",
    "win32": "Settings, Privacy & security, Microphone",
}.get(sys.platform, "the sound settings")
_INSTALL = "On Debian or Ubuntu, run: sudo apt-get install"


def program() -> Remarks:
    kind = "desktop bundle" if getattr(sys, "frozen", False) else f"Python {platform.python_version()}"
    yield "ok", f"MI Observer {version('mi-observer')} ({kind}), {platform.platform()}, {os.cpu_count()} processors."
    if (log := log_file()).exists():
        yield "note", f"Failures are logged in {log}, with no words from any session."


def runtime() -> Remarks:
    if reason := system.why_no_models():
        yield "problem", reason


def window() -> Remarks:
    if not system.has_display():
        yield "note", "There is no display here. The commands work, and the window needs a desktop."
    if missing := system.missing_packages(system.window_libraries(x11=not os.environ.get("WAYLAND_DISPLAY"))):
        yield "problem", f"The window needs system libraries. {_INSTALL} {' '.join(missing)}"
    else:
        yield "ok", "The window's system libraries are present."


def microphone() -> Remarks:
    """It listens for a moment, and keeps nothing."""
    with closing(Microphone()) as usual:
        until = time.monotonic() + _LISTENING_SECONDS
        while not (heard := usual.level > 0) and time.monotonic() < until:
            time.sleep(0.05)
    if heard:
        yield "ok", f"'{usual.name}' gives sound."
    else:
        yield "problem", f"'{usual.name}' gives only silence. Plug it in, unmute it, and allow it in {_PERMISSION}."
    if others := [device.name for device in input_devices() if device.name != usual.name]:
        yield "ok", f"Also found: {', '.join(others)}."


def calls() -> Remarks:
    if missing := system.missing_packages({"libpulse.so.0": "libpulse0"}):
        yield "problem", f"Recording a call needs PulseAudio's library. {_INSTALL} {missing[0]}"
    elif sys.platform == "darwin":
        yield "note", "To record a call on a Mac, install a virtual audio cable, such as BlackHole."
    else:
        yield "ok", "The library for recording calls is present."


def library() -> Remarks:
    """The library is never opened."""
    folder = vault.library_folder()
    nearest = next(each for each in (folder.absolute(), *folder.absolute().parents) if each.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        yield "problem", f"{folder} cannot be written. Ask your IT support to allow it, or to set OBSERVER_HOME."
    if (free := free_bytes(folder)) < _LITTLE_SPACE:
        yield "problem", f"Only {size_words(free)} is free for sessions. Free some space before you record."
    else:
        yield "ok", f"{size_words(free)} is free in {folder}."
    if warning := cloud_warning(folder):
        yield "problem", warning
    kept = vault.Vault(folder)
    header = kept.header()
    if kept.exists and not header:
        yield "problem", "The library's key file is lost or damaged. Open Sessions, and use your recovery key."
    if vault.has_keyring():
        yield "ok", "This computer has a keyring."
    elif header and not header.passphrase:
        yield "problem", "The library's key is in a keyring that is not running. Start it, or use your recovery key."
    else:
        yield "note", "This computer has no keyring, so the library uses a passphrase. Nothing needs doing."


def privacy() -> Remarks:
    from huggingface_hub import constants

    reporting = {
        "pyannote": os.environ.get("PYANNOTE_METRICS_ENABLED", "1").lower() in ("1", "true"),
        "Hugging Face": not constants.HF_HUB_DISABLE_TELEMETRY,
    }
    if names := [name for name, on in reporting.items() if on]:
        yield "problem", f"Usage reporting is on in {' and '.join(names)}. Install MI Observer again."
    else:
        yield "ok", "Usage reporting is off in pyannote and Hugging Face."


def network() -> Remarks:
    """Only settings are read. A proxy's address is left out, as it may hold a password."""
    route = "through the system's proxy" if getproxies().keys() & {"https", "all"} else "with no proxy"
    yield "ok", f"Models are downloaded {route}. This check contacts nobody."
    for setting in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        if (path := os.environ.get(setting)) and not any(Path(each).exists() for each in path.split(os.pathsep)):
            yield "problem", f"{setting} names {path}, which is not there, so downloads fail. Correct it or unset it."
