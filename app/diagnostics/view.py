"""The checks in the window, with problems first, and a report to copy for IT support."""

from functools import partial

from PySide6.QtGui import QGuiApplication, QHideEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from mi_observer.app.process_link import ProcessLink
from mi_observer.app.widgets import Flash, button, card, column, label, lay_out_page, row, scrolling
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.checks.finding import Finding
from mi_observer.observer_core.application.checks.running import crash_in, run_checks
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.models.options import ModelOptions

_VERDICTS = {"problem": ("Problem", "recording"), "note": ("Note", "title"), "ok": ("✓ Fine", "muted")}
_SAFE = "The report holds nothing from your sessions, so you can send it to your IT support."


class DiagnosticsView(QWidget):
    def __init__(self, link: WorkspaceLink, options: ModelOptions) -> None:
        super().__init__()
        self._link, self._options = link, options
        self.findings: list[Finding] = []
        self._subject = "Program"
        self._process = ProcessLink()
        self._process.reported.connect(self._note)
        self._process.ended.connect(self._end)
        self.summary, self.flash = label(kind="title"), Flash()
        self.again_button = button("Check again", self.check)
        self.copy_button = button("Copy the report", self._copy, "primary")
        self._table: QFrame | None = None
        self._holder = column(None)
        body = scrolling(self._holder, "Findings")
        top = row(label("Check this computer", "heading"), None, self.flash, self.again_button, self.copy_button)
        lay_out_page(self, column(top, row(self.summary, None, label(_SAFE, "muted")), body, grow=body))

    def check(self) -> None:
        if not self._process.running:
            self.findings = []
            self._process.start(partial(run_checks, self._options, self._link.workspace.stage.recording_now))
            self._show_state("Starting…")

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # the page was left, and not merely minimised
            self._process.cancel()

    def _note(self, report: Finding | str) -> None:
        if isinstance(report, str):
            self._subject = report
        else:
            self.findings.append(report)
        self._show_state(f"Checking: {self._subject}…")

    def _end(self, error: ObserverError | None) -> None:
        self.findings += [crash_in(self._subject)] if error else []
        problems = sum(finding.verdict == "problem" for finding in self.findings)
        found = {0: "No problems found.", 1: "One problem found."}.get(problems, f"{problems} problems found.")
        self._show_state("Stopped before the end." if self._process.cancelled else found)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText("\n".join(map(str, self.findings)))
        self.flash.say("Copied")

    def _show_state(self, summary: str) -> None:
        self.summary.setText(summary)
        self.again_button.setEnabled(not self._process.running)
        self.copy_button.setEnabled(bool(self.findings))
        grid = QGridLayout()
        grid.setHorizontalSpacing(20)
        grid.setVerticalSpacing(8)
        grid.setColumnStretch(2, 1)
        for place, finding in enumerate(sorted(self.findings, key=lambda each: list(_VERDICTS).index(each.verdict))):
            cells = label(*_VERDICTS[finding.verdict]), label(finding.subject), label(finding.text, wrap=True)
            for across, cell in enumerate(cells):
                grid.addWidget(cell, place, across)
        if self._table:
            self._table.hide()
            self._table.deleteLater()
        self._table = card(grid)
        self._holder.insertWidget(0, self._table)
        self._table.setVisible(bool(self.findings))
