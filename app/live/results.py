"""A session's dialogue, scores and quiet notes, or a cover over all of them."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from mi_observer.app.fitting import PageStack
from mi_observer.app.live.dialogue_list import DialogueList
from mi_observer.app.live.forecast_line import ForecastLine
from mi_observer.app.live.score_panel import ScorePanel
from mi_observer.app.marks import PositionMark, break_marks, marks_by_row, pin_marks
from mi_observer.app.widgets import button, card, column, label, row
from mi_observer.app.wording import all_unheard_words
from mi_observer.observer_core.application.life import HEARING, State
from mi_observer.observer_core.application.live import LiveSession
from mi_observer.observer_core.schemes import MISC, scheme_for

_PROVISIONAL = "Provisional: who is who is still an early guess."
_INVITATION = (
    "Press Record to start a session, or add files under Sessions.\nNew here? Play the demo, a made-up session."
)


class Results(PageStack):
    def __init__(self, uncover: Callable[[], None], forecast: ForecastLine) -> None:
        super().__init__()
        self.dialogue, self.scores, self.forecast = DialogueList(), ScorePanel(), forecast
        self.goal, self.notes = label(kind="muted", wrap=True), label(kind="muted", wrap=True)
        self.marks = label(kind="muted", wrap=True)
        self._marked: list[PositionMark] = []
        self.uncover_button = button("Show the words and scores", uncover)
        words, shown = column(self.goal, self.dialogue, self.marks, self.notes, forecast, grow=self.dialogue), QWidget()
        shown.setLayout(row(words, self.scores, grow=words))
        why = label("The words and scores are kept off the screen.", "muted")
        self.addWidget(shown)
        self.addWidget(card(column(None, row(None, why, None), row(None, self.uncover_button, None), None)))
        self.show_goal("")
        self.show_session(None)

    def cover(self, covered: bool) -> None:
        self.setCurrentIndex(int(covered))

    def show_goal(self, text: str) -> None:
        self.goal.setText(text)
        self.goal.setVisible(bool(text))

    def explain_emptiness(self, session: LiveSession | None, loading: bool, demo_waiting: bool) -> None:
        if demo_waiting:
            text = "The demo, a made-up session, starts as soon as the models are ready."
        elif session is None or session.state not in HEARING:
            text = _INVITATION
        elif loading:
            text = "The models are not ready yet. Nothing is missed: the words will appear when they are."
        else:
            text = "Finishing…" if session.state is State.FINISHING else "Listening…"
        self.dialogue.say_when_empty(text)

    def show_marks(self, session: LiveSession | None) -> None:
        """Cheap while nothing is new."""
        if _marks_of(session) != self._marked:
            self._place_marks(session)
            self.dialogue.show_utterances(self.dialogue.lines.utterances, self.dialogue.lines.not_understood)

    def _place_marks(self, session: LiveSession | None) -> None:
        self._marked, lines = _marks_of(session), session.utterances if session else []
        self.dialogue.notes = {at: " · ".join(words) for at, words in marks_by_row(self._marked, lines).items()}
        self.marks.setText("" if lines else self.dialogue.notes.get(0, ""))
        self.marks.setVisible(bool(self.marks.text()))

    def show_session(self, session: LiveSession | None, scheme: str = MISC.name) -> None:
        utterances = session.utterances if session else []
        provisional = bool(session and session.provisional and utterances)
        notices = session.notices if session and not session.result else ()  # a result has its own warnings
        unheard = session.not_understood if session else ()
        self.notes.setText("\n".join(filter(None, [_PROVISIONAL * provisional, *notices, all_unheard_words(unheard)])))
        self.notes.setVisible(bool(self.notes.text()))
        self.dialogue.provisional = provisional
        self.dialogue.show_scheme(scheme_for(scheme, utterances))
        self._place_marks(session)
        self.dialogue.show_utterances(utterances, unheard)
        self.forecast.follow(utterances, len(utterances) - 1)
        target, ended = (session.target, session.result is not None) if session else ("", False)
        self.scores.show_scores(utterances, scheme, target, provisional=provisional, ended=ended)


def _marks_of(session: LiveSession | None) -> list[PositionMark]:
    return pin_marks(session.pins) + break_marks(session.recording.gaps) if session else []
