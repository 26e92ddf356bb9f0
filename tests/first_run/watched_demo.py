"""Run a part of the demo in the real window, as `observer demo` does, and print what came of it."""

import json
import os
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from mi_observer import assets
from mi_observer.app import window as main_window
from mi_observer.app.cli import main
from mi_observer.observer_core.engine.messages import Failed


class Watched(main_window.MainWindow):
    def show(self):
        super().show()
        self.watcher = QTimer(self, interval=200)
        self.watcher.timeout.connect(self.follow)
        self.watcher.start()

    def follow(self):
        session = self.live.session
        if session and session.result:
            told = {"codes": [line.code for line in session.utterances], "voices": session.result.models["voices"]}
            print(json.dumps({**told, "processes": [os.getpid(), self.workspace.engine.process.pid]}))
        elif not (isinstance(self.workspace.engine_status, Failed) or self.model_work.lacking):
            return self.live.skip_button.click()
        self.close()
        QApplication.quit()


if __name__ == "__main__":
    main_window.MainWindow, assets.DEMO = Watched, Path(sys.argv[1])
    main(["demo", "--device", "cpu"])
