"""A supervisor sets drills for a trainee, in a hand-over file."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QListWidgetItem, QSpinBox, QWidget

from mi_observer.app import theme
from mi_observer.app.drills.past_replies import wrapping_list
from mi_observer.app.form import Form
from mi_observer.app.library.details_form import date_field, date_in
from mi_observer.app.library.session_actions import choose_target
from mi_observer.app.widgets import choice
from mi_observer.observer_core.application.practice import Practice
from mi_observer.observer_core.drills.kinds import DRILLS
from mi_observer.observer_core.drills.records import Assignment
from mi_observer.observer_core.drills.schedule import ROUND
from mi_observer.observer_core.drills.statements import SETTINGS

SETTING_CHOICES = {"Every setting": "", **{name: key for key, name in SETTINGS.items()}}
_USUAL_TIME = timedelta(60)
_EXPIRY = "After that day both apps remove the assignment, and the replies that were sent back to you."


def save_hand_over(parent: QWidget, practice: Practice, assignment: Assignment) -> str:
    """Returns what to tell the user."""
    name = f"{'replies' if practice.is_mine_to_do(assignment) else 'drills'}-{assignment.id[:6]}"
    path, to = practice.hand_over(assignment, partial(choose_target, parent, "Hand-over", name, practice.HAND_OVER))
    return f"Saved {path.name}. Send it to {to.name} in any way you like: nobody else can open it."


def assign_drills(parent: QWidget, practice: Practice, say: Callable[[str], object]) -> Form:
    def send() -> None:
        drills = [key for key, box in boxes.items() if box.isChecked()]
        ticked = [each.id for row, each in enumerate(own) if listing.item(row).checkState() == Qt.CheckState.Checked]
        contact, chosen = contacts[to.currentIndex()], (drills, each.value(), setting.currentData(), ticked)
        say(save_hand_over(form, practice, practice.draft(contact, *chosen, note.text(), date_in(expires))))

    contacts, own = practice.trainees(), practice.record.statements
    form = Form(parent, "Assign drills", "Save the file…", send)
    to = form.add("To", choice("To", {f"{contact.name} ({contact.check[:4]})": contact.id for contact in contacts}))
    boxes, grid = {key: QCheckBox(drill.title) for key, drill in DRILLS.items()}, QGridLayout()
    for place, box in enumerate(boxes.values()):
        grid.addWidget(box, *divmod(place, 2))
    grid.setSpacing(8)
    form.fields.addRow("Drills", grid)
    each = form.add("Built-in statements for each", QSpinBox(minimum=0, maximum=4 * ROUND, value=ROUND))
    setting = form.add("From", choice("From", SETTING_CHOICES))
    listing = form.add("And your own", wrapping_list("And your own"))
    for statement in own:
        QListWidgetItem(statement.says, listing).setCheckState(Qt.CheckState.Unchecked)
    listing.setMaximumHeight(theme.scaled(120))
    form.fields.setRowVisible(listing, bool(own))
    note = form.add("Note", QLineEdit(placeholderText="What to work on, and by when", maxLength=practice.LONGEST_TEXT))
    expires = form.add("Expires after", date_field(date.today() + _USUAL_TIME))
    form.explain(_EXPIRY, "muted")
    form.open()
    return form
