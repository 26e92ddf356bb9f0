"""Write down a line that the model missed."""

from collections.abc import Callable

from PySide6.QtCore import QTime
from PySide6.QtWidgets import QLineEdit, QTimeEdit, QWidget

from mi_observer.app.form import Form
from mi_observer.app.widgets import button, choice, label, row
from mi_observer.app.wording import ROLE_NAMES
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Unheard
from mi_observer.observer_core.errors import ObserverError

_SHARED = "If both people speak here, end this line where the other begins. The rest stays marked, for the next line."


class _TimeField(QTimeEdit):
    """Shows whole seconds, and keeps the exact position until it is changed."""

    def __init__(self, name: str, position: int) -> None:
        super().__init__(QTime.fromMSecsSinceStartOfDay(position // SAMPLE_RATE * 1000))
        self.setDisplayFormat("H:mm:ss")
        self.setCurrentSection(QTimeEdit.Section.SecondSection)
        self.setAccessibleName(name)
        self._given = self.time(), position

    @property
    def position(self) -> int:
        return (
            self._given[1]
            if self.time() == self._given[0]
            else self.time().msecsSinceStartOfDay() // 1000 * SAMPLE_RATE
        )


class MissedLine(Form):
    def __init__(
        self,
        parent: QWidget,
        review: Review,
        stretch: Unheard | None,
        hear: Callable[[int, int | None], object],
        added: Callable[[int], object],
    ) -> None:
        """With no stretch, the line begins at the playhead."""
        super().__init__(parent, "Add a missed line", "Add", lambda: added(self._add()))
        self._review, self._play = review, hear
        review.player.pause()
        start = stretch.start if stretch else review.player.position
        self.start, self.end = _TimeField("From", start), _TimeField("To", stretch.end) if stretch else None
        self.words = self.add("Words", QLineEdit(placeholderText="What was said"))
        roles = {name: role for role, name in ROLE_NAMES.items()}
        self.role = self.add("Said by", choice("Said by", roles, review.likely_role_at(start)))
        self.play_button = button("Hear it", self._hear)
        self.play_button.setAutoDefault(False)
        self.play_button.setEnabled(review.session.sound.length > 0)
        until = [label("to"), self.end] if self.end else []
        self.fields.addRow("From", when := row(self.start, *until, self.play_button, None))
        when.setSpacing(8)
        self.fields.setRowVisible(when, review.reviewed.timed)
        if not review.reviewed.timed:
            self.explain("It goes after the highlighted line.", "muted")
        if stretch:
            self.explain(_SHARED, "muted")
        self.setMinimumWidth(720)
        self.finished.connect(lambda: review.player.pause())

    def _hear(self) -> None:
        self._play(self.start.position, self.end.position if self.end else None)
        self.words.setFocus()

    def _add(self) -> int:
        end = self.end.position if self.end else None
        if max(self.start.position, (end or 0) - 1) > (self._review.session.analysis.duration or self.start.position):
            raise ObserverError("That time is after the end of the session.")
        if end is not None and end <= self.start.position:
            raise ObserverError("The line must end after it begins.")
        return self._review.editor.add_line(self.start.position, end, self.role.currentData(), self.words.text())
