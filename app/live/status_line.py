"""What the engine is doing, and how far behind it is."""

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from mi_observer.app import theme
from mi_observer.app.widgets import button, label
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.life import HEARING
from mi_observer.observer_core.application.live import LiveSession
from mi_observer.observer_core.application.tasks import Task
from mi_observer.observer_core.engine.messages import Failed, Loading, NoModels, Ready


class StatusLine(QWidget):
    def __init__(self, link: WorkspaceLink) -> None:
        super().__init__()
        self._link = link
        self.engine_text, self.lag = label(kind="muted", wrap=True), label(kind="muted")
        self.progress = QProgressBar()
        self.progress.setAccessibleName("Download progress")
        self.progress.setTextVisible(False)
        self.progress.setFixedWidth(theme.scaled(160))
        self.retry = button("Try again", link.workspace.engine.start)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.engine_text, 1)
        for widget in (self.progress, self.retry, self.lag):
            row.addWidget(widget)
        link.engine_changed.connect(self._show_engine)
        self._show_engine()

    def show_lag(self, session: LiveSession | None) -> None:
        if not session:
            self.lag.setText("")
        elif session.job.swapping and not session.job.released:
            self.lag.setText("Swapping roles and recoding…")
        elif session.state in HEARING and not session.job.released:
            behind = session.job.seconds_behind
            self.lag.setText("Keeping up" if behind < 2 else f"{behind:.0f} s behind; nothing is lost")
        else:
            self.lag.setText(_pass_words(session.life.task) if session.life.task and session.result else "")

    def _show_engine(self) -> None:
        status = self._link.workspace.engine_status
        self.retry.setVisible(isinstance(status, Failed))
        self.progress.setVisible(isinstance(status, Loading) and status.fraction is not None)
        match status:
            case Loading(doing, fraction):
                self.engine_text.setText(f"{doing}… You can already record.")
                self.progress.setValue(round(100 * (fraction or 0)))
            case NoModels():
                self.engine_text.setText("Waiting for the models.")
            case Failed():
                self.engine_text.setText("The engine is not running.")
            case Ready(models, _, why_not_gpu):
                where = f"the CPU, because {why_not_gpu}" if why_not_gpu else "the GPU"
                basic = " Basic voice separation." if models["voices"].startswith("basic") else ""
                self.engine_text.setText(f"Everything stays on this computer. Using {where}.{basic}")


def _pass_words(task: Task) -> str:
    if task.error:
        return "The better pass did not finish. The live results are kept."
    if task.done:
        return "The better pass is done. Review has its words and scores."
    return f"Better pass {f'at {task.fraction:.0%}' if task.fraction else 'pending'}. You can review meanwhile."
