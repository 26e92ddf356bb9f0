"""From launch to the window, to recorded sound, and to a ready engine. The models must be cached already.

Each run is a new process with a new home. Recording needs a microphone, and starts as soon as the window is drawn.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

_TARGETS = {"window drawn": 1.5, "first sound recorded": None, "engine ready": 15.0}
_MODEL_LIBRARIES = {"torch", "transformers", "faster_whisper", "ctranslate2", "pyannote", "onnxruntime"}


def launch(began: float, arguments: list[str]) -> None:
    """Runs `observer` itself, with a window that notes the time and presses Record."""
    from PySide6.QtCore import QTimer
    from PySide6.QtGui import QPaintEvent

    from mi_observer.app import window
    from mi_observer.app.cli import main as observer
    from mi_observer.observer_core.engine.messages import Loading, Ready

    seconds: dict[str, float] = {}

    class Timed(window.MainWindow):
        def paintEvent(self, event: QPaintEvent) -> None:
            super().paintEvent(event)
            if not seconds:
                seconds["window drawn"] = time.time() - began
                QTimer.singleShot(0, self, self.record)

        def record(self) -> None:
            self.live.record_button.click()
            if form := self.live.start_form:
                form.to_record.setChecked(True)
                form.confirm.click()
            self.follow()

        def follow(self) -> None:
            session, status = self.live.session, self.workspace.engine_status
            if session and session.recording.length:
                seconds.setdefault("first sound recorded", time.time() - began)
            if isinstance(status, Loading):
                QTimer.singleShot(20, self, self.follow)
                return
            if isinstance(status, Ready):
                seconds["engine ready"] = time.time() - began
                print(json.dumps([seconds, status.models, sorted(_MODEL_LIBRARIES & set(sys.modules))]))
            else:
                print(f"The engine did not start: {status}. Run `observer models download`.", file=sys.stderr)
            self.close()

    window.MainWindow = Timed  # type: ignore[misc]
    observer(arguments)


def run_once(arguments: list[str]) -> dict[str, float]:
    from mi_observer.observer_core.library.library import Library
    from mi_observer.observer_core.library.vault import library_folder

    with tempfile.TemporaryDirectory() as home:
        os.environ.update(OBSERVER_HOME=home, OBSERVER_PASSPHRASE="a made-up passphrase")
        library = Library(library_folder())
        library.set_up(os.environ["OBSERVER_PASSPHRASE"], "Tess")
        library.close()
        command = [sys.executable, __file__, "--began", str(time.time()), *arguments]
        output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout or sys.exit(1)
    seconds, models, imported = json.loads(output)
    print(", ".join(f"{name} {value:.2f} s" for name, value in seconds.items()), models, flush=True)
    if imported:
        sys.exit(f"The window's process imported {', '.join(imported)}.")
    return dict(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments go to `observer`.")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--began", type=float, help=argparse.SUPPRESS)
    flags, arguments = parser.parse_known_args()
    if flags.began:
        launch(flags.began, arguments)
        return
    runs = [run_once(arguments) for _ in range(flags.runs)]
    for name, target in _TARGETS.items():
        if times := [run[name] for run in runs if name in run]:
            wanted = f" (target {target} s)" if target else ""
            print(f"{name}: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s{wanted}")
        else:
            print(f"{name}: not measured, as no microphone gave any")


if __name__ == "__main__":
    main()
