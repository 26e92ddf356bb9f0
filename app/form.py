"""A small dialog that stays open, and says why, if what it asks for cannot be done."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from mi_observer.app.widgets import button, column, label, row
from mi_observer.observer_core.errors import ObserverError

AnyWidget = TypeVar("AnyWidget", bound=QWidget)


class Form(QDialog):
    """Show it with `open`. `act` runs when the user confirms."""

    def __init__(self, parent: QWidget, title: str, verb: str, act: Callable[[], object], *, danger: bool = False):
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(540)
        self._act = act
        self.fields, self.problem = QFormLayout(), label(kind="notice", wrap=True)
        self.fields.setVerticalSpacing(8)
        self.problem.setMargin(8)
        self.problem.hide()
        self.confirm = button(verb, self._submit, "danger" if danger else "primary")
        self.cancel = button("Cancel", self.reject)
        page = column(label(title, "heading"), self.fields, self.problem, None, row(None, self.cancel, self.confirm))
        page.setContentsMargins(18, 14, 18, 14)
        page.setSpacing(10)
        self.setLayout(page)
        (self.cancel if danger else self.confirm).setDefault(True)

    def add(self, name: str, field: AnyWidget) -> AnyWidget:
        add_field(self.fields, name, field)
        return field

    def explain(self, text: str, kind: str = "") -> None:
        self.fields.addRow(label(text, kind, wrap=True))

    def open(self) -> None:
        super().open()
        fields = (self.fields.itemAt(place) for place in range(self.fields.count()))
        widgets = (widget for item in fields if item and (widget := item.widget()))
        next((w for w in widgets if w.focusPolicy() & Qt.FocusPolicy.TabFocus), self.cancel).setFocus()

    def _submit(self) -> None:
        try:
            self._act()
        except ObserverError as error:
            self.problem.setText(str(error))
            self.problem.show()
        else:
            self.accept()


def add_field(fields: QFormLayout, name: str, field: QWidget) -> None:
    if name:
        field.setAccessibleName(name)
    fields.addRow(name, field)


def secret_field() -> QLineEdit:
    field = QLineEdit()
    field.setEchoMode(QLineEdit.EchoMode.Password)
    return field


def ask(parent: QWidget, title: str, text: str, verb: str, act: Callable[[], object]) -> None:
    """Before something that cannot be undone."""
    form = Form(parent, title, verb, act, danger=True)
    form.explain(text)
    form.open()
