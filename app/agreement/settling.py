"""Go through the disagreements, and record a consensus."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QWidget

from mi_observer.app.agreement.disagreement import KEYS, Disagreement
from mi_observer.app.agreement.table import TextTable
from mi_observer.app.form import Form
from mi_observer.app.widgets import Flash, Notice, button, choice, column, fill, row
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.agreement.comparison import Comparison, Judged
from mi_observer.observer_core.agreement.tables import count_of, votes_words
from mi_observer.observer_core.application.studies import LinesChanged, Studies
from mi_observer.observer_core.formats.times import clock

_OPEN, _ALL, _CELL = "Still to settle", "Every disagreement", "The chosen cell"
_SIDE_BY_SIDE = 3  # coders
_AGREED = (
    "The consensus then stands as a whole coding, which can be the reference for a class. Like any consensus, it "
    "counts before each person's own in the session's scores. Nobody's own code is changed."
)


class SettlingTab(QWidget):
    settled = Signal(object)  # the comparison as it then stands
    outdated = Signal()

    def __init__(self, link: WorkspaceLink, studies: Studies, notice: Notice) -> None:
        super().__init__()
        self._studies, self._notice = studies, notice
        self._comparison: Comparison | None = None
        self._cell: set[tuple[str, int | None]] = set()
        self.listed: list[Judged] = []
        self.which, self.flash = choice("Which lines", {_OPEN: _OPEN, _ALL: _ALL}), Flash()
        self.table, self.chosen = TextTable("Disagreements", "Nothing is left to settle."), Disagreement(link, notice)
        self.take_back = button("Take back (Ctrl+Z)", self._take_back, "link")
        self.agreed = button("Record what they agree on…", self._ask_agreed)
        self.which.currentIndexChanged.connect(lambda: self._list(0))
        self.table.selectionModel().currentChanged.connect(self._show_chosen)
        self.table.activated.connect(self.chosen.toggle)
        self.chosen.chosen.connect(self._settle)
        keys = {"H": self.chosen.toggle, "Ctrl+Z": self._take_back} | {
            key: partial(self.chosen.choose, key) for key in KEYS
        }
        for key, work in keys.items():
            shortcut = QShortcut(QKeySequence(key), self, autoRepeat=False)
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            shortcut.activated.connect(work)
        body = QHBoxLayout()
        body.addWidget(self.table, 6)
        body.addWidget(self.chosen, 5)
        self.setLayout(column(row(self.which, self.take_back, self.flash, None, self.agreed), body, grow=body))

    def show_comparison(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._list(self.table.row)

    def show_cell(self, lines: Sequence[Judged]) -> None:
        self._cell = {(each.session.id, each.row) for each in lines}
        fill(self.which, {name: name for name in (_OPEN, _ALL, _CELL)}, _CELL)
        self._list(0)
        self.table.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self.chosen.shut_down()

    def _list(self, place: int) -> None:
        if not (comparison := self._comparison):
            return
        which = self.which.currentData()
        if which == _CELL:
            self.listed = [each for each in comparison.judged if (each.session.id, each.row) in self._cell]
        else:
            self.listed = [each for each in comparison.disagreements if which == _ALL or each.settled is None]
        shown = slice(int(which == _OPEN), None)
        names = list(comparison.names.values()) if len(comparison.coders) <= _SIDE_BY_SIDE else []
        rows = [
            ["Consensus", "Session", "Where", *(names or ["Codes"])],
            *(_row_of(each, names) for each in self.listed),
        ]
        self.table.show_texts([each[shown] for each in rows], place)
        self.take_back.setVisible(self._studies.can_take_back)
        self.agreed.setEnabled(bool(comparison.agreed_and_unsettled))
        self._show_chosen()

    def _show_chosen(self) -> None:
        if self._comparison and self.isVisible():
            self.chosen.show_judged(
                self.listed[self.table.row] if self.table.row >= 0 else None, self._comparison.scheme
            )

    def _settle(self, choice: str) -> None:
        if not (self._comparison and (judged := self.chosen.judged)):
            return
        with self._notice.catching():
            try:
                after = self._studies.settle_judged(self._comparison, judged, choice)
            except LinesChanged:
                self.outdated.emit()
                raise
            self._changed(after, self.which.currentData() != _OPEN)
            self.flash.say("Recorded.")

    def _take_back(self) -> None:
        with self._notice.catching():
            if self._comparison:
                self._changed(self._studies.take_back(self._comparison), -(self.which.currentData() != _OPEN))
                self.flash.say("Taken back.")

    def _changed(self, comparison: Comparison, step: int) -> None:
        self._comparison = comparison
        self._list(self.table.row + step)
        self.table.setFocus()
        self.settled.emit(comparison)

    def _ask_agreed(self) -> None:
        def record(comparison: Comparison) -> None:
            self._studies.settle_agreed(comparison)
            self.outdated.emit()

        if comparison := self._comparison:
            form = Form(self, "Record what they agree on", "Record it", partial(record, comparison))
            form.explain(f"They agree on {count_of(len(comparison.agreed_and_unsettled), 'more judgement')}. {_AGREED}")
            form.open()


def _row_of(judged: Judged, names: Sequence[str]) -> list[str]:
    session, where = judged.session, judged.rating.title()
    if judged.line and judged.row is not None:
        where = clock(judged.line.start) if session.reviewed.timed else f"Line {judged.row + 1}"
    codes = [judged.given.get(name, "") for name in names] or [votes_words(judged, most_names=0)]
    return [judged.settled or "", session.short_name, where, *codes]
