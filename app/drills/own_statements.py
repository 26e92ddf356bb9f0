"""A supervisor's own statements, for their drills and their trainees'."""

from collections.abc import Callable

from msgspec import structs
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from mi_observer.app import theme
from mi_observer.app.drills.past_replies import wrapping_list
from mi_observer.app.form import Form, ask
from mi_observer.app.widgets import button, choice, row
from mi_observer.observer_core.application.practice import Practice
from mi_observer.observer_core.drills.kinds import DRILLS
from mi_observer.observer_core.drills.statements import TALK, Statement

_ABOUT = "They join your own drills. To give them to a trainee, choose Assign drills."
_MAKE_IT_UP = "Make it up: statements do not expire, so never use a real client's words. Only the first box is needed."
_FIELDS = {
    "who": ("Who they are", "For example: a driver, 45, at a check-up"),
    "target": ("The change in question", "For example: stopping smoking"),
    "why": ("Why it is that talk", "Shown after the answer in Spot change talk"),
    "deeper": ("A good reflection", "Shown as an example. It also makes feedback more exact"),
    "simple": ("A simple reflection", "Adds it to Deepen a reflection"),
    "closed": ("A closed question", "Adds it to Open a closed question"),
    "advice": ("Advice to give", "Adds it to Ask permission"),
    "affirming": ("A good affirmation", "Adds it to Affirm"),
}


class OwnStatements(Form):
    def __init__(self, parent: QWidget, practice: Practice) -> None:
        super().__init__(parent, "Your own statements", "Close", lambda: None)
        self._practice = practice
        self.listing = wrapping_list("Your own statements")
        self.listing.setMinimumHeight(200)
        self.setMinimumWidth(640)
        self.add_button = button("Add…", lambda: self._edit(Statement("", "")))
        self.change_button = button("Change…", lambda: self._edit(self._chosen))
        self.erase_button = button("Erase…", self._ask_to_erase, "danger")
        self.explain(_ABOUT, "muted")
        self.fields.addRow(self.listing)
        self.fields.addRow(actions := row(self.add_button, self.change_button, self.erase_button, None))
        actions.setSpacing(8)
        self.cancel.hide()
        self._fill()

    @property
    def _chosen(self) -> Statement:
        return self._practice.record.statements[self.listing.currentRow()]

    def _fill(self) -> None:
        self.listing.clear()
        for each in self._practice.record.statements:
            drills = ", ".join(drill.title for drill in DRILLS.values() if drill.suits(each))
            self.listing.addItem(f"“{each.says}”\nIn: {drills}")
        self.listing.setCurrentRow(self.listing.count() - 1)
        for each_button in (self.change_button, self.erase_button):
            each_button.setEnabled(self.listing.count() > 0)

    def _edit(self, statement: Statement) -> None:
        edit_statement(self, statement, self._keep)

    def _keep(self, statement: Statement) -> None:
        self._practice.keep_statement(statement)
        self._fill()

    def _ask_to_erase(self) -> None:
        def erase() -> None:
            self._practice.erase([chosen.id])
            self._fill()

        chosen = self._chosen
        ask(self, "Erase this statement?", "A trainee who has it keeps it until their drills expire.", "Erase", erase)


def edit_statement(parent: QWidget, statement: Statement, keep: Callable[[Statement], object]) -> None:
    def save() -> None:
        texts = {name: field.text() for name, field in fields.items()}
        keep(structs.replace(statement, says=says.toPlainText(), talk=talk.currentData(), **texts))

    form = Form(parent, "Change a statement" if statement.id else "Add a statement", "Save", save)
    says = form.add("The client says", QPlainTextEdit(statement.says, tabChangesFocus=True))
    says.setMaximumHeight(theme.scaled(70))
    talks = {"Not said": None, **{name: key for key, name in TALK.items()}}
    talk, fields = choice("Kind of talk", talks, statement.talk), {}
    for name, (title, hint) in _FIELDS.items():
        if name == "why":
            form.add("Kind of talk", talk)
        fields[name] = form.add(title, QLineEdit(getattr(statement, name), placeholderText=hint))
    form.explain(_MAKE_IT_UP, "muted")
    form.setMinimumWidth(680)
    form.open()
