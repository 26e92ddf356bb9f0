"""Feedback on one reply. A mark and a word carry the verdict, and colour only repeats them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame

from mi_observer.app import theme
from mi_observer.app.manual.terms import explained
from mi_observer.app.widgets import column, label
from mi_observer.observer_core.drills.feedback import VERDICTS, Feedback, ReplyVerdict
from mi_observer.observer_core.formats.colours import INKS
from mi_observer.observer_core.schemes.scheme import Hue

_LOOKS: dict[ReplyVerdict, tuple[str, Hue]] = {
    "good": ("✓", "green"),
    "nearly": ("~", "orange"),
    "unsure": ("?", "orange"),
    "missed": ("✗", "red"),
    "unchecked": ("·", "grey"),
}


class FeedbackCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.headline, self.detail = label(kind="title", wrap=True), label(wrap=True)
        self.codes = explained(kind="muted", wrap=True)
        self.detail.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        inside = column(self.headline, self.detail, self.codes)
        inside.setContentsMargins(12, 8, 12, 8)
        inside.setSpacing(4)
        self.setLayout(inside)
        self.hide()

    def tell(self, feedback: Feedback, codes: str = "") -> None:
        mark, hue = _LOOKS[feedback.verdict]
        ink = INKS[hue].on_dark if theme.current() is theme.DARK else INKS[hue].on_light
        verdict = f"{VERDICTS[feedback.verdict]}. {feedback.headline}."
        self.headline.setText(f"{mark}  {verdict}")
        self.headline.setStyleSheet(f"color: {ink}")
        for part, text in (self.detail, feedback.detail), (self.codes, codes):
            part.setText(text)
            part.setVisible(bool(text))
        self.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, f"{verdict} {feedback.detail}"))
