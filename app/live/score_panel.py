"""The running scores beside the dialogue."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QWidget

from mi_observer.app import theme
from mi_observer.app.library.details_form import SCHEME_CHOICES
from mi_observer.app.live.level_bar import LevelBar
from mi_observer.app.manual.terms import explained
from mi_observer.app.widgets import choice, column, label, row, scrolling
from mi_observer.app.wording import levels_words
from mi_observer.observer_core.application.scoreboard import Scores
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes import MISC, lacking_words, scheme_for
from mi_observer.observer_core.scores.summary import Score

_ONLY_IN_A_REVIEW = "percent_adherent"
_COUNTING = {"utterance": "counting every utterance", "volley": "counting each code once a volley"}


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
    scheme_wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.scheme = choice("Score in", SCHEME_CHOICES)
        self.scheme.activated.connect(lambda: self.scheme_wanted.emit(self.scheme.currentData()))
        self.cards: dict[str, ScoreCard] = {}
        self.talk_share = ScoreCard("Therapist's talk share")
        self.basis, self.lacking = explained(kind="muted", wrap=True), label(kind="warning", wrap=True)
        self._cards = column()
        scores = scrolling(column(self.lacking, self._cards, self.talk_share, self.basis, None), "Scores")
        self.setLayout(column(row(explained("Score in"), self.scheme, grow=self.scheme), scores, grow=scores))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.show_scores(())

    def sizeHint(self) -> QSize:
        return QSize(120 + theme.scaled(230), theme.scaled(200))

    def show_scores(
        self,
        utterances: Sequence[Utterance],
        chosen: str = MISC.name,
        target: str = "",
        *,
        provisional: bool = False,
        ended: bool = False,
    ) -> None:
        scores = Scores(utterances, scheme := scheme_for(chosen, utterances), timed=True)
        rule = scheme.rules[0]
        self._make_cards({name: each.label for name, each in scores.formulas.items() if name != _ONLY_IN_A_REVIEW})
        for card in (*self.cards.values(), self.talk_share):
            card.figure.setEnabled(not provisional)
        for name, card in self.cards.items():
            score, by_its_manual = scores.score(name, rule if name in scheme.formulas else None), scores.score(name)
            card.levels.show_score(by_its_manual)
            if set(score.formula.top) <= set(scheme.non_adherent) and not ended:
                card.show_figure("–", "", "Shown when the session has ended")
            else:
                detail = [score.counts_text, _reference(score, by_its_manual)]
                card.show_figure(score.value_text, score.range_text, "\n".join(filter(None, detail)))
        share = scores.talk_share
        self.talk_share.show_figure("–" if share is None else f"{share:.0%}", "of speaking time", "")
        self.talk_share.detail.hide()
        self.scheme.setCurrentIndex(max(self.scheme.findData(chosen), 0))
        self.lacking.setText(lacking_words(chosen))
        self.lacking.setVisible(scheme.name != chosen)
        self.basis.setText(f"A model's estimates, {_COUNTING[rule]}." + f" Target behaviour: {target}." * bool(target))

    def _make_cards(self, titles: dict[str, str]) -> None:
        if list(titles) != list(self.cards):
            for card in self.cards.values():
                card.hide()
                card.deleteLater()
            self.cards = {name: ScoreCard(title) for name, title in titles.items()}
            for card in self.cards.values():
                self._cards.addWidget(card)


def _reference(shown: Score, by_its_manual: Score) -> str:
    if shown.rule == by_its_manual.rule or not by_its_manual.levels:
        return levels_words(shown)
    if by_its_manual.value is None or by_its_manual.could_be_anything:
        return levels_words(by_its_manual)
    figure = ", ".join(filter(None, [by_its_manual.value_text, by_its_manual.range_text]))
    return f"once a volley: {figure}\n{levels_words(by_its_manual)}"
