"""Who a session is with, what it is about, and what the client agreed to."""

from collections.abc import Callable
from datetime import date

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QCheckBox, QDateEdit, QLineEdit, QWidget

from mi_observer.app.form import Form
from mi_observer.app.widgets import choice
from mi_observer.observer_core.library.records import SessionDetails
from mi_observer.observer_core.review.entries import now
from mi_observer.observer_core.schemes import SCHEMES

KINDS = {"Real session": "real", "Role-play": "role-play"}
SCHEME_CHOICES = {scheme.title: name for name, scheme in SCHEMES.items()}


def target_field(target: str) -> QLineEdit:
    field = QLineEdit(target, placeholderText="Such as drinking less")
    field.setToolTip("Change talk and sustain talk are judged against it. Left empty, one is proposed.")
    return field


def date_field(day: date) -> QDateEdit:
    field = QDateEdit(QDate(day.year, day.month, day.day))
    field.setDisplayFormat("d MMM yyyy")
    field.setCalendarPopup(True)
    return field


def date_in(field: QDateEdit) -> date:
    return date(field.date().year(), field.date().month(), field.date().day())


class DetailsForm(Form):
    def __init__(
        self, parent: QWidget, title: str, verb: str, details: SessionDetails, act: Callable[[SessionDetails], object]
    ):
        super().__init__(parent, title, verb, lambda: act(self._details()))
        self._before = details
        self.client = self.add("Client code", QLineEdit(details.client, placeholderText="A code, not a name"))
        self.clinician = self.add("Clinician", QLineEdit(details.clinician))
        self.date = self.add("Date", date_field(details.date))
        self.kind = self.add("Kind", choice("Kind", KINDS, details.kind))
        self.scheme = self.add("Score in", choice("Score in", SCHEME_CHOICES, details.scheme))
        self.target = self.add("Target behaviour", target_field(details.target))
        self.to_record = self.add("", QCheckBox("The client agreed to be &recorded"))
        self.to_share = self.add("", QCheckBox("The client agreed to it being &shared for supervision"))
        for box, noted in ((self.to_record, details.consent_to_record), (self.to_share, details.consent_to_share)):
            box.setChecked(noted is not None)
            if noted:
                box.setText(f"{box.text()} (noted {noted.astimezone():%Y-%m-%d})")

    def _details(self) -> SessionDetails:
        return SessionDetails(
            self.client.text().strip(),
            self.clinician.text().strip(),
            date_in(self.date),
            self.kind.currentData(),
            " ".join(self.target.text().split()),
            (self._before.consent_to_record or now()) if self.to_record.isChecked() else None,
            (self._before.consent_to_share or now()) if self.to_share.isChecked() else None,
            self.scheme.currentData(),
        )
