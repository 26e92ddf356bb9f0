"""The scores, each with its counts, its rule and its reference levels, and a way to the lines behind it."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from mi_observer.app.library.details_form import SCHEME_CHOICES
from mi_observer.app.manual.terms import explained
from mi_observer.app.review.panel import Panel
from mi_observer.app.review.scheme_form import SchemeForm
from mi_observer.app.review.score_cards import LinkedScore, ScoreCards
from mi_observer.app.widgets import Notice, button, choice, column, fill, label, row, scrolling
from mi_observer.app.wording import code_words
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.application.scoreboard import Scoreboard
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.schemes import SCHEMES, lacking_words
from mi_observer.observer_core.scores.following import DOES_NOT_FOLLOW, does_not_follow

_RULES = {"Each by its manual's rule": None, "All by utterance": "utterance", "All by volley": "volley"}
_OFF_TARGET = "Press A on change talk that is about something else."


class ScoresPanel(Panel):
    def __init__(self, review: Review, notice: Notice) -> None:
        super().__init__(review, notice)
        self._listing: str | None = None
        self.shown = ScoreCards(review.scheme, self._list)
        self.scheme = choice("Score in", SCHEME_CHOICES)
        self.sample, self.rule = choice("Part to score", {}), choice("Counting rule", _RULES)
        self.so_far = QCheckBox("As they stood at the playhead")
        self.basis, self.target = label(kind="title", wrap=True), explained(kind="muted", wrap=True)
        self.lacking, self.code_again = label(kind="warning", wrap=True), button("Code it again", self._code_again)
        self.set_target = button("Set the target…", self._ask_target, "link")
        self.scheme.activated.connect(self._choose_scheme)
        self.sample.activated.connect(self._take_sample)
        self.rule.currentIndexChanged.connect(self.refresh)
        self.so_far.toggled.connect(self.refresh)
        target = row(self.target, self.set_target, grow=self.target)
        self._cards = column(self.lacking, row(self.code_again, None), target, self.shown, None)
        self.lines, self.listing_title = self.line_list("Lines behind the score", "No lines."), label(kind="title")
        listing, self.stack = QWidget(), QStackedWidget()
        back = button("‹ All scores", partial(self._list, None), "link")
        listing.setLayout(column(row(back, None, self.listing_title), self.lines))
        self.stack.addWidget(scrolling(self._cards, "Scores"))
        self.stack.addWidget(listing)
        choices = row(self.scheme, self.sample, grow=self.sample), row(self.so_far, None, self.rule)
        self.setLayout(column(*choices, self.basis, self.stack, grow=self.stack))

    @property
    def cards(self) -> dict[str, LinkedScore]:
        return self.shown.cards

    def refresh(self) -> None:
        self._show_scheme()
        until = self.review.player.position if self.so_far.isChecked() else None
        board = Scoreboard(self.reviewed, until, self.shown.scheme)
        self.shown.show_board(board, self.rule.currentData(), timed=self.reviewed.timed)
        self.target.setText(self._target_words())
        self._show_basis(board.lines)
        if self._listing in board.scheme.ratings:
            passages = board.passages_behind(self._listing or "").items()
            self.lines.show_items(self._item(row, "Raised it" if up else "Lowered it") for row, up in passages)
            self.listing_title.setText(f"{board.scheme.ratings[self._listing or '']}, estimated")
        elif self._listing:
            rows = board.rows_behind(self._listing)
            self.lines.show_items(self._item(row, DOES_NOT_FOLLOW * does_not_follow(board.lines[row])) for row in rows)
            self.listing_title.setText(f"Lines that carry such a code: {len(rows)}")

    def _item(self, row: int, remark: str) -> tuple[int, str]:
        about = filter(None, [code_words(self.reviewed.lines[row].said, scheme=self.shown.scheme), remark])
        return row, f"{self.where(row)}  {' · '.join(about)}\n{self.quote(row)}"

    def _show_scheme(self) -> None:
        scheme = self.review.scheme
        chosen = SCHEMES.get(self.review.facts.details.scheme, scheme)
        if scheme is not self.shown.scheme:
            old, self.shown, self._listing = self.shown, ScoreCards(scheme, self._list), None
            self._cards.replaceWidget(old, self.shown)
            old.hide()
            old.deleteLater()
            self.stack.setCurrentIndex(0)
        fill(self.scheme, SCHEME_CHOICES, chosen.name)
        self.rule.setVisible(len(scheme.rules) > 1)
        self.lacking.setText(lacking_words(chosen.name))
        self.lacking.setVisible(chosen is not scheme)
        self.code_again.setVisible(chosen is not scheme and self.review.can_code_again)
        self.set_target.setVisible(not (self.review.facts.loan or self.review.facts.words_expired))

    def _target_words(self) -> str:
        given, analysis = self.review.facts.details.target, self.review.session.analysis
        if self.review.facts.awaits_recoding:
            return "The lines are being coded again. Until then these are the earlier scores."
        if analysis.target_proposed and given != analysis.target:
            return f"Change talk is judged against “{analysis.target}”, which the model proposed from the words."
        if analysis.target:
            return f"Change talk is judged against “{analysis.target}”."
        if given:
            return f"The model did not use the target behaviour ({given}). {_OFF_TARGET}"
        return f"There is no target behaviour, so change talk may be about anything. {_OFF_TARGET}"

    def _show_basis(self, lines: dict[int, Utterance]) -> None:
        reviewed, scheme = self.reviewed, self.shown.scheme
        codable = [line for line in lines.values() if line.role != "other"]
        checked = sum(scheme.for_role(line.role).is_persons(line) for line in codable)
        uncoded = sum(not line.code for line in codable)
        rest = " The rest are a model's estimates." * (checked + uncoded < len(codable))
        waiting = f" Not coded yet: {uncoded}." * bool(uncoded)
        self.basis.setText(f"A person reviewed {checked} of {len(codable)} lines.{rest}{waiting}")
        options = {
            "The whole session": "whole",
            "20 minutes from the playhead": "chosen",
            "A random 20 minutes": "random",
        }
        if span := reviewed.sample:
            options = {f"{clock(span[0])} to {clock(span[1])}": "current"} | options
        fill(self.sample, options, "current" if span else "whole")

    def _list(self, name: str | None) -> None:
        self._listing = name
        self.stack.setCurrentIndex(int(name is not None))
        self.refresh()

    def _take_sample(self) -> None:
        with self.notice.catching():
            if (how := self.sample.currentData()) == "whole":
                self.editor.score_everything()
            elif how != "current":
                self.editor.take_sample(self.review.player.position if how == "chosen" else None)
        self.edited.emit()

    def _choose_scheme(self) -> None:
        with self.notice.catching():
            self.review.choose_scheme(self.scheme.currentData())
        self.edited.emit()

    def _code_again(self) -> None:
        with self.notice.catching():
            self.review.code_again()
        self.edited.emit()

    def _ask_target(self) -> None:
        def save(scheme: str, target: str) -> None:
            self.review.rescore(scheme, target)
            self.edited.emit()

        SchemeForm(self, self.review, "Target behaviour", "Save", save).open()
