"""Why this code? The rule, the client's words and the nearest other code. The model's word weights are a detail."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from mi_observer.app.form import Form
from mi_observer.app.manual.terms import explained
from mi_observer.app.review.passage import PassageView
from mi_observer.app.widgets import button, column, label, row
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.coaching.reasons import reason_for
from mi_observer.observer_core.coding.opinions import Explanation, telling
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.engine.messages import NoModels
from mi_observer.observer_core.schemes import MISC

_HOW = "Found by leaving words out, one at a time. It shows what moved the model, and not that the code is right."
_NO_ONE_WORD = "No one word stands out: the model is about as sure without any of those that it tried."
_NO_MODELS = "These details come from the model, which has not been downloaded yet."


class Why(Form):
    def __init__(self, parent: QWidget, review: Review, lines: Sequence[Utterance]) -> None:
        """The last of `lines` is explained."""
        super().__init__(parent, "Why this code?", "Close", lambda: None)
        self._lines, self._review = lines, review
        reason = reason_for(lines, review.scheme, review.session.analysis.target)
        chosen = review.scheme.for_role(lines[-1].role).is_persons(lines[-1])
        self.code = explained(reason.name + " (a person chose it)" * chosen, "title", wrap=True)
        self.reason = label("\n\n".join(reason.parts), wrap=True)
        self.passage = PassageView("The line and those before it")
        self.passage.show_lines(lines)
        self.verdict, self.words = label(kind="title", wrap=True), label(wrap=True)
        self.details, self._weights = button("Details", self._toggle, "key"), QWidget()
        self.details.setCheckable(True)
        self.details.setToolTip("The words that moved the model")
        self._weights.setLayout(column(self.verdict, self.words, label(_HOW, "muted", wrap=True)))
        self._weights.hide()
        parts = column(self.passage, self.code, self.reason, row(self.details, None), self._weights)
        parts.setSpacing(10)
        self.fields.addRow(parts)
        self.cancel.hide()
        self.setMinimumWidth(760)
        self._questions = review.questions(self.verdict.setText)
        self.finished.connect(lambda: self._questions.withdraw())

    def _toggle(self) -> None:
        self._weights.setVisible(self.details.isChecked())
        if not self.details.isChecked() or self.words.text() or self._questions.waiting:
            return
        if isinstance(self._review.workspace.engine_status, NoModels):
            self.verdict.setText(_NO_MODELS)
        else:
            self.verdict.setText("Waiting for the model…")
            self._questions.explain(self._lines, self._show)

    def _show(self, reading: Explanation) -> None:
        line = self._lines[-1]
        who = "The model" if self._review.scheme is MISC else "In MISC's codes, the model"
        verdict = f"{who} reads the last line as {MISC.names[reading.code]}, and is {reading.probability:.0%} sure."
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
