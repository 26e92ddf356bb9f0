"""Every file of an import with its trainee and date, which can be typed over."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QAbstractTableModel, QDate, Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QCompleter,
    QDateEdit,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from mi_observer.app import theme
from mi_observer.app.cohort.tables import ink, set_up, tip
from mi_observer.app.library.details_form import KINDS, date_field, date_in
from mi_observer.app.widgets import AnyIndex, choice
from mi_observer.observer_core.cohort.planned import PlannedSession
from mi_observer.observer_core.cohort.standing import day_words

_Role, _Flag, _Edit = Qt.ItemDataRole, Qt.ItemFlag, QTableView.EditTrigger
# By the row's attribute: the heading, and the width.
_COLUMNS = {
    "path": ("File", 280),
    "trainee": ("Trainee", 130),
    "date": ("Date", 110),
    "kind": ("Kind", 72),
    "client": ("Client code", 80),
    "coded_by": ("Coded by", 85),
    "remark": ("How it comes in", 200),
}
FIELDS = list(_COLUMNS)
_MOST_MEASURED = 100
_IN_DOUBT = {"trainee": "clinician", "date": "date"}


class _Model(QAbstractTableModel):
    def __init__(self, view: "ImportTable") -> None:
        super().__init__(view)
        self.sessions: list[PlannedSession] = []
        self._view = view

    def rowCount(self, parent: AnyIndex | None = None) -> int:
        return len(self.sessions)

    def columnCount(self, parent: AnyIndex | None = None) -> int:
        return len(FIELDS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        shown = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return _COLUMNS[FIELDS[section]][0] if shown else None

    def flags(self, index: AnyIndex) -> Qt.ItemFlag:
        row, field, usual = self.sessions[index.row()], FIELDS[index.column()], super().flags(index)
        if field == "path":
            return usual | _Flag.ItemIsUserCheckable if row.can_come_in else usual
        fixed = field == "remark" or row.status == "refused" or (field == "coded_by" and not row.coded_by)
        return usual if fixed else usual | _Flag.ItemIsEditable

    def data(self, index: AnyIndex, role: int = _Role.DisplayRole) -> Any:
        row, field = self.sessions[index.row()], FIELDS[index.column()]
        if role == _Role.DisplayRole:
            return _text(row, field)
        if role == _Role.CheckStateRole and field == "path":
            return Qt.CheckState.Checked if row.include else Qt.CheckState.Unchecked
        if role == _Role.ToolTipRole and field in ("path", "remark"):
            return tip(row.path, row.remark)
        if role == _Role.BackgroundRole and (row.doubts or row.status == "unsettled"):
            marked = field == "remark" or _IN_DOUBT.get(field) in row.doubts_by_field
            return QColor(theme.current().notice) if marked else None
        if role == _Role.ForegroundRole and not row.include:
            wrong = field == "remark" and row.status in ("refused", "unsettled")
            return ink("red") if wrong else QColor(theme.current().muted)
        return None

    def setData(self, index: AnyIndex, value: Any, role: int = _Role.EditRole) -> bool:
        """In every selected row, if this is one of them."""
        row, field = self.sessions[index.row()], FIELDS[index.column()]
        if role == _Role.CheckStateRole:
            field, value = "include", Qt.CheckState(value) == Qt.CheckState.Checked
        elif field == "trainee" and not value.strip():
            return False
        for each in chosen if row in (chosen := self._view.chosen) else [row]:
            setattr(each, field, value)
        self.refresh()
        return True

    def refresh(self) -> None:
        self.dataChanged.emit(self.index(0, 0), self.index(len(self.sessions) - 1, len(FIELDS) - 1))


def _text(row: PlannedSession, field: str) -> str:
    if field == "remark":
        return row.remark or row.verdict
    if field != "path" and row.status == "refused":
        return ""
    return day_words(row.date) if field == "date" else row.kind.capitalize() if field == "kind" else getattr(row, field)


class _Editors(QStyledItemDelegate):
    """An editor that is opened and left as it was changes nothing, or it would be copied to the other selected rows."""

    def __init__(self, view: "ImportTable") -> None:
        super().__init__(view)
        self._view = view

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: AnyIndex) -> QWidget:
        field, row = FIELDS[index.column()], self._view.rows.sessions[index.row()]
        editor: QWidget
        if field == "date":
            editor = date_field(row.date)
            editor.setMaximumDate(QDate.currentDate().addDays(1))
        elif field == "kind":
            editor = choice("Kind", KINDS, row.kind)
        else:
            editor = QLineEdit(getattr(row, field))
            editor.setStyleSheet("padding: 0 2px; border-radius: 0;")
            editor.selectAll()
        if field == "trainee" and isinstance(editor, QLineEdit):
            known = {*self._view.known, *(each.trainee for each in self._view.rows.sessions)}
            editor.setCompleter(names := QCompleter(sorted(known), editor))
            names.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        editor.setAccessibleName(_COLUMNS[field][0])
        editor.setParent(parent)
        return editor

    def setEditorData(self, editor: QWidget, index: AnyIndex) -> None:
        pass

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: AnyIndex) -> None:
        value: str | date
        if isinstance(editor, QDateEdit):
            editor.interpretText()
            value = date_in(editor)
        else:
            value = editor.currentData() if isinstance(editor, QComboBox) else editor.property("text")
        typed = isinstance(editor, QLineEdit) and editor.isModified()
        if typed or value != getattr(self._view.rows.sessions[index.row()], FIELDS[index.column()]):
            self._view.rows.setData(index, value)


class ImportTable(QTableView):
    def __init__(self, known: Sequence[str]) -> None:
        super().__init__()
        self.known, self.rows = known, _Model(self)
        self.setModel(self.rows)
        self.setItemDelegate(_Editors(self))
        set_up(self, "Files to add")
        self.setAlternatingRowColors(True)
        self.setEditTriggers(_Edit.DoubleClicked | _Edit.SelectedClicked | _Edit.EditKeyPressed | _Edit.AnyKeyPressed)
        self.verticalHeader().setDefaultSectionSize(theme.scaled(26))
        self.horizontalHeader().setStretchLastSection(True)
        for place, (_, width) in enumerate(_COLUMNS.values()):
            self.setColumnWidth(place, theme.scaled(width))

    @property
    def chosen(self) -> list[PlannedSession]:
        return [self.rows.sessions[index.row()] for index in self.selectionModel().selectedRows()]

    @property
    def current(self) -> PlannedSession | None:
        return self.rows.sessions[index.row()] if (index := self.currentIndex()).isValid() else None

    def show_sessions(self, sessions: Sequence[PlannedSession]) -> None:
        """Those that need a look come first. Nothing moves under someone who is typing."""
        if self.state() != QTableView.State.EditingState:
            order = {"Unsettled": 0, "Refused": 1, "Doubtful": 2, "Skipped": 4}
            self.rows.beginResetModel()
            self.rows.sessions = sorted(sessions, key=lambda row: order.get(row.verdict, 3))
            self.rows.endResetModel()
            self.setCurrentIndex(self.rows.index(0, 0))
        self.setColumnHidden(FIELDS.index("coded_by"), not any(row.coded_by for row in sessions))
        self.rows.refresh()
        self._fit_remarks()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_remarks()

    def _fit_remarks(self) -> None:
        """A cause that is cut off is no cause. Measuring thousands of rows would be slow."""
        for place, row in enumerate(self.rows.sessions[:_MOST_MEASURED]):
            needed = self.sizeHintForRow(place) + 6 if row.remark else 0
            self.setRowHeight(place, max(needed, self.verticalHeader().defaultSectionSize()))
