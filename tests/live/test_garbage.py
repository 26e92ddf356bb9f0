import gc
import subprocess
import sys

import shiboken6
from PySide6.QtCore import QEvent

from mi_observer.app import garbage
from mi_observer.app.window import MainWindow
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.models.options import ModelOptions

DROPS_AN_OBJECT_WHILE_A_THREAD_WORKS = """
import threading, weakref
from PySide6.QtCore import QObject, QTimer
from mi_observer.app.launch import open_window
from mi_observer.app.window import MainWindow
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.models.options import ModelOptions

def drop(window):
    dropped = QObject()
    dropped.cycle = dropped
    weakref.finalize(dropped, lambda: print(threading.current_thread().name)).atexit = False
    watch = weakref.ref(dropped)
    del dropped
    worker = threading.Thread(target=lambda: [[] for _ in range(500_000)], name="worker")
    worker.start()
    worker.join()
    QTimer(window, interval=50, timeout=lambda: watch() or window.close()).start()

show = MainWindow.show
MainWindow.show = lambda window: (show(window), QTimer.singleShot(0, window, lambda: drop(window)))
Engine.start = lambda engine: None
open_window(ModelOptions())
"""


def test_a_dropped_qt_object_is_freed_on_the_windows_thread():
    command = [sys.executable, "-c", DROPS_AN_OBJECT_WHILE_A_THREAD_WORKS]
    assert subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout == "MainThread\n"


def test_long_lived_garbage_is_freed_too_and_python_takes_over_afterwards(qtbot, monkeypatch):
    monkeypatch.setattr(garbage, "_TICK_MILLISECONDS", 1)
    freed = []

    class Cycle:
        def __del__(self):
            freed.append(True)

    with garbage.collecting_on_this_thread():
        old = Cycle()
        old.cycle = old
        gc.collect()
        del old
        qtbot.waitUntil(lambda: bool(freed), timeout=20_000)
    assert gc.isenabled()


def test_nothing_of_a_deleted_window_listens_to_the_application(qapp, monkeypatch):
    monkeypatch.setattr(Engine, "start", lambda self: None)
    window = MainWindow(ModelOptions())
    activity = window.link.activity
    window.close()
    window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not shiboken6.isValid(activity)
