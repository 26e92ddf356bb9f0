"""A small dialog that stays open, and says why, if what it asks for cannot be done."""

from collections.abc import Callable
from typing import TypeVar, cast

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from mi_observer.app import theme
from mi_observer.app.manual.terms import explain_on_hover
from mi_observer.app.widgets import button, column, label, row, scrolling
from mi_observer.observer_core.errors import ObserverError

AnyWidget = TypeVar("AnyWidget", bound=QWidget)
_TITLE_BAR = 40


class Form(QDialog):
    """Show it with `open`. `act` runs when the user confirms."""

    def __init__(self, parent: QWidget, title: str, verb: str, act: Callable[[], object], *, danger: bool = False):
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(540)
        self._act, self._fitted = act, False
        self.fields, self.problem = QFormLayout(), label(kind="notice", wrap=True)
        self.fields.setVerticalSpacing(8)
        self.fields.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self.problem.setMargin(8)
        self.problem.hide()
        self.confirm = button(verb, self._submit, "danger" if danger else "primary")
        self.cancel = button("Cancel", self.reject)
        self._body = scrolling(inside := column(label(title, "heading", wrap=True), self.fields, None), title)
        self._body.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        inside.setSpacing(10)
        self._inside = cast(QWidget, self._body.widget())
        self._inside.installEventFilter(self)
        page = column(self._body, self.problem, row(None, self.cancel, self.confirm), grow=self._body)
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

    def showEvent(self, event: QShowEvent) -> None:
        self._fit()
        super().showEvent(event)

    def event(self, event: QEvent) -> bool:
        return (event.type() == QEvent.Type.ToolTip and explain_on_hover(self, event)) or super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and self.isVisible():
            self._fit()
        return False

    def _fit(self) -> None:
        """It grows to hold its fields, as far as the screen allows. After that they scroll, and its buttons stay."""
        inside, page, parent = self._inside, self.layout(), self.parentWidget()
        assert page and parent
        room, margins = self.screen().availableSize().expandedTo(parent.window().size()), page.contentsMargins()
        around = margins.left() + margins.right()
        width = max(theme.scaled(self.minimumWidth()), inside.minimumSizeHint().width() + around, self.width())
        width = min(width, room.width())
        fields = inside.heightForWidth(width - around) if inside.hasHeightForWidth() else inside.sizeHint().height()
        rest = self.cancel.sizeHint().height() + page.spacing() + margins.top() + margins.bottom()
        if not self.problem.isHidden():
            rest += self.problem.heightForWidth(width - around) + page.spacing()
        height = max(fields + rest, self.height() if self._fitted else 0)
        self._fitted = True
        self.resize(width, min(height, room.height() - _TITLE_BAR))

    def _submit(self) -> None:
        try:
            self._act()
        except ObserverError as error:
            self.problem.setText(str(error))
            self.problem.show()
            self._fit()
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
