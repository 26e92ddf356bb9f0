"""Replies that were kept: one's own, to read and erase, or those that a trainee sent back."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QWidget

from mi_observer.app.form import Form, ask
from mi_observer.app.widgets import button, row
from mi_observer.observer_core.application.practice import Practice
from mi_observer.observer_core.drills.feedback import VERDICTS
from mi_observer.observer_core.drills.kinds import DRILLS
from mi_observer.observer_core.drills.records import Assignment, Attempt

_MOST = 500
_KEPT = f"The latest {_MOST}, newest first. They are encrypted, and their words expire when a session's would."
_THEIRS = "The verdicts are the model's, and can be wrong. Read the replies yourself."
_EVERYTHING = "Every reply, your own statements and all assigned drills go, for good. Backups still hold them."


def wrapping_list(name: str) -> QListWidget:
    made = QListWidget()
    made.setWordWrap(True)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setAccessibleName(name)
    return made


class PastReplies(Form):
    def __init__(self, parent: QWidget, practice: Practice, assignment: Assignment | None = None) -> None:
        super().__init__(parent, "Their replies" if assignment else "Your replies", "Close", lambda: None)
        self._practice, self._assignment = practice, assignment
        self.listing = wrapping_list("Replies")
        self.listing.setMinimumHeight(300)
        self.setMinimumWidth(720)
        self.erase_button = button("Erase this reply…", self._erase_one, "danger")
        self.erase_all_button = button("Erase all practice…", self._erase_all, "danger")
        self.explain(_THEIRS if assignment else _KEPT, "muted")
        self.fields.addRow(self.listing)
        self.fields.addRow(erasing := row(self.erase_button, self.erase_all_button, None))
        erasing.setSpacing(8)
        self.fields.setRowVisible(erasing, not assignment)
        self.cancel.hide()
        self._fill()

    def _fill(self) -> None:
        record, theirs = self._practice.record, self._assignment
        self._attempts = self._practice.replies_to(theirs) if theirs else record.attempts[::-1][:_MOST]
        says = {key: each.says for key, each in record.all_statements.items()}
        self.listing.clear()
        self.listing.addItems([_words(each, says.get(each.item.statement)) for each in self._attempts])
        self.erase_button.setEnabled(bool(self._attempts))
        self.listing.setCurrentRow(0)

    def _erase_one(self) -> None:
        def erase() -> None:
            self._practice.erase([chosen.id])
            self._fill()

        chosen = self._attempts[self.listing.currentRow()]
        ask(self, "Erase this reply?", chosen.reply or "Its words have expired already.", "Erase", erase)

    def _erase_all(self) -> None:
        def erase() -> None:
            self._practice.erase_all()
            self._fill()

        ask(self, "Erase all practice?", _EVERYTHING, "Erase", erase)


def _words(attempt: Attempt, says: str | None) -> str:
    drill = DRILLS[attempt.item.drill].title if attempt.item.drill in DRILLS else "Another drill"
    how = " (a later try)" * (not attempt.first) + " (after an example)" * attempt.helped
    return (
        f"{VERDICTS[attempt.verdict]}{how} · {drill} · {attempt.day:%d %b %Y}\n"
        f"Client: {says or '(no longer kept)'}\nReply: {attempt.reply or '(expired)'}"
    )
