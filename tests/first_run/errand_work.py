"""Work for real errands. It lies apart from the tests so that a new process imports little."""

import os

from mi_observer.app.diagnostics.finding import Finding
from mi_observer.app.first_run import errands
from mi_observer.observer_core.models import setting_up


def download_only(*arguments):
    setting_up.prepare_coder = lambda *_: None
    errands.download(*arguments)


def crash_on_the_gpu(_options, _recording, report):
    report(Finding("ok", "Program", "Made up."))
    report("GPU")
    os._exit(1)
