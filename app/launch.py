"""Start Qt and show the window."""

import signal
import sys
from functools import partial

from mi_observer import assets
from mi_observer.observer_core.application.places import log_file
from mi_observer.observer_core.application.system import why_no_window
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.log import start_log
from mi_observer.observer_core.models.options import ModelOptions


def open_window(options: ModelOptions, *, demo: bool = False) -> int:
    if reason := why_no_window():
        raise ObserverError(reason)
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    from mi_observer.app.garbage import collecting_on_this_thread
    from mi_observer.app.theme import apply_theme
    from mi_observer.app.window import MainWindow
    from mi_observer.observer_core.application.first_run import step_due

    application = QApplication(sys.argv[:1])
    application.setApplicationName("MI Observer")
    application.setWindowIcon(QIcon(str(assets.ICON)))
    apply_theme(application)
    application.styleHints().colorSchemeChanged.connect(lambda: apply_theme(application))
    with collecting_on_this_thread():
        window = MainWindow(options, demo=demo)
        start_log(log_file(), lambda text: window.workspace.mailbox.post(partial(window.notice.say, text)))
        signal.signal(signal.SIGINT, lambda *_: window.close())
        if not demo and (step := step_due()):
            window.open_set_up(step)
        window.show()
        if demo:
            window.live.play_demo()
        return application.exec()
