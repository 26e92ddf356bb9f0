"""The scores, each with its counts, its rule and its reference levels, and a way to the lines behind it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from mi_observer.app.review.panel import Panel
from mi_observer.app.widgets import Notice, button, card, choice, column, fill, label, row, scrolling
from mi_observer.app.wording import code_words, levels_words
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.application.scoreboard import REFLECTED, TALK_SHARE, Scoreboard
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.review.measures import MEASURES
from mi_observer.observer_core.schemes import MISC

_RULES = {"Each by its manual's rule": None, "All by utterance": "utterance", "All by volley": "volley"}


class _Card:
    def __init__(self, title: str, show_lines: Callable[[], None]) -> None:
        self.link, self.figure = button(title, show_lines, "link"), label(kind="heading")
        self.link.setAccessibleDescription("Shows the lines behind this score")
        self.detail, self.range = label(kind="muted", wrap=True), label(kind="muted")
        inside = column(row(self.link, None, self.range, self.figure), self.detail)
        self.frame = card(inside)
        inside.setSpacing(0)
        self.figure.setIndent(8)
        inside.setContentsMargins(10, 3, 10, 5)

    def show(self, figure: str, *lines: str) -> None:
        self.figure.setText(figure)
        self.detail.setText("\n".join(filter(None, lines)))


class ScoresPanel(Panel):
    def __init__(self, review: Review, notice: Notice) -> None:
        super().__init__(review, notice)
        self._listing: str | None = None
        titles = {name: formula.label for name, formula in MISC.formulas.items()}
        titles |= {name: MEASURES[name].label for name in (REFLECTED, TALK_SHARE)}
        self.cards = {name: _Card(title, partial(self._list, name)) for name, title in titles.items()}
        self.counts = {code: button("", partial(self._list, code), "link") for code in MISC.names}
        self.sample, self.rule = choice("Part to score", {}), choice("Counting rule", _RULES)
        self.so_far = QCheckBox("As they stood at the playhead")
        self.basis, self.target = label(kind="title", wrap=True), label(kind="muted", wrap=True)
        self.sample.activated.connect(self._take_sample)
        self.rule.currentIndexChanged.connect(self.refresh)
        self.so_far.toggled.connect(self.refresh)
        counts = column(label("Lines by code", "title"), *(row(each, None) for each in self.counts.values()))
        counts.setSpacing(0)
        cards = column(*(each.frame for each in self.cards.values()), card(counts), None)
        self.lines, self.listing_title = self.line_list("Lines behind the score", "No lines."), label(kind="title")
        listing, self.stack = QWidget(), QStackedWidget()
        back = button("‹ All scores", partial(self._list, None), "link")
        listing.setLayout(column(row(back, None, self.listing_title), self.lines))
        self.stack.addWidget(scrolling(cards, "Scores"))
        self.stack.addWidget(listing)
        self.setLayout(
            column(row(self.sample, self.rule), self.so_far, self.basis, self.stack, self.target, grow=self.stack)
        )

    def refresh(self) -> None:
        reviewed, until = self.reviewed, self.review.player.position if self.so_far.isChecked() else None
        board = Scoreboard(reviewed, until)
        lines, summaries = board.lines, board.summaries
        for name, formula in MISC.formulas.items():
            score = summaries[self.rule.currentData() or formula.levels_rule].scores[name]
            self.cards[name].range.setText(score.range_text)
            self.cards[name].show(score.value_text, f"{score.counts_text}; by {score.rule}", levels_words(score))
        share = summaries["utterance"].therapist_talk_share
        self.cards[TALK_SHARE].show(
            "–" if share is None else f"{share:.0%}", "of speaking time" if reviewed.timed else "of words"
        )
        measure, figure = MEASURES[REFLECTED], board.change_talk_reflected
        self.cards[REFLECTED].range.setText(measure.range_text(figure) if figure else "")
        self.cards[REFLECTED].show(
            measure.text(figure.value) if figure else "–", figure.counts if figure else "no turns with change talk"
        )
        for code, each in self.counts.items():
            low, high = summaries["utterance"].count_ranges[code]
            likely = f" (likely {low:.0f} to {high:.0f})" * (low != high)
            each.setText(f"{MISC.names[code]}: {summaries['utterance'].counts[code]}{likely}")
        self._show_basis(lines)
        if self._listing:
            rows = board.rows_behind(self._listing)
            self.lines.show_items((r, f"{self.where(r)}  {code_words(lines[r])}\n{self.quote(r)}") for r in rows)
            self.listing_title.setText(f"Lines: {len(rows)}")

    def _show_basis(self, lines: dict[int, Utterance]) -> None:
        reviewed, target = self.reviewed, self.review.facts.details.target
        codable = [line for line in lines.values() if line.role != "other"]
        checked, uncoded = sum(line.reviewed for line in codable), sum(not line.code for line in codable)
        rest = " The rest are a model's estimates." * (checked + uncoded < len(codable))
        waiting = f" Not coded yet: {uncoded}." * bool(uncoded)
        self.basis.setText(f"A person reviewed {checked} of {len(codable)} lines.{rest}{waiting}")
        self.target.setText(
            f"The model does not know the target behaviour{f' ({target})' * bool(target)}. "
            "Press A on change talk that is about something else."
        )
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
