"""New sessions, your voice, your name, the people you have paired with, locking, expiry, backups and this computer."""

from datetime import date
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QFormLayout, QFrame, QLineEdit, QListWidget, QSpinBox, QWidget

from mi_observer.app import theme
from mi_observer.app.form import Form, add_field, ask, secret_field
from mi_observer.app.library.computer_settings import ComputerSettings
from mi_observer.app.library.enrolment import Enrolment
from mi_observer.app.library.gate import show_recovery_key
from mi_observer.app.library.history_form import show_history
from mi_observer.app.library.live_settings import LiveSettings
from mi_observer.app.library.queue_panel import QueuePanel
from mi_observer.app.library.session_actions import choose_target
from mi_observer.app.widgets import Notice, button, card, column, label, lay_out_page, row, scrolling
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.tasks import Task
from mi_observer.observer_core.errors import ObserverError


class SettingsView(QWidget):
    def __init__(self, link: WorkspaceLink) -> None:
        super().__init__()
        self._workspace, self._preferences = link.workspace, link.workspace.preferences
        self._renewing: Task | None = None
        self.notice = Notice()
        self.live, self.enrolment = LiveSettings(self._preferences, self.notice), Enrolment(link)
        live = card(column(label("New sessions", "title"), self.live))
        self.computer = ComputerSettings(self._preferences, self.notice)
        voice = card(column(label("Your voice", "title"), self.enrolment))
        left = column(voice, self._pairing(), card(column(label("This computer", "title"), self.computer)), None)
        both = row(left, column(live, self._locking(), self._expiry(), self._backups(), None))
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        body = scrolling(both, "Settings")
        lay_out_page(self, column(self.notice, body, QueuePanel(link.workspace.queue), grow=body))
        link.sessions_changed.connect(self._show_people)
        link.sessions_changed.connect(self._show_new_key)
        self._show_people()

    def _pairing(self) -> QFrame:
        self.name, self.own_code = QLineEdit(self._preferences.settings.name), QLineEdit(readOnly=True)
        self.their_code = QLineEdit(placeholderText="Paste the code that they sent you")
        self.check, self.contacts = label(), QListWidget()
        self.name.editingFinished.connect(self._rename)
        self.their_code.returnPressed.connect(self._pair)
        self.own_code.setAccessibleName("Your pairing code")
        self.their_code.setAccessibleName("Their pairing code")
        self.contacts.setAccessibleName("People you have paired with")
        self.contacts.setMaximumHeight(theme.scaled(100))
        self.pair_button = button("Pair", self._pair, "primary")
        copy = button("Copy", lambda: QGuiApplication.clipboard().setText(self.own_code.text()))
        fields = QFormLayout()
        add_field(fields, "Your name", self.name)
        fields.addRow("Your code", row(self.own_code, copy))
        fields.addRow("Your check", self.check)
        fields.addRow("Their code", row(self.their_code, self.pair_button))
        how = (
            "To hand sessions over, pair once: send each other your codes, by email if you like. "
            "Then read your checks to each other, to be sure that the right codes arrived."
        )
        title, remove = label("Supervisors and trainees", "title"), button("Remove", self._unpair)
        return card(column(title, label(how, "muted", wrap=True), fields, self.contacts, row(None, remove)))

    def _locking(self) -> QFrame:
        self.lock_minutes = _number(self._preferences.settings.lock_minutes, 240, " minutes")
        self.lock_minutes.valueChanged.connect(self._set_lock_minutes)
        fields = QFormLayout()
        add_field(fields, "Lock when idle for", self.lock_minutes)
        recovery = button("Show the recovery key…", lambda: show_recovery_key(self, self._preferences))
        self.renew = button("Make a new recovery key…", self._renew_key)
        self.history = button("History…", lambda: show_history(self, self._workspace))
        self.history.setToolTip("Who opened, exported or erased which session")
        first = row(button("Choose a new passphrase…", self._new_passphrase), self.history, None)
        return card(column(label("Locking", "title"), fields, first, row(recovery, self.renew, None)))

    def _expiry(self) -> QFrame:
        self.audio_days = _number(self._preferences.settings.audio_days, 3650, " days")
        self.words_days = _number(self._preferences.settings.words_days, 3650, " days")
        self.apply_expiry = button("Apply…", self._set_expiry)
        fields = QFormLayout()
        add_field(fields, "Remove audio after", self.audio_days)
        add_field(fields, "Remove words after", self.words_days)
        how = label("Counted from the day a session came into the library. Scores stay.", "muted", wrap=True)
        return card(column(label("Expiry", "title"), fields, row(how, self.apply_expiry, grow=how)))

    def _backups(self) -> QFrame:
        self.last_backup = label(kind="muted", wrap=True)
        self.back_up, self.restore = button("Back up…", self._back_up), button("Restore…", self._restore)
        return card(column(label("Backups", "title"), self.last_backup, row(self.back_up, self.restore, None)))

    def _show_people(self) -> None:
        if self._workspace.locked:
            return
        settings = self._preferences.settings
        self.own_code.setText(self._preferences.pairing_code)
        self.own_code.setPlaceholderText("Enter your name first")
        self.own_code.setCursorPosition(0)
        self.check.setText(self._preferences.pairing_check)
        self.contacts.clear()
        people = [f"{contact.name}\nCheck: {contact.check}" for contact in settings.contacts]
        self.contacts.addItems(people or ["Nobody yet. Paste someone's code above."])
        never = "No backup has been made yet. Keep one on another disk."
        self.last_backup.setText(str(settings.backups[-1].copy) if settings.backups else never)

    def _rename(self) -> None:
        with self.notice.catching():
            self._preferences.change(name=self.name.text().strip())
        self._show_people()

    def _pair(self) -> None:
        with self.notice.catching():
            contact = self._preferences.pair(self.their_code.text())
            self.their_code.clear()
            self.notice.say(f"Paired with {contact.name}. Their check should be {contact.check}.")
        self._show_people()

    def _unpair(self) -> None:
        with self.notice.catching():
            if not 0 <= self.contacts.currentRow() < len(self._preferences.settings.contacts):
                raise ObserverError("Choose a person in the list first.")
            self._preferences.unpair(self._preferences.settings.contacts[self.contacts.currentRow()])
        self._show_people()

    def _set_lock_minutes(self, minutes: int) -> None:
        with self.notice.catching():
            self._preferences.change(lock_minutes=minutes)

    def _new_passphrase(self) -> None:
        def change() -> None:
            self._workspace.access.change_passphrase((first.text(), again.text()))
            self.notice.say("The passphrase has been changed. The recovery key stays the same.")

        form = Form(self, "Choose a new passphrase", "Change", change)
        first, again = form.add("Passphrase", secret_field()), form.add("Passphrase again", secret_field())
        form.open()

    def _renew_key(self) -> None:
        def renew() -> None:
            self._renewing = self._workspace.renew_key(passphrase.text() if asked else None)

        form = Form(self, "Make a new recovery key", "Replace the key", renew, danger=True)
        form.explain(
            "Do this if someone else may have seen the old one, or it is lost. Every session is encrypted again, "
            f"which can take a while. Your passphrase and pairings stay. {self._workspace.OLD_BACKUPS}"
        )
        passphrase = form.add("Passphrase", secret_field())
        form.fields.setRowVisible(passphrase, asked := self._workspace.access.way_in == "passphrase")
        form.open()

    def _show_new_key(self) -> None:
        if self._renewing and self._renewing.done and not self._workspace.locked:
            self._renewing = None
            if not self._preferences.settings.recovery_key_kept:
                show_recovery_key(self, self._preferences)

    def _set_expiry(self) -> None:
        def apply() -> None:
            self._preferences.apply_expiry(audio, words)
            self._workspace.do_chores()

        audio, words = self.audio_days.value(), self.words_days.value()
        losses = self._preferences.losses_with(audio, words)
        text = (
            f"By this computer's clock, today is {date.today():%d %B %Y}.\n\n"
            f"Sessions that lose their audio now: {losses.audio}.\n"
            f"Sessions that lose their words, comments and notes now: {losses.words}.\n\n"
            "Others follow as they reach that age. This cannot be undone, and does not reach backups."
        )
        ask(self, "Apply these expiry times?", text, "Apply", apply)

    def _back_up(self) -> None:
        sharing = self._workspace.sharing
        with self.notice.catching():
            sharing.back_up(choose_target(self, "Backup", f"MI Observer {date.today()}", sharing.BACKUP))

    def _restore(self) -> None:
        sharing = self._workspace.sharing
        if name := QFileDialog.getOpenFileName(self, "Restore a backup", "", f"Backup (*{sharing.BACKUP})")[0]:
            form = Form(self, "Restore a backup", "Restore", lambda: sharing.restore(Path(name), key.text().strip()))
            form.explain("Missing and damaged sessions come back, even ones you deleted. Others are left as they are.")
            key = form.add("Recovery key", QLineEdit(placeholderText="Only if the backup is of another library"))
            form.open()


def _number(value: int, most: int, unit: str) -> QSpinBox:
    box = QSpinBox(maximum=most, suffix=unit)
    box.setSpecialValueText("Never")
    box.setKeyboardTracking(False)
    box.setValue(value)
    return box
