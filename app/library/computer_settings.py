"""The ways back to the set-up and the checks, and the optional Hugging Face token."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mi_observer.app.form import secret_field
from mi_observer.app.widgets import Notice, button, column, label, row
from mi_observer.observer_core.application.model_setup import NEEDS_A_TOKEN
from mi_observer.observer_core.application.preferences import Preferences

_WHAT_IT_ADDS = (
    "No account is needed. A free Hugging Face token adds one small model, which notices a change of speaker in "
    f"mid-sentence. Accept its terms at huggingface.co/{NEEDS_A_TOKEN}, make a read token, and paste it "
    "here. It is kept in your encrypted library, and used only to download that model."
)


class ComputerSettings(QWidget):
    help_wanted = Signal(str)  # an entry of the Help menu

    def __init__(self, preferences: Preferences, notice: Notice) -> None:
        super().__init__()
        self._preferences, self._notice = preferences, notice
        self.token = secret_field()
        self.token.setAccessibleName("Hugging Face token")
        self.token.returnPressed.connect(self._save)
        self.save_button, self.forget_button = button("Save", self._save), button("Forget", self._forget, "danger")
        self.set_up = button("Set up again…", lambda: self.help_wanted.emit("Set-up"))
        models = button("Models…", lambda: self.help_wanted.emit("Models"))
        check = button("Check this computer…", lambda: self.help_wanted.emit("Check this computer"))
        token = row(label("Token"), self.token, self.save_button, self.forget_button, grow=self.token)
        self.setLayout(column(row(self.set_up, models, check, None), label(_WHAT_IT_ADDS, "muted", wrap=True), token))
        self._show_state()

    def _save(self) -> None:
        with self._notice.catching():
            self._preferences.keep_hub_token(self.token.text())
            self._show_state()
            self.help_wanted.emit("Models")

    def _forget(self) -> None:
        with self._notice.catching():
            self._preferences.change(hub_token="")
        self._show_state()

    def _show_state(self) -> None:
        saved = bool(self._preferences.settings.hub_token)
        self.token.setText("")
        self.token.setPlaceholderText("A token is saved" if saved else "Optional")
        self.forget_button.setVisible(saved)
