"""Real keys on a private X server, and a real request to stay awake on a private message bus."""

import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from mi_observer.app.desktop.awake import KeepAwake

LISTENER = """
import sys
from PySide6.QtCore import QSocketNotifier
from PySide6.QtWidgets import QApplication
from mi_observer.app.live.surroundings import Surroundings

application = QApplication([])
surroundings = Surroundings(lambda: print("pin", flush=True), lambda: print("pause", flush=True))

def obey():
    surroundings.hold(sys.stdin.readline() == "record\\n")
    print(surroundings.keys or "idle", flush=True)

notifier = QSocketNotifier(0, QSocketNotifier.Type.Read)
notifier.activated.connect(obey)
application.exec()
"""


@contextmanager
def running(*command):
    if not shutil.which(command[0]):
        pytest.skip(f"this needs {command[0]}")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, bufsize=1, **pipes) as process:
        watchdog = threading.Timer(90, process.terminate)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.terminate()


def tell(listener, line):
    listener.stdin.write(f"{line}\n")
    return listener.stdout.readline()


@pytest.fixture
def bus(monkeypatch):
    with running("dbus-daemon", "--session", "--print-address", "--nofork") as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
        yield os.environ["DBUS_SESSION_BUS_ADDRESS"]


@pytest.mark.skipif(not shutil.which("xdotool"), reason="this needs xdotool")
def test_pin_and_pause_work_without_the_focus_and_only_while_recording(bus, monkeypatch):
    with running("Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp") as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
        with running(sys.executable, "-c", LISTENER) as first, running(sys.executable, "-c", LISTENER) as second:
            assert "from any program" in tell(first, "record")
            assert "Another program" in tell(second, "record")
            subprocess.run(["xdotool", "key", "a", "F9", "ctrl+F9", "ctrl+shift+F8", "Num_Lock", "ctrl+shift+F9"])
            subprocess.run(["xdotool", "keydown", "ctrl+shift+F8", "sleep", "1.2", "keyup", "ctrl+shift+F8"])
            assert [first.stdout.readline() for _ in range(3)] == ["pause\n", "pin\n", "pause\n"]
            assert tell(first, "stop") == tell(second, "stop") == "idle\n"  # a held key counted once
            assert "from any program" in tell(second, "record")


def test_the_desktop_is_asked_to_stay_awake_until_released(bus):
    from jeepney import HeaderFields, MessageType, message_bus, new_method_return
    from jeepney.io.blocking import open_dbus_connection

    with open_dbus_connection(bus) as desktop:

        def answer(signature=None, body=()):
            while (message := desktop.receive(timeout=20)).header.message_type != MessageType.method_call:
                pass
            desktop.send(new_method_return(message, signature, body))
            return message.header.fields[HeaderFields.member]

        desktop.send_and_get_reply(message_bus.RequestName("org.freedesktop.ScreenSaver"))
        awake = KeepAwake()
        assert answer("u", (7,)) == "Inhibit"
        with pytest.raises(TimeoutError):
            desktop.receive(timeout=0.3)
        awake.release()
        assert answer() == "UnInhibit" and not awake.refused


def test_a_desktop_that_cannot_be_kept_awake_is_noticed(bus, qtbot):
    awake = KeepAwake()
    qtbot.waitUntil(lambda: awake.refused, timeout=20_000)
    awake.release()
