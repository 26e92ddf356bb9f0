"""Choose which of a session's analyses counts. None is ever overwritten."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QWidget

from mi_observer.app.form import Form
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.schemes import MISC, SCHEMES

if TYPE_CHECKING:
    from mi_observer.observer_core.library.analyses import AnalysisRecord

_ORIGINS = {
    "live": "The live text",
    "better pass": "The better pass",
    "again": "Analysed again",
    "recoding": "The same words, coded again",
    "import": "The first analysis",
    "hand-over": "As it was handed over",
}
_HOW = "The one you choose is shown, scored and exported. People's edits go with it, and you can always come back."


def _coding_words(record: "AnalysisRecord", blind: bool) -> str:
    if not (coder := record.models.get("coder")):
        return ""
    target = f"{'proposed ' * record.target_proposed}target: {record.target}" if record.target else "no target"
    target = "a proposed target" if blind and record.target_proposed else target
    return f"\n{SCHEMES.get(record.scheme, MISC).title} · {target} · coder {coder}"


class AnalysesForm(Form):
    def __init__(self, parent: QWidget, review: Review, changed: Callable[[], object]) -> None:
        def choose() -> None:
            review.choose_analysis(records[self.list.currentRow()].id)
            changed()

        super().__init__(parent, "Earlier analyses", "Use this one", choose)
        records, current, self.list = review.session.analyses, review.session.analysis_id, QListWidget()
        self.list.setAccessibleName("Analyses")
        self.list.setProperty("kind", "card")
        self.list.setWordWrap(True)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for record in records:
            origin, speech = _ORIGINS.get(record.origin, "The words alone"), record.models.get("speech", "none")
            about = f"{record.at.astimezone():%d %b %Y, %H:%M} · {record.words} words"
            about += f" · {speech}" * (speech != "none")
            about += _coding_words(record, review.editor.blind)
            self.list.addItem(f"{origin}{' (in use)' * (record.id == current)}\n{about}")
        self.list.activated.connect(self.confirm.click)
        self.fields.addRow(self.list)
        self.explain(_HOW, "muted")
        self.confirm.setEnabled(len(records) > 1)
        self.list.ensurePolished()  # or its rows are placed before they have their padding
        self.list.setCurrentRow(next((place for place, each in enumerate(records) if each.id != current), 0))
