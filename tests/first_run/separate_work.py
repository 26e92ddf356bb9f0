"""Work for real processes. It lies apart from the tests so that a new process imports little."""

import os

from mi_observer.observer_core.application import model_setup
from mi_observer.observer_core.application.checks.finding import Finding
from mi_observer.observer_core.models import setting_up


class DownloadingOnly(model_setup.ModelSetup):
    def download(self, report, **choices):
        setting_up.prepare_coder = lambda *_: None
        super().download(report, **choices)


def crash_on_the_gpu(_options, _recording, report):
    report(Finding("ok", "Program", "Made up."))
    report("GPU")
    os._exit(1)
