"""The questions before a recording. Only consent is needed; the details can be filled in afterwards."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtWidgets import QCheckBox, QWidget

from mi_observer.app.library.details_form import DetailsForm
from mi_observer.app.live.view_switch import VIEWS
from mi_observer.app.widgets import choice, label
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.records import SessionDetails, View
from mi_observer.observer_core.review.goals import goal_words

_PLACES = {"In one room": False, "On a call through this computer": True}
_WHY_HIDDEN = "A client may see your screen. You are asked once; change it during a session, or under Settings."


@dataclass(frozen=True)
class Start:
    details: SessionDetails
    view: View
    on_call: bool
    own_voice: bool


class StartForm(DetailsForm):
    def __init__(self, parent: QWidget, link: WorkspaceLink, on_call: bool, start: Callable[[Start], object]) -> None:
        self._workspace, self._start = link.workspace, start
        settings = link.workspace.preferences.settings
        usual = SessionDetails(clinician=settings.name, scheme=settings.scheme)
        super().__init__(parent, "New session", "Start recording", usual, self._begin)
        self._workspace.listing.catch_up()  # so that the goal is the latest
        self.fields.setRowVisible(self.date, False)
        self.place = choice("Where", _PLACES, on_call)
        self.view = choice("On screen", VIEWS, settings.real_session_view)
        self._why_hidden = label(_WHY_HIDDEN, "muted", wrap=True)
        self.own_voice = QCheckBox("I am the clinician in this session: use my &voice sample")
        added = [("Where", self.place), ("On screen", self.view), ("", self._why_hidden), ("", self.own_voice)]
        for place, (name, field) in enumerate(added, self.fields.rowCount() - 2):  # above the consent
            self.fields.insertRow(place, name, field)
        for before, after in pairwise([self.target, self.place, self.view, self.own_voice, self.to_record]):
            self.setTabOrder(before, after)
        self.fields.setRowVisible(self.own_voice, bool(settings.voice))
        self.goal = label(kind="notice", wrap=True)
        self.goal.setMargin(8)
        self.fields.insertRow(0, self.goal)
        self.clinician.textChanged.connect(self._clinician_changed)
        self.kind.currentIndexChanged.connect(self._ask_view)
        self._clinician_changed()
        self._ask_view()

    def _clinician_changed(self) -> None:
        goal = self._workspace.listing.goal_of(self.clinician.text())
        self.goal.setText(f"Your goal, from {goal.author.name}: {goal_words(goal)}" if goal else "")
        self.goal.setVisible(goal is not None)
        owner = self._workspace.preferences.settings.name
        self.own_voice.setChecked(self.clinician.text().strip().casefold() == owner.casefold())

    def _ask_view(self) -> None:
        asking = self.kind.currentData() == "real" and self._workspace.preferences.settings.real_session_view is None
        for field in (self.view, self._why_hidden):
            self.fields.setRowVisible(field, asking)

    def _begin(self, details: SessionDetails) -> None:
        real = details.kind == "real"
        view: View = self.view.currentData() if real else "full"
        self._start(Start(details, view, self.place.currentData(), self.own_voice.isChecked()))
        if real and self._workspace.preferences.settings.real_session_view is None:
            with suppress(ObserverError):  # it is recording by now; the question just comes again
                self._workspace.preferences.change(real_session_view=view)
