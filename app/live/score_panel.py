"""The running scores beside the dialogue."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QWidget

from mi_observer.app import theme
from mi_observer.app.live.level_bar import LevelBar
from mi_observer.app.manual.terms import explained
from mi_observer.app.widgets import column, label, scrolling
from mi_observer.app.wording import levels_words
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.scores.summary import Score, summarise

_SHOWN = ("reflection_to_question", "percent_open_questions", "percent_complex_reflections", "percent_change_talk")


class ScoreCard(QFrame):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.setAccessibleName(title)
        self.figure, self.range, self.detail = (
            label(kind="figure"),
            label(kind="muted"),
            explained(kind="muted", wrap=True),
        )
        self.levels = LevelBar()
        grid = QGridLayout(self)
        grid.setContentsMargins(12, 6, 12, 6)
        grid.setVerticalSpacing(0)
        grid.addWidget(explained(title, "title", wrap=True), 0, 0)
        grid.addWidget(self.range, 1, 0)
        grid.addWidget(self.figure, 0, 1, 2, 1)
        grid.addWidget(self.levels, 2, 0, 1, 2)
        grid.addWidget(self.detail, 3, 0, 1, 2)
        self.levels.hide()
        grid.setColumnStretch(0, 1)

    def show_figure(self, figure: str, range_text: str, detail: str) -> None:
        self.figure.setText(figure)
        self.range.setText(range_text)
        self.detail.setText(detail)
        self.setAccessibleDescription(f"{figure}. {range_text}. {detail}")


class ScorePanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.cards = {name: ScoreCard(MISC.formulas[name].label) for name in _SHOWN}
        self.talk_share = ScoreCard("Therapist's talk share")
        basis = explained("A model's estimates, counting every utterance.", "muted", wrap=True)
        self.setLayout(column(scrolling(column(*self.cards.values(), self.talk_share, basis, None), "Scores")))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.show_scores(())

    def sizeHint(self) -> QSize:
        return QSize(120 + theme.scaled(230), theme.scaled(200))

    def show_scores(self, utterances: Sequence[Utterance], *, provisional: bool = False) -> None:
        for card in (*self.cards.values(), self.talk_share):
            card.figure.setEnabled(not provisional)
        summaries = summarise(utterances, timed=True)
        for name, card in self.cards.items():
            score = summaries["utterance"].scores[name]
            detail = [score.counts_text, _reference(score, summaries["volley"].scores[name])]
            card.levels.show_score(summaries[score.formula.levels_rule].scores[name])
            card.show_figure(score.value_text, score.range_text, "\n".join(filter(None, detail)))
        share = summaries["utterance"].therapist_talk_share
        self.talk_share.show_figure("–" if share is None else f"{share:.0%}", "of speaking time", "")
        self.talk_share.detail.hide()


def _reference(by_utterance: Score, by_volley: Score) -> str:
    if by_volley.levels is None or by_volley.value is None or by_volley.could_be_anything:
        return levels_words(by_utterance) or levels_words(by_volley)
    figure = ", ".join(filter(None, [by_volley.value_text, by_volley.range_text]))
    return f"once a volley: {figure}\n{levels_words(by_volley)}"
