"""The cohort page: whoever needs attention first is at the top, and a click opens their history."""

from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QFileDialog, QLineEdit, QProgressBar, QSplitter, QWidget

from mi_observer.app import theme
from mi_observer.app.cohort.history import History
from mi_observer.app.cohort.tables import tip
from mi_observer.app.cohort.trainee_table import TraineeTable
from mi_observer.app.manual.terms import explained
from mi_observer.app.widgets import Notice, button, choice, column, fill, label, lay_out_page, row
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application import cohorts
from mi_observer.observer_core.cohort.overview import KEY, Cohort, Trainee
from mi_observer.observer_core.cohort.small_plot import PLOT_KEY
from mi_observer.observer_core.review.entries import plain_name
from mi_observer.observer_core.schemes import SCHEMES

_SCHEMES = {scheme.title: name for name, scheme in SCHEMES.items()}
_KINDS = {"Real sessions": "real", "Role-plays": "role-play"}
_WHO = {"Everyone": "", "Needing attention": "attention", "Awaiting review": "awaiting"}
_PERIODS = {"All time": 0, "Last 12 months": 365, "Last 6 months": 183, "Last 3 months": 92}
_EMPTY = "No trainees yet.\nDrop a folder here, with a folder in it for each trainee, or use Add a folder."
_NO_MATCH = "No trainee matches. Clear the name, or change the filters."


class CohortView(QWidget):
    def __init__(self, link: WorkspaceLink) -> None:
        super().__init__()
        self._link, self._workspace = link, link.workspace
        self.cohort: Cohort | None = None
        self._picked: dict[str, str] = {}  # until a person chooses, the scheme and the kind follow the sessions
        self.notice, self.table, self.history = Notice(), TraineeTable(), History(link)
        self.search = QLineEdit(placeholderText="Find a trainee", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a trainee")
        self.who, self.period = choice("Which trainees", _WHO), choice("Period", _PERIODS)
        self.scheme, self.kind = choice("Scheme", _SCHEMES), choice("Kind", _KINDS)
        self.export, self.about = button("Export…", self._export), label(wrap=True)
        self.working, self.progress, self._queue_line = label(), QProgressBar(textVisible=False), QWidget()
        self._soon, self._ticker = QTimer(self, interval=400, singleShot=True), QTimer(self, interval=300)
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        self.progress.setAccessibleName("Progress of the queue")
        queue = button("See the queue", lambda: self._link.open_page("Sessions"), "link")
        self._queue_line.setLayout(row(self.working, self.progress, queue, grow=self.progress))
        self._queue_line.hide()
        self._panes = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._panes.setHandleWidth(8)
        self._panes.addWidget(self.table)
        self._panes.addWidget(self.history)
        self.history.hide()
        self.key = explained(KEY, "muted", wrap=True)
        self.key.setToolTip(tip(PLOT_KEY))
        add = button("Add a folder…", self._choose_folder)
        top = row(self.search, self.who, self.scheme, self.kind, self.period, add, self.export, grow=self.search)
        page = column(top, self.notice, self._queue_line, self.about, self._panes, self.key, grow=self._panes)
        lay_out_page(self, page)

    def _connect(self) -> None:
        self._soon.timeout.connect(self.refresh)
        self._ticker.timeout.connect(self._show_queue)
        self._ticker.start()
        self._link.sessions_changed.connect(self._refresh_soon)
        self.search.textChanged.connect(self._filter)
        self.who.currentIndexChanged.connect(self._filter)
        self.period.currentIndexChanged.connect(self.refresh)
        self.scheme.currentIndexChanged.connect(lambda: self._pick("scheme", self.scheme.currentData()))
        self.kind.currentIndexChanged.connect(lambda: self._pick("kind", self.kind.currentData()))
        self.table.clicked.connect(self._open_history)
        self.table.activated.connect(self._enter_history)
        self.table.moved.connect(self._follow_table)
        self.history.closed.connect(self._close_history)
        QShortcut(QKeySequence("Esc"), self).activated.connect(self._close_history)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        self._show_queue()

    def refresh(self) -> None:
        if self._workspace.locked or not self.isVisible():
            return
        with self.notice.catching():
            since = date.today() - timedelta(days) if (days := self.period.currentData()) else None
            kind = self.kind.currentData() if "kind" in self._picked else None
            self.cohort = cohorts.overview(self._workspace, self._picked.get("scheme"), kind, since)
            fill(self.scheme, _SCHEMES, self.cohort.scheme)
            fill(self.kind, _KINDS, self.cohort.kind)
            self._filter()

    def _refresh_soon(self) -> None:
        """An import changes the library several times for each file."""
        if not self._soon.isActive():
            self._soon.start()

    def _pick(self, what: str, value: str) -> None:
        self._picked[what] = value
        self.refresh()

    def _wanted(self, trainee: Trainee) -> bool:
        who = self.who.currentData()
        fits = not who or bool(trainee.why if who == "attention" else trainee.awaiting_review)
        return fits and plain_name(self.search.text()) in plain_name(trainee.name)

    def _filter(self) -> None:
        if not (cohort := self.cohort):
            return
        shown = [*filter(self._wanted, cohort.trainees)]
        self.table.empty_text = _NO_MATCH if cohort.trainees or cohort.since else _EMPTY
        self.table.show_trainees(shown, cohort.columns)
        showing = [f"Showing {len(shown)}."] * (len(shown) < len(cohort.trainees))
        self.about.setText(" ".join([cohort.about, *showing, *cohort.notes]))
        self.export.setEnabled(bool(shown))
        if not self.table.chosen:
            self.history.hide()

    def _follow_table(self) -> None:
        if not self.history.isHidden() and (trainee := self.table.chosen):
            self.history.show_trainee(trainee)

    def _open_history(self) -> None:
        if self.history.isHidden() and (trainee := self.table.chosen):
            self.history.show_trainee(trainee)
            self.history.show()
            self._panes.setSizes([theme.scaled(300), theme.scaled(260)])
            QTimer.singleShot(0, self, lambda: self.table.scrollTo(self.table.currentIndex()))

    def _enter_history(self) -> None:
        self._open_history()
        self.history.sessions.setFocus()

    def _close_history(self) -> None:
        self.history.hide()
        self.table.setFocus()

    def _show_queue(self) -> None:
        tasks = self._workspace.queue.tasks
        left = [task for task in tasks if not task.done]
        self._queue_line.setVisible(bool(left))
        if left:
            done = len(tasks) - len(left)
            self.working.setText(f"{done} of {len(tasks)} finished. If you close the app, it carries on next time.")
            self.progress.setValue(round(100 * (done + sum(task.fraction or 0 for task in left)) / len(tasks)))

    def _choose_folder(self) -> None:
        from mi_observer.app.library.add_files import add_files

        if name := QFileDialog.getExistingDirectory(self, "Add every session in a folder"):
            add_files(self, self._link, self.notice, [Path(name)])

    def _export(self) -> None:
        """The rows on show, in their order."""
        from mi_observer.app.importing.exporting import export_cohort

        def write(path: Path) -> None:
            cohorts.export_cohort(self._workspace, shown, path, overwrite=True)

        if self.cohort:
            shown = replace(self.cohort, trainees=list(self.table.rows.trainees))
            if path := export_cohort(self, cohorts.FORMATS, write):
                self.notice.say(f"Exported to {path}.")
