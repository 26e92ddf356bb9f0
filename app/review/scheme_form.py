"""Ask for a saved session's scheme and target behaviour."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from mi_observer.app.form import Form
from mi_observer.app.library.details_form import SCHEME_CHOICES, target_field
from mi_observer.app.widgets import choice
from mi_observer.observer_core.application.reviewing import Review

_HOW = (
    "Change talk and sustain talk are judged against the target behaviour. Left empty, one is proposed. "
    "People's edits stay, and so does the earlier analysis."
)


class SchemeForm(Form):
    def __init__(
        self, parent: QWidget, review: Review, title: str, verb: str, work: Callable[[str, str], object]
    ) -> None:
        """`work` takes the scheme's name and the target."""
        super().__init__(parent, title, verb, lambda: work(self.scheme.currentData(), self.target.text()))
        about, analysis = review.facts.details, review.session.analysis
        self.scheme = self.add("Score in", choice("Score in", SCHEME_CHOICES, about.scheme))
        self.target = self.add("Target behaviour", target_field(about.target))
        if analysis.target_proposed and not review.editor.blind:
            self.target.setPlaceholderText(f"Proposed: {analysis.target}")
        self.explain(_HOW, "muted")
        self.target.setFocus()
