"""Downloading, importing and saving the models. It goes on whichever page is shown, and behind the lock."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from mi_observer.app.process_link import ProcessLink
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.model_setup import ModelProgress, ModelSetup
from mi_observer.observer_core.application.separate_process import Work
from mi_observer.observer_core.engine.messages import NoModels, Ready
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.progress import Progress, TerminalProgress, no_progress


class ModelWork(QObject):
    changed = Signal()

    def __init__(self, options: ModelOptions, link: WorkspaceLink, *, for_demo: bool) -> None:
        """Someone who ran `observer demo` has asked for what it needs, and is told of it on the terminal."""
        super().__init__()
        self.step: ModelProgress | None = None  # None while nothing is being done
        self.outcome = ""
        self.problems: list[str] = []
        self.setup = ModelSetup(options, "cpu")
        self._workspace, self._demo_due = link.workspace, for_demo
        self._success, self._brings_models = "", False
        self._echo: Progress = no_progress
        self._process = ProcessLink()
        self._process.reported.connect(self._note)
        self._process.ended.connect(self._end)
        link.engine_changed.connect(self._follow_engine)

    @property
    def lacking(self) -> bool:
        return isinstance(self._workspace.engine_status, NoModels)

    @property
    def lacks(self) -> str:
        status = self._workspace.engine_status
        return "speech models" if isinstance(status, NoModels) and status.has_coder else "models"

    def download(self, token: str | None, *, files: bool = True) -> None:
        self._start(partial(self.setup.download, token=token, files=files))

    def download_for_text(self) -> None:
        self._start(self.setup.download_for_text)
        self._success = "Typed practice is ready. Speech still needs the other models."

    def take(self, path: Path) -> None:
        self._start(partial(self.setup.take, path))

    def save(self, path: Path) -> None:
        self._start(partial(self.setup.save, path))
        self._success, self._brings_models = f"Saved {path.name}. Copy it to the other computer.", False

    def cancel(self) -> None:
        self._process.cancel()

    def shut_down(self) -> None:
        self._brings_models = self._demo_due = False
        self.cancel()

    def _start(self, work: Work) -> None:
        self.step, self.outcome, self.problems = ModelProgress("Starting"), "", []
        self._success, self._brings_models = "The models are ready.", True
        self._process.start(work)
        self.changed.emit()

    def _follow_engine(self) -> None:
        match self._workspace.engine_status:
            case NoModels(device):
                self.setup = self.setup._replace(device=device)
                if self._demo_due and not self.step:
                    self._demo_due, self._echo = False, TerminalProgress()
                    self.download(None, files=False)
            case Ready(models):
                self.setup = self.setup._replace(device=models.get("device", self.setup.device))
        self.changed.emit()

    def _note(self, report: ModelProgress | str) -> None:
        if isinstance(report, str):
            self.problems.append(report)
        else:
            self.step = report
            self._echo(report.doing, report.fraction)
        self.changed.emit()

    def _end(self, error: ObserverError | None) -> None:
        self.problems += [str(error)] if error else []
        self.step, self.outcome = None, "Stopped." if error or self._process.cancelled else self._success
        for problem in self.problems:
            self._echo(problem, None)
        self._echo = no_progress
        if self._brings_models and isinstance(self._workspace.engine_status, Ready) and not self._workspace.engine.idle:
            self.outcome += " A session is open, so new voice models will be used from the next start."
        elif self._brings_models:
            self._workspace.engine.restart()
        self.changed.emit()
