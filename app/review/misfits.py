"""People's judgements that the analysis in use has no place for, each waiting for a decision."""

from collections.abc import Callable
from functools import partial

from mi_observer.app.review.panel import Panel
from mi_observer.app.review.transcript import TranscriptList
from mi_observer.app.widgets import Notice, button, column, label, row
from mi_observer.observer_core.application.reviewing import Review

_HOW = "They count for nothing until you decide. To move one, choose it and then highlight another line."


class MisfitsPanel(Panel):
    """It shows only while there are any."""

    transcript: TranscriptList  # given by the view

    def __init__(self, review: Review, notice: Notice) -> None:
        super().__init__(review, notice)
        self.title, self.lines = label(kind="title"), self.line_list("Judgements that no longer fit", "")
        self.keep_button = button("Keep on the highlighted line", partial(self._decide, self._keep), "key")
        self.keep_all_button = button("Keep all", partial(self._decide, self.editor.keep_all), "key")
        self.keep_all_button.setToolTip("Each code whose line now has another role gives that line its role back")
        self.let_go_button = button("Let it go", partial(self._decide, self._let_go), "key")
        buttons = row(self.keep_button, self.let_go_button, self.keep_all_button, None)
        self.setLayout(column(self.title, label(_HOW, "muted", wrap=True), self.lines, buttons))
        self.lines.currentRowChanged.connect(self._chosen)

    def refresh(self) -> None:
        misfits = self.reviewed.misfits if self.reviewed.lines else []
        self.title.setText(f"Judgements that no longer fit: {len(misfits)}")
        self.lines.show_items((m.row, f"{self.where(m.row)}  {m.explanation}\n{self.quote(m.row)}") for m in misfits)
        self.keep_all_button.setVisible(sum(misfit.reason == "role" for misfit in misfits) > 1)
        self.setVisible(bool(misfits))
        self._show_buttons()

    def _chosen(self, place: int) -> None:
        if place >= 0:
            self.transcript.go_to(self.lines.rows[place])
        self._show_buttons()

    def _show_buttons(self) -> None:
        for each in (self.keep_button, self.let_go_button):
            each.setEnabled(self.lines.currentRow() >= 0)

    def _decide(self, work: Callable[[], object]) -> None:
        with self.notice.catching():
            work()
        self.lines.setCurrentRow(-1)  # the next one is chosen, and so highlighted, by the person
        self.edited.emit()

    def _keep(self) -> None:
        highlighted = self.transcript.row
        self.editor.keep(self.reviewed.misfits[self.lines.currentRow()], highlighted if highlighted >= 0 else None)

    def _let_go(self) -> None:
        self.editor.let_go(self.reviewed.misfits[self.lines.currentRow()])
