"""The page in front of the library: set it up, unlock it, or get in with the recovery key."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from mi_observer.app.form import Form, add_field, secret_field
from mi_observer.app.widgets import Notice, button, card, centred, column, label, row
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.access import TypedTwice, WayIn
from mi_observer.observer_core.application.preferences import Preferences

_WORDS: dict[WayIn, tuple[str, str, str]] = {
    "set up": (
        "Set up your library",
        "Your sessions are kept here, encrypted. Choose the passphrase that will open them: "
        "a few unrelated words make a good one.",
        "Set up",
    ),
    "passphrase": ("The library is locked", "Enter your passphrase to open it.", "Unlock"),
    "keyring": (
        "The library is locked",
        "Its key is in this computer's keyring, so anyone signed in as you can open it. "
        "To be asked for a passphrase, choose one under Settings.",
        "Unlock",
    ),
    "recover": ("Use your recovery key", "Enter it, and choose how to unlock the library from now on.", "Open"),
}


class Gate(QWidget):
    def __init__(self, link: WorkspaceLink, *, framed: bool = True) -> None:
        super().__init__()
        self._workspace, self._access = link.workspace, link.workspace.access
        self._mode: WayIn = "set up"
        self.title, self.text, self.notice = label(kind="heading"), label(kind="muted", wrap=True), Notice()
        self.name, self.recovery_key = QLineEdit(), QLineEdit()
        self.passphrase, self.again = secret_field(), secret_field()
        self.keyring = QCheckBox("Use this computer's keyring instead of a passphrase")
        self.keyring.toggled.connect(self._show_fields)
        self.confirm = button("", self._submit, "primary")
        self.other_way = button("", lambda: self.prepare(recover=self._mode != "recover"), "link")
        self._fields = QFormLayout()
        typed = {"Your name": self.name, "Recovery key": self.recovery_key, "Passphrase": self.passphrase}
        for name, field in (typed | {"Passphrase again": self.again}).items():
            add_field(self._fields, name, field)
            field.returnPressed.connect(self._submit)
        self._fields.addRow(self.keyring)
        self.cloud = label(kind="notice", wrap=True)
        self.cloud.setMargin(8)
        buttons = row(self.other_way, None, self.confirm)
        inside = column(self.title, self.text, self.cloud, self._fields, self.notice, buttons)
        inside.setSpacing(12)
        if framed:
            box = card(inside)
            inside.setContentsMargins(24, 20, 24, 20)
            self.setLayout(centred(box, 540))
        else:
            self.setLayout(column(inside, None))

    def prepare(self, *, recover: bool = False) -> None:
        self.notice.say(self._access.problem)
        self._mode = "passphrase"
        with self.notice.catching():
            self._mode = "recover" if recover else self._access.way_in
        title, text, verb = _WORDS[self._mode]
        self.title.setText(title)
        self.text.setText(text)
        self.confirm.setText(verb)
        self.cloud.setText((self._mode == "set up" and self._access.cloud_warning) or "")
        self.cloud.setVisible(bool(self.cloud.text()))
        self.other_way.setText("Back" if self._mode == "recover" else "I have a recovery key")
        self._show_fields()
        first = {"set up": self.name, "recover": self.recovery_key, "passphrase": self.passphrase}
        first.get(self._mode, self.confirm).setFocus()

    def _show_fields(self) -> None:
        choosing = self._mode in ("set up", "recover")
        typing = choosing and not self.keyring.isChecked()
        self._fields.setRowVisible(self.name, self._mode == "set up")
        self._fields.setRowVisible(self.recovery_key, self._mode == "recover")
        self._fields.setRowVisible(self.passphrase, typing or self._mode == "passphrase")
        self._fields.setRowVisible(self.again, typing)
        self._fields.setRowVisible(self.keyring, choosing and self._access.has_keyring)

    def _submit(self) -> None:
        with self.notice.catching():
            if self._mode == "set up":
                self._access.set_up(self.name.text(), self._chosen())
            elif self._mode == "recover":
                self._access.recover(self.recovery_key.text(), self._chosen())
            else:
                self._access.unlock(self.passphrase.text())
            for field in (self.passphrase, self.again, self.recovery_key):
                field.setText("")  # unlike `clear`, this leaves nothing to undo
            if self._mode == "set up":
                show_recovery_key(self, self._workspace.preferences).finished.connect(self._workspace.carry_on)
            else:
                self._workspace.carry_on()

    def _chosen(self) -> TypedTwice | None:
        return None if self.keyring.isChecked() else (self.passphrase.text(), self.again.text())


def show_recovery_key(parent: QWidget, preferences: Preferences) -> Form:
    form = Form(parent, "Your recovery key", "I have kept it", lambda: preferences.change(recovery_key_kept=True))
    form.cancel.setText("Later")
    form.explain(
        "Write it down, or put it in a password manager, away from this computer. If you forget your passphrase or "
        "lose this computer, it is the only way into your sessions and backups. Anyone who has it can open them."
    )
    groups = preferences.recovery_key.split("-")
    key = label("-".join(groups[:7]) + "\n" + "-".join(groups[7:]), "heading")
    key.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    key.setAlignment(Qt.AlignmentFlag.AlignCenter)
    form.fields.addRow(key)
    form.open()
    return form
