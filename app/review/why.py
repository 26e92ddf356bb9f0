"""Why this code? A line and its history, with the words that mattered to the model."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from mi_observer.app.form import Form
from mi_observer.app.review.passage import PassageView
from mi_observer.app.widgets import label
from mi_observer.observer_core.application.live_workspace import LiveWorkspace
from mi_observer.observer_core.coding.opinions import Explanation, telling
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes import MISC

_HOW = "Found by leaving words out, one at a time. It shows what moved the model, and not that the code is right."
_NO_ONE_WORD = "No one word stands out: the model is about as sure without any of those that it tried."


class Why(Form):
    def __init__(self, parent: QWidget, workspace: LiveWorkspace, lines: Sequence[Utterance]) -> None:
        """The last of `lines` is explained."""
        super().__init__(parent, "Why this code?", "Close", lambda: None)
        self._lines = lines
        self.verdict, self.words = label("Waiting for the model…", "title", wrap=True), label(wrap=True)
        self.passage = PassageView("The line and those before it")
        for part in (self.verdict, self.passage, self.words):
            self.fields.addRow(part)
        self.explain(_HOW, "muted")
        self.cancel.hide()
        self.setMinimumWidth(760)
        self.words.setMinimumHeight(5 * self.fontMetrics().lineSpacing())
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.passage.show_lines(lines)
        self._questions = workspace.questions(self.verdict.setText)
        self.finished.connect(lambda: self._questions.withdraw())
        self._questions.explain(lines, self._show)

    def _show(self, reading: Explanation) -> None:
        line = self._lines[-1]
        verdict = f"The model reads the last line as {MISC.names[reading.code]}, and is {reading.probability:.0%} sure."
        if line.code and line.code != reading.code:
            verdict += f" {'A person chose' if line.reviewed else 'Earlier it gave'} {MISC.names[line.code]}."
        evidence = telling(reading.evidence)
        falls = [
            f"Without “{word.word.rstrip('.,') or word.word}”"
            f"{' in an earlier line' * (word.utterance < len(self._lines) - 1)}, "
            f"it would be {reading.probability - word.weight:.0%} sure."
            for word in evidence
        ]
        self.verdict.setText(verdict)
        self.words.setText("\n".join(falls) or _NO_ONE_WORD)
        self.passage.show_lines(self._lines, evidence)
