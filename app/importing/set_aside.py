"""The words of a transcript that are in no turn."""

from PySide6.QtWidgets import QWidget

from mi_observer.app.form import Form
from mi_observer.app.importing.lines_table import MOST_LINES, LinesTable
from mi_observer.app.widgets import column, label
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.dialogue import Account

_REASONS = {
    "label": "names and labels",
    "time": "times",
    "header": "titles and headers",
    "note": "notes",
    "repeat": "repeated captions",
}
_KEPT_HERE = "These titles and notes are never handed over. They go when any passage is erased, or the words expire."


class SetAsideView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.counts, self.passages = label(kind="muted", wrap=True), LinesTable("What was set aside")
        self.counts.setMargin(6)
        self.setLayout(column(self.counts, self.passages, grow=self.passages))

    def show_account(self, account: Account, unit: str) -> None:
        counts = [
            f"{account.words[reason]:,} in {name}" for reason, name in _REASONS.items() if reason in account.words
        ]
        shown = f" The first {MOST_LINES} titles and notes are shown." * (len(account.passages) > MOST_LINES)
        self.counts.setText(f"Words that are not coded: {', '.join(counts) or 'none'}.{shown}")
        rows = [(str(each.number or "–"), each.reason.title(), each.text) for each in account.passages[:MOST_LINES]]
        self.passages.fill([unit.capitalize(), "Taken for", "Words"], rows)


def show_set_aside(parent: QWidget, review: Review) -> None:
    review.session.need_sight()  # a transcript's notes may be someone's codes
    form, view = Form(parent, "Set aside from the transcript", "Close", lambda: None), SetAsideView()
    view.show_account(review.session.analysis.set_aside, "line or row")
    view.passages.setMinimumHeight(12 * view.fontMetrics().lineSpacing())
    form.fields.addRow(view)
    form.explain(_KEPT_HERE, "muted")
    form.cancel.hide()
    form.open()
