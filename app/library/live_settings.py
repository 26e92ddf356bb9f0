"""The settings of a new session: its scheme, what is on the screen, and who else may see it."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from mi_observer.app.desktop import sharing, shortcuts
from mi_observer.app.form import add_field
from mi_observer.app.library.details_form import SCHEME_CHOICES
from mi_observer.app.live.surroundings import KEYS, NO_KEYS
from mi_observer.app.live.view_switch import VIEWS
from mi_observer.app.widgets import Notice, choice, column, fill, label
from mi_observer.observer_core.application.preferences import Preferences


class LiveSettings(QWidget):
    def __init__(self, preferences: Preferences, notice: Notice) -> None:
        super().__init__()
        self._preferences, self._notice = preferences, notice
        self.view = choice("Real sessions start in", VIEWS)
        self.view.activated.connect(lambda: self._save(real_session_view=self.view.currentData()))
        self.unshared = QCheckBox("Stay out of screen sharing during a session")
        self.unshared.setChecked(preferences.settings.out_of_screen_sharing)
        self.unshared.toggled.connect(lambda wanted: self._save(out_of_screen_sharing=wanted))
        self.scheme = choice("Score new sessions in", SCHEME_CHOICES, preferences.settings.scheme)
        self.scheme.activated.connect(lambda: self._save(scheme=self.scheme.currentData()))
        fields = QFormLayout()
        add_field(fields, "Score new sessions in", self.scheme)
        add_field(fields, "Real sessions start in", self.view)
        advice = label(sharing.SHARING_ADVICE, "muted", wrap=True)
        keys = label(KEYS if shortcuts.system_allows() else NO_KEYS, "muted", wrap=True)
        self.setLayout(column(fields, self.unshared, advice, keys))
        self.unshared.setVisible(sharing.CAN_EXCLUDE)

    def showEvent(self, event: QShowEvent) -> None:
        fill(self.view, VIEWS, self._preferences.settings.real_session_view)  # the first session may have chosen it

    def _save(self, **changes: object) -> None:
        with self._notice.catching():
            self._preferences.change(**changes)
