"""Compare any coders on any sessions."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QTabWidget, QWidget

from mi_observer.app.agreement.choosing import Choosing
from mi_observer.app.agreement.files import export_study
from mi_observer.app.agreement.settling import SettlingTab
from mi_observer.app.agreement.tabs import ClassTab, LinesTab, MeasuresTab
from mi_observer.app.importing.exporting import save_as
from mi_observer.app.widgets import Notice, button, column, label, lay_out_page, row, scrolling
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.agreement.comparison import Comparison, Judged
from mi_observer.observer_core.agreement.tables import heading
from mi_observer.observer_core.application.studies import Studies
from mi_observer.observer_core.application.tasks import Task
from mi_observer.observer_core.progress import Progress

_NOBODY = (
    "Nobody has coded a session in {} yet.\n\nCode one blind, and have someone else do the same.\nCodes from a table, "
    'from ELAN or from CACTI count too: open the session, and choose "Add codes from a file".'
)
_NOTHING_SHARED = "No two of these coders have coded the same part of a session in {}."


class AgreementView(QWidget):
    def __init__(self, link: WorkspaceLink) -> None:
        super().__init__()
        self._link, self._studies, self.notice = link, Studies(link.workspace), Notice()
        self.comparison: Comparison | None = None
        self._task: Task | None = None
        self._asked: object = None
        self.choosing, self.title = Choosing(self._studies), label(kind="heading")
        self.measures, self.lines, self.calibration = MeasuresTab(), LinesTab(), ClassTab()
        self.settling = SettlingTab(link, self._studies, self.notice)
        self.export = button("Export these figures…", self._export)
        self.study = button("Export data for a study…", self._export_study)
        self._lay_out()
        self.choosing.changed.connect(self.refresh)
        self.tabs.currentChanged.connect(self._show_tab)
        self.lines.lines_wanted.connect(self._open_lines)
        self.calibration.pair_wanted.connect(self._open_pair)
        self.settling.settled.connect(self._settled)
        self.settling.outdated.connect(self._compare_again)
        link.sessions_changed.connect(self.refresh)

    def _lay_out(self) -> None:
        self.tabs, self._stack, self.waiting = QTabWidget(), QStackedWidget(), label(kind="muted", wrap=True)
        self.tabs.setAccessibleName("Agreement")
        self.tabs.tabBar().setAccessibleName("Agreement")
        titles = ("Counts and scores", "Lines", "Disagreements", "A class against one reference")
        for tab, title in zip((self.measures, self.lines, self.settling, self.calibration), titles, strict=True):
            tab.setContentsMargins(0, 6, 0, 0)
            self.tabs.addTab(tab, title)
        self.waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack.addWidget(self.waiting)
        self._stack.addWidget(self.tabs)
        self.notes = label(wrap=True)
        self._notes_area = scrolling(column(self.notes, None), "What to bear in mind")
        self._notes_area.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 4)
        head = row(self.title, None, self.export, self.study)
        body = QHBoxLayout()
        body.addWidget(self.choosing)
        body.addLayout(column(head, self.notice, self._stack, self._notes_area, grow=self._stack), 1)
        lay_out_page(self, body)

    @property
    def in_use(self) -> bool:
        return bool((review := self.settling.chosen.review) and review.player.playing)

    def arrive(self, session_ids: Sequence[str], scheme: str | None = None) -> None:
        self.choosing.start_with(session_ids, scheme)
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._compare_again()

    def hideEvent(self, event: QHideEvent) -> None:
        self._cancel()

    def refresh(self) -> None:
        if self._link.workspace.locked or not self.isVisible():
            return
        with self.notice.catching():
            self.choosing.read()
        cards, coders, scheme = self.choosing.cards, self.choosing.coders, self.choosing.scheme
        if (cards, coders, scheme) == self._asked:
            return
        self._cancel()
        self._asked, self.comparison = (cards, coders, scheme), None
        if not self.choosing.session_list.count():
            self._wait(_NOBODY.format(scheme.title))
        elif not cards or len(coders) < 2:
            self._wait("Tick two coders or more. The model can be one of them." if cards else "Tick some sessions.")
        else:
            self._wait("Comparing…")
            compare = partial(self._studies.compare, cards, coders, scheme)
            self._task = self._studies.in_background(
                lambda report: _worked_out(compare(report), report), self._show, self._wait
            )

    def _compare_again(self) -> None:
        self._asked = None
        self.refresh()

    def _cancel(self) -> None:
        if self._task:
            self._task.cancelled = True

    def _wait(self, why: str, notes: Sequence[str] = ()) -> None:
        self.title.setText("Agreement")
        self.waiting.setText("\n\n".join([why, *notes[:5]]))
        self._stack.setCurrentWidget(self.waiting)
        self._notes_area.hide()
        self.export.setEnabled(False)

    def _show(self, comparison: Comparison) -> None:
        if not comparison.shared:
            self._wait(_NOTHING_SHARED.format(comparison.scheme.title), comparison.notes)
            return
        self.title.setText(heading(comparison))
        self.export.setEnabled(True)
        self._stack.setCurrentWidget(self.tabs)
        self._settled(comparison)
        self._show_tab()

    def _settled(self, comparison: Comparison) -> None:
        self.comparison = comparison
        left = sum(each.settled is None for each in comparison.disagreements)
        self.tabs.setTabText(self.tabs.indexOf(self.settling), f"Disagreements ({left:,})")

    def _show_tab(self) -> None:
        if not (comparison := self.comparison):
            return
        tab = self.tabs.currentWidget()
        if tab is self.calibration:
            self.calibration.show_comparison(comparison, self._studies.own_id)
        elif isinstance(tab, MeasuresTab | LinesTab | SettlingTab):
            tab.show_comparison(comparison)
        self.notes.setText("\n".join(comparison.notes))
        self._notes_area.setVisible(bool(comparison.notes) and tab is not self.settling)

    def _open_lines(self, lines: list[Judged]) -> None:
        self.tabs.setCurrentWidget(self.settling)
        self.settling.show_cell(lines)

    def _open_pair(self, first: str, second: str) -> None:
        if self.comparison:
            self.tabs.setCurrentWidget(self.lines)
            self.lines.show_comparison(self.comparison, (first, second))

    def _export(self) -> None:
        if comparison := self.comparison:
            reference = self.calibration.reference if self.tabs.currentWidget() is self.calibration else None
            write = partial(self._studies.export_agreement, comparison=comparison, reference=reference, overwrite=True)
            if path := save_as(self, "MI agreement", Studies.AGREEMENT_FORMATS, write):
                self.notice.say(f"Exported to {path}. It holds the coders' names and no words, and is not encrypted.")

    def _export_study(self) -> None:
        with self.notice.catching():
            export_study(self, self._link.workspace, self.choosing.cards, self._link.said.emit)


def _worked_out(comparison: Comparison, progress: Progress) -> Comparison:
    """Here, and not on the window's thread when a figure is first shown."""
    for figure in (lambda: comparison.measures, lambda: comparison.notes, lambda: comparison.lines["therapist"].kappa):
        progress("Comparing", None)
        figure()
    return comparison
