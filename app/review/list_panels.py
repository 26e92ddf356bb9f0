"""Three lists that lead into the transcript: lines to check, moments to hear, and comments."""

from typing import get_args

from mi_observer.app.review.line_forms import Paragraphs
from mi_observer.app.review.misfits import MisfitsPanel
from mi_observer.app.review.panel import Panel
from mi_observer.app.widgets import Notice, button, choice, column, label, row
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.review.check_first import check_first
from mi_observer.observer_core.review.moments import MomentKind, moments

_MOST_TO_CHECK = 40
_HOW_TO_CHECK = (
    "These are likely to be wrong, and would move the scores most. "
    "Choose one, and press Enter to confirm its code or a number to change it. The next then follows."
)


class CheckPanel(Panel):
    def __init__(self, review: Review, notice: Notice) -> None:
        super().__init__(review, notice)
        self.misfits = MisfitsPanel(review, notice)
        self.misfits.edited.connect(self.edited)
        self.misfits.line_wanted.connect(self.line_wanted)
        self.lines = self.line_list("Check these first", "Nothing left to check would move the scores.")
        title = label("Check these first", "title")
        self.setLayout(column(self.misfits, title, label(_HOW_TO_CHECK, "muted", wrap=True), self.lines))

    def refresh(self) -> None:
        self.misfits.refresh()
        doubts = check_first(self.reviewed, self.review.scheme)[:_MOST_TO_CHECK]
        self.lines.show_items((d.row, f"{self.where(d.row)}  {d.reason}\n{self.quote(d.row)}") for d in doubts)

    def line_after(self, row: int) -> int | None:
        """Once that line has been dealt with. None if it was not one of those listed, or was the last."""
        if not self.isVisible() or row not in self.lines.rows:
            return None
        place = self.lines.rows.index(row)
        self.refresh()
        left = [each for each in self.lines.rows if each != row]
        return left[min(place, len(left) - 1)] if left else None


class MomentsPanel(Panel):
    def __init__(self, review: Review, notice: Notice) -> None:
        super().__init__(review, notice)
        self.kind = choice(
            "Kind of moment", {"Every moment worth hearing": None} | {k: k for k in get_args(MomentKind)}
        )
        self.kind.currentIndexChanged.connect(self.refresh)
        self.lines = self.line_list("Moments", "No such moments. Press P on a line to pin one.")
        self.setLayout(column(self.kind, self.lines))

    def refresh(self) -> None:
        items = []
        for moment in moments(self.reviewed):
            if self.kind.currentData() in (None, moment.kind):
                first, last = moment.rows[0], moment.rows[-1]
                then = f"\n→ {self.quote(last)}" * (last != first)
                items.append((first, f"{self.where(first)}  {moment.title}\n{self.quote(first)}{then}"))
        self.lines.show_items(items)


class CommentsPanel(Panel):
    def __init__(self, review: Review, notice: Notice) -> None:
        super().__init__(review, notice)
        self.lines = self.line_list("Comments", "No comments yet. Press N on a line to write one.")
        self.lines.chosen.disconnect()
        self.lines.chosen.connect(self._chosen)
        self.reply = Paragraphs("Reply", "Reply to the chosen comment. Ctrl+Enter saves.")
        self.reply.setMaximumHeight(5 * self.fontMetrics().height())
        self.reply.ended.connect(self._reply)
        self.setLayout(column(self.lines, row(self.reply, button("Reply", self._reply))))

    def refresh(self) -> None:
        items = []
        for thread in self.reviewed.threads if self.reviewed.lines else ():
            at = self.reviewed.row_at(thread[0].start)
            said = "\n↳ ".join(f"{comment.author.name}: {comment.text}" for comment in thread)
            items.append((at, f"{self.where(at)}  “{self.quote(at)}”\n{said}"))
        self.lines.show_items(items)

    def _chosen(self, line: int) -> None:
        self.line_wanted.emit(line)
        self.reply.setFocus()

    def _reply(self) -> None:
        with self.notice.catching():
            if self.lines.currentRow() < 0 or not self.reply.toPlainText().strip():
                raise ObserverError("Choose a comment in the list, and write your reply below it.")
            self.editor.reply(self.reviewed.threads[self.lines.currentRow()][0], self.reply.toPlainText())
            self.reply.clear()
            self.edited.emit()
