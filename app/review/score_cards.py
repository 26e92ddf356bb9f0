"""The cards of one scheme's scores, global ratings and counts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from mi_observer.app.manual.terms import explained, meaning
from mi_observer.app.widgets import button, card, column, label, row
from mi_observer.app.wording import levels_words
from mi_observer.observer_core.application.scoreboard import REFLECTED, TALK_SHARE, Scoreboard, formulas_shown
from mi_observer.observer_core.review.measures import MEASURES
from mi_observer.observer_core.schemes.scheme import Rule, Scheme

_ESTIMATES = "An estimate is the model's, from the words alone. Your own rating, under Feedback, replaces it."
_NO_ESTIMATES = "The model has no estimates here. Give your own ratings under Feedback."
_SHORT = "Ratings of less than ten minutes are shaky, whoever gives them."


class LinkedScore:
    def __init__(self, title: str, show_lines: Callable[[], None]) -> None:
        self.link, self.figure = button(title, show_lines, "link"), label(kind="heading")
        self.link.setAccessibleDescription("Shows the lines behind this score")
        self.link.setToolTip(meaning(title))
        self.detail, self.range = explained(kind="muted", wrap=True), label(kind="muted")
        inside = column(row(self.link, None, self.range, self.figure), self.detail)
        self.frame = card(inside)
        inside.setSpacing(0)
        self.figure.setIndent(8)
        inside.setContentsMargins(10, 3, 10, 5)

    def show(self, figure: str, likely: str, *lines: str) -> None:
        self.figure.setText(figure)
        self.range.setText(likely)
        self.detail.setText("\n".join(filter(None, lines)))


class ScoreCards(QWidget):
    def __init__(self, scheme: Scheme, show_lines: Callable[[str], None]) -> None:
        super().__init__()
        self.scheme = scheme
        titles = {name: formula.label for name, formula in formulas_shown(scheme).items()}
        titles |= {name: MEASURES[name].label for name in (REFLECTED, TALK_SHARE)}
        self.cards = {name: LinkedScore(title, partial(show_lines, name)) for name, title in titles.items()}
        self.ratings = {name: LinkedScore(title, partial(show_lines, name)) for name, title in scheme.ratings.items()}
        self.means = {name: explained(wrap=True) for name in scheme.rating_means}
        self.counts = {code: label() for code in scheme.names}
        links = {code: button(name, partial(show_lines, code), "link") for code, name in scheme.names.items()}
        self.counts_title, self.rating_note = explained(kind="title"), label(kind="muted", wrap=True)
        counts = column(self.counts_title, *(row(links[code], None, each) for code, each in self.counts.items()))
        counts.setSpacing(0)
        own = [each.frame for name, each in self.cards.items() if name in scheme.formulas]
        further = [each.frame for name, each in self.cards.items() if name not in scheme.formulas]
        rated = [self.rating_note, *(each.frame for each in self.ratings.values()), *self.means.values()]
        rated = [explained("Global ratings", "title"), *rated] if scheme.ratings else []
        parts = [*own, *rated, card(counts), *further] if rated else [*own, *further, card(counts)]
        self.setLayout(column(*parts))

    def show_board(self, board: Scoreboard, rule: Rule | None, *, timed: bool) -> None:
        for name in board.formulas:
            score = board.score(name, rule)
            counted = f"{score.counts_text}; by {score.rule}"
            self.cards[name].show(score.value_text, score.range_text, counted, levels_words(score))
        share = "–" if board.talk_share is None else f"{board.talk_share:.0%}"
        self.cards[TALK_SHARE].show(share, "", "of speaking time" if timed else "of words")
        if figure := board.change_talk_reflected:
            measure = MEASURES[REFLECTED]
            self.cards[REFLECTED].show(measure.text(figure.value), measure.range_text(figure), figure.counts)
        else:
            self.cards[REFLECTED].show("–", "", "no turns with change talk")
        self._show_counts(board, rule if rule and rule in board.summaries else self.scheme.rules[0])
        self._show_ratings(board)

    def _show_counts(self, board: Scoreboard, rule: Rule) -> None:
        summary = board.summaries[rule]
        self.counts_title.setText(f"Counts, by {rule}")
        for code, each in self.counts.items():
            count, (low, high) = summary.estimated_counts[code], summary.count_ranges[code]
            likely = f" (likely {low:.0f} to {high:.0f})" * (low != high)
            each.setText(f"{'about ' * bool(likely and count)}{count}{likely}")

    def _show_ratings(self, board: Scoreboard) -> None:
        for name, each in self.ratings.items():
            if estimate := board.estimates.get(name):
                each.show(f"≈ {estimate.value:.1f}", _likely(estimate.range), "Estimate, from 1 to 5")
            elif board.rater and name in board.ratings:
                each.show(str(board.ratings[name]), "", f"Rated by {board.rater.name}")
            else:
                each.show("–", "", "Not rated")
            each.link.setEnabled(estimate is not None)
        for name, shown in self.means.items():
            value, likely = board.rating_mean(name) or (None, None)
            figure = "–" if value is None else f"estimate {value:.1f}, {_likely(likely)}" if likely else f"{value:.1f}"
            fair, good = self.scheme.rating_means[name].levels
            shown.setText(f"{name}: {figure}; reference: fair {fair:g}, good {good:g}")
        note = _ESTIMATES if board.estimates else _NO_ESTIMATES * (len(board.ratings) < len(self.ratings))
        self.rating_note.setText(f"{note} {_SHORT * board.too_short_to_rate}".strip())


def _likely(ends: tuple[float, float]) -> str:
    return f"likely {ends[0]:.1f} to {ends[1]:.1f}"
