"""The glance, goal and hidden views: a small window that stays on top, and never shows anyone's words."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from mi_observer.app.live.goal_card import GoalCard
from mi_observer.app.live.view_switch import ViewSwitch
from mi_observer.app.marks import PIN
from mi_observer.app.widgets import Flash, button, card, column, label, row
from mi_observer.observer_core.application.life import ON_PAUSE
from mi_observer.observer_core.application.live import LiveSession
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Utterance
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.library.records import View
from mi_observer.observer_core.schemes.scheme import Scheme
from mi_observer.observer_core.scores.summary import summarise

_MARGIN = 24  # from the screen's corner
_CAUTIONS_UNTIL = 15 * SAMPLE_RATE  # after that they are among the controls


def recording_words(session: LiveSession) -> str:
    pins = f"  {PIN} {len(session.pins)}" * bool(session.pins)
    return f"{'Paused' if session.state in ON_PAUSE else '● Recording'} {clock(session.recording.length)}{pins}"


class SmallWindow(QWidget):
    dismissed = Signal()

    def __init__(self, pin: Callable[[], None], pause: Callable[[], None], stop: Callable[[], None]) -> None:
        """It has no parent, or it would be minimised with the main window."""
        flag = Qt.WindowType
        super().__init__(None, flag.Window | flag.WindowStaysOnTopHint)
        self.setWindowTitle("Recording")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.sign, self.flash = label(kind="recording"), Flash()
        self.problem, self.notes = label(kind="warning", wrap=True), label(kind="muted", wrap=True)
        self.pin_button, self.pause_button = button("Pin", pin, "key"), button("Pause", pause, "key")
        self.stop_button, self.switch = button("Stop", stop, "key"), ViewSwitch()
        self.more = button("⋯", lambda: None, "key")
        self.more.setCheckable(True)
        self.more.setAccessibleName("Controls")
        self.more.setToolTip("Pin, pause, stop, or change the view")
        self._controls = QWidget()
        self._controls.setLayout(
            column(row(self.pin_button, self.pause_button, self.stop_button), self.switch),
        )
        self._scores = card(self._score_grid())
        self.goal = GoalCard()
        head = row(self.sign, None, self.flash, self.more)
        self._whole = column(head, self.problem, self._scores, self.goal, self.notes, self._controls)
        self._whole.setContentsMargins(10, 6, 8, 6)
        self._whole.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._whole)
        self._width = self.fontMetrics().horizontalAdvance(f"● Recording 0:00:00  {PIN} 00  Pinned") + 70
        corner = self.screen().availableGeometry().topRight()
        self.move(corner.x() - self._width - _MARGIN, corner.y() + _MARGIN)

    def _score_grid(self) -> QGridLayout:
        self.ratio, self.share, self.range = label(kind="figure"), label(kind="figure"), label(kind="muted", wrap=True)
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        for place, (figure, name) in enumerate(
            [(self.ratio, "Reflections\nto questions"), (self.share, "Therapist's\ntalk share")]
        ):
            grid.addWidget(figure, 0, place)
            grid.addWidget(label(name), 1, place)
        grid.addWidget(self.range, 2, 0, 1, 2)
        return grid

    def show_scores(self, utterances: Sequence[Utterance], scheme: Scheme) -> None:
        summary = summarise(utterances, timed=True, scheme=scheme)[scheme.rules[0]]
        ratio, share = summary.scores["reflection_to_question"], summary.therapist_talk_share
        self.ratio.setText(ratio.value_text)
        self.share.setText("–" if share is None else f"{share:.0%}")
        self.range.setText(ratio.range_text or ratio.counts_text)

    def show_state(self, session: LiveSession, view: View, problem: str | None, notes: str, cautions: str) -> None:
        paused, glance = session.state in ON_PAUSE, view == "glance"
        self.sign.setText(recording_words(session))
        self.pause_button.setText("Resume" if paused else "Pause")
        self.switch.show_view(view)
        self.problem.setText(problem or "")
        self.problem.setVisible(bool(problem))
        cautioning = self.more.isChecked() or session.recording.length < _CAUTIONS_UNTIL
        self.notes.setText(f"{notes * glance}\n{cautions * cautioning}".strip())
        self.notes.setVisible(bool(self.notes.text()))
        self._scores.setVisible(glance)
        self.goal.setVisible(view == "goal")
        for figure in (self.ratio, self.share):
            figure.setEnabled(not session.provisional)
        self._controls.setVisible(self.more.isChecked())
        self.setFixedSize(self._width, max(self.heightForWidth(self._width), self._whole.minimumSize().height()))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.dismissed.emit()
