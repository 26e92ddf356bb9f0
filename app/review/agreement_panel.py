"""Two coders on this session's lines. The Agreement page has the rest."""

from mi_observer.app.agreement.confusion import Confusion
from mi_observer.app.review.panel import Panel
from mi_observer.app.widgets import Notice, button, choice, column, fill, label, row, scrolling
from mi_observer.observer_core.agreement.comparison import Comparison
from mi_observer.observer_core.agreement.sessions import CodedSession, told_apart
from mi_observer.observer_core.agreement.work import coders_in, people_in
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.review.coders import MODEL
from mi_observer.observer_core.schemes import SCHEMES

_ALONE = "There are no two codings to compare. Choose Code blind, under More, to code without seeing any codes."


class AgreementPanel(Panel):
    def __init__(self, review: Review, notice: Notice) -> None:
        super().__init__(review, notice)
        self.scheme, self.confusion, self.alone = choice("Scheme", {}), Confusion(roomy=False), label(_ALONE, wrap=True)
        self.lines = self.line_list("Lines in the chosen cell", "Choose a cell to see its lines.")
        self.more = button("Counts, disagreements and consensus ›", self._open_page, "link")
        self.scheme.currentIndexChanged.connect(self.refresh)
        self.confusion.cell_chosen.connect(self._list_cell)
        inside = column(row(self.scheme, self.more, None), self.alone, self.confusion, self.lines, grow=self.lines)
        self.setLayout(column(scrolling(inside, "Agreement")))

    def refresh(self) -> None:
        reviewed, session = self.reviewed, CodedSession(self.review.session.id, self.reviewed)
        used = [each for each in SCHEMES.values() if people_in(reviewed, each) and len(coders_in(reviewed, each)) > 1]
        fill(self.scheme, {each.title: each.name for each in reversed(used)})
        self.scheme.setVisible(len(used) > 1)
        self.alone.setVisible(not used)
        for part in (self.confusion, self.lines, self.more):
            part.setVisible(bool(used))
        if used:
            scheme = SCHEMES[self.scheme.currentData()]
            coders = told_apart(coders_in(reviewed, scheme))
            pair = None if self.confusion.first.count() else (self.editor.author.id, MODEL.id)
            self.confusion.show_coders(coders, scheme, lambda *two: Comparison([session], two, scheme), pair)

    def _list_cell(self) -> None:
        rows = (each.row for each in self.confusion.chosen if each.row is not None)
        self.lines.show_items((at, f"{self.where(at)}  {self.quote(at)}") for at in rows)

    def _open_page(self) -> None:
        self.page_wanted.emit(
            "Agreement", {"session_ids": [self.review.session.id], "scheme": self.scheme.currentData()}
        )
