"""One look at a whole tree of files, and one confirmation."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QLineEdit, QWidget

from mi_observer.app import theme
from mi_observer.app.cohort.import_table import FIELDS, ImportTable
from mi_observer.app.importing.preview import PreviewDialog
from mi_observer.app.library.details_form import KINDS
from mi_observer.app.widgets import AnyIndex, Notice, button, choice, column, label, lay_out_page, row
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.agreement.tables import count_of
from mi_observer.observer_core.application.cohort_import import ForAll
from mi_observer.observer_core.application.cohort_plan import Plan, rules_from
from mi_observer.observer_core.application.importing import Found
from mi_observer.observer_core.cohort.planned import PlannedSession
from mi_observer.observer_core.review.entries import now, plain_name

_ORDERS = {"Not sure": None, "Day first": "day", "Month first": "month", "Year first": "year"}
_LEVELS: dict[int | str, str] = {"top": "The top folder", "file": "Each file's name", 1: "The folders in it"}
_COUNTED = {
    "Unsettled": "Left out until you check the transcript",
    "Refused": "Cannot be added",
    "Doubtful": "Doubtful, and added as shown unless you change them",
    "Skipped": "Skipped, as already in or repeated",
}
_HOW = "Double-click a name or a date to change it. To change several rows, select them and type."


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, link: WorkspaceLink, chosen: Sequence[Path], found: Found) -> None:
        plan = Plan(link.workspace, chosen, found)
        super().__init__(parent)
        self.setWindowTitle("Add sessions")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.plan, self._link, self._is_read = plan, link, False
        self.title, self.counts, self.notice = label(kind="heading"), label(wrap=True), Notice()
        self.table, self.remark = ImportTable(link.workspace.listing.clinicians()), label(wrap=True)
        levels = {f"{_LEVELS.get(at, f'Folders {at} down')} ({name[:24]})": at for at, name in plan.levels.items()}
        self.level = choice("Trainees are named by", {"Whatever looks like a name": None, **levels})
        self.order = choice("Dates such as 03-04-05 are", _ORDERS)
        self.kind = choice("Kind of every session", {"Kind: as listed": None, **KINDS})
        self.target = QLineEdit(placeholderText="Target behaviour, if all have the same")
        self.target.setAccessibleName("Target behaviour")
        self.to_record = QCheckBox("The clients agreed to be recorded")
        self.to_share = QCheckBox("They agreed to sharing for supervision")
        self.own_voice = QCheckBox("Use my voice sample for my own sessions")
        self.right = button("It is right", self._accept_rows)
        self.check = button("Check the transcript…", self._check)
        self.confirm = button("Add", self._add, "primary")
        self._lay_out()
        self.resize(min(theme.scaled(1180), parent.window().width() - 40), parent.window().height() - 40)
        self._ticker = QTimer(self, interval=200)
        self._ticker.timeout.connect(self._refresh)
        self._ticker.start()
        for box in (self.level, self.order):
            box.currentIndexChanged.connect(self._follow_rules)
        self.kind.currentIndexChanged.connect(self._set_kind)
        self.table.rows.dataChanged.connect(self._refresh)
        self.table.selectionModel().currentChanged.connect(self._show_row)
        self.table.doubleClicked.connect(self._check_remark)
        self.finished.connect(lambda: plan.stop())
        self.destroyed.connect(lambda: plan.stop())
        self.notice.say("\n".join(plan.problems[:3]))
        self.table.show_sessions(plan.sessions)
        self.table.setFocus()
        plan.read_in_background(self._all_read)

    def _lay_out(self) -> None:
        rules = [_labelled(self.level), self.level]
        if any(each.filed.needs_order for each in self.plan.sessions):
            rules += [_labelled(self.order), self.order]
        small_print = f"{self.plan.skipped_words} The originals stay where they are, and are not encrypted."
        note, cancel = label(small_print.strip(), "muted", wrap=True), button("Cancel", self.reject)
        self.remark.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        page = column(
            self.title,
            self.counts,
            self.notice,
            row(*rules, None),
            self.table,
            row(self.remark, self.right, self.check, grow=self.remark),
            row(self.kind, self.target, self.to_record, self.to_share, self.own_voice, grow=self.target),
            row(note, cancel, self.confirm, grow=note),
            grow=self.table,
        )
        lay_out_page(self, page)
        for each in (self.right, self.check, cancel, self.confirm):
            each.setAutoDefault(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter ends an edit, so it must not also confirm. Ctrl+Enter does."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and (event.modifiers() & Qt.KeyboardModifier.ControlModifier or self.confirm.hasFocus()):
            self.confirm.click()
        elif not is_enter:
            super().keyPressEvent(event)

    def _all_read(self) -> None:
        self._is_read = True
        self._ticker.stop()
        self.table.show_sessions(self.plan.sessions)

    def _refresh(self) -> None:
        rows, settings = self.plan.sessions, self._link.workspace.preferences.settings
        coming = [each for each in rows if each.include]
        trainees = {plain_name(each.trainee) for each in rows if each.status != "refused"}
        self.title.setText(f"{count_of(len(rows), 'file')} of {count_of(len(trainees), 'trainee')}")
        verdicts = Counter(each.verdict for each in rows)
        counts = " ".join(f"{words}: {verdicts[verdict]}." for verdict, words in _COUNTED.items() if verdicts[verdict])
        reading = f"Reading the files: {len(rows) - self.plan.unread} of {len(rows)}…"
        self.counts.setText(counts or "Nothing needs a look." if self._is_read else reading)
        new = Counter(each.status == "new" for each in coming)
        parts = [count_of(new[True], "session")] * bool(new[True]) + [count_of(new[False], "coding")] * bool(new[False])
        self.confirm.setText(f"Add {' and '.join(parts)}".strip())
        self.confirm.setEnabled(self._is_read and bool(coming))
        own = (each for each in coming if plain_name(each.trainee) == plain_name(settings.name))
        self.own_voice.setVisible(bool(settings.voice) and any(not each.item.transcript for each in own))
        self._show_row()

    def _show_row(self) -> None:
        current = self.table.current
        self.remark.setText(f"{current.path}\n{current.remark}" if current and current.remark else _HOW)
        self.right.setVisible(bool(current and current.doubts))
        has_words = current and current.item.transcript and current.status != "refused"
        self.check.setEnabled(bool(has_words and self._is_read))

    def _follow_rules(self) -> None:
        self.plan.follow(rules_from(self.level.currentData(), self.order.currentData()))
        self.table.show_sessions(self.plan.sessions)

    def _set_kind(self) -> None:
        for each in self.plan.sessions:
            each.given.pop("kind", None)
            if self.kind.currentData() and each.status not in ("known", "joins"):
                each.kind = self.kind.currentData()
        self.table.rows.refresh()

    def _accept_rows(self) -> None:
        for each in self.table.chosen:
            each.accept()
        self.table.rows.refresh()
        if later := [place for place, each in enumerate(self.table.rows.sessions) if each.doubts]:
            self.table.setCurrentIndex(self.table.rows.index(later[0], 0))

    def _check_remark(self, index: AnyIndex) -> None:
        if FIELDS[index.column()] == "remark":
            self.check.click()

    def _check(self) -> None:
        with self.notice.catching():
            if current := self.table.current:
                dialog = PreviewDialog(self.plan.preview(current), self)
                dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
                dialog.confirm.setText("Read it like this")
                dialog.skip.setText("Cancel")
                dialog.accepted.connect(partial(self._settle, current, dialog))
                dialog.open()

    def _settle(self, session: PlannedSession, dialog: PreviewDialog) -> None:
        self.plan.settle(session, dialog.preview)
        self.table.rows.refresh()

    def _add(self) -> None:
        self.confirm.setFocus()  # which ends an edit that is still open
        record, share = (now() if box.isChecked() else None for box in (self.to_record, self.to_share))
        for_all, link = ForAll(self.target.text(), "", record, share, self.own_voice.isChecked()), self._link
        with self.notice.catching():
            link.workspace.imports.start(self.plan.sessions, for_all)
            trainees = {each.trainee for each in self.plan.sessions if each.include}
            self.accept()
            if len(trainees) > 1:
                link.open_page("Cohort")


def _labelled(box: QComboBox) -> QWidget:
    made = label(box.accessibleName(), "muted")
    made.setBuddy(box)
    return made
