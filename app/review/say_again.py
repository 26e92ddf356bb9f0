"""Try it again: hear what led up to a therapist's turn, answer afresh, and see both coded. Nothing is saved."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from mi_observer.app import theme
from mi_observer.app.drills.feedback_card import FeedbackCard
from mi_observer.app.drills.reply_box import ReplyBox
from mi_observer.app.form import Form
from mi_observer.app.review.coded_turn import CodedTurn
from mi_observer.app.review.passage import PassageView
from mi_observer.app.widgets import button, label, row
from mi_observer.observer_core.application.live_workspace import LiveWorkspace
from mi_observer.observer_core.application.retake import Retake
from mi_observer.observer_core.drills.feedback import Feedback

_BY_ITS_WORDING = "That is the code for how it is worded. The feedback above looks further."
_ONLY_PRACTICE = "This is practice: nothing is saved, and the session's scores do not change."


class SayAgain(Form):
    def __init__(self, parent: QWidget, workspace: LiveWorkspace, retake: Retake) -> None:
        super().__init__(parent, "Try it again", "Close", lambda: None)
        self._retake, self.player = retake, retake.player
        self.passage, self.replay_button = PassageView("What led up to it"), button("Hear it again", self._replay)
        self.reply, self.feedback = ReplyBox(workspace, lambda: retake.task), FeedbackCard()
        self.first, self.second = CodedTurn("The first time"), CodedTurn("This time")
        self._lay_out()
        self._ticker = QTimer(self, interval=250)
        self._ticker.timeout.connect(self._follow)
        self._ticker.start()
        self.reply.listening.connect(lambda: self.player.pause())
        self.reply.answered.connect(self._show)
        if retake.has_sound:
            self._replay()

    def open(self) -> None:
        super().open()
        self.reply.setFocus()

    def done(self, result: int) -> None:
        self._ticker.stop()
        self.reply.stop()
        self.player.pause()
        super().done(result)

    def _lay_out(self) -> None:
        retake = self._retake
        self.passage.setPlaceholderText("This turn opens the session.")
        self.passage.setMinimumHeight(100)
        self.passage.setMaximumHeight(theme.scaled(140))
        self.passage.show_lines(retake.history)
        self.first.show_lines(retake.said, retake.scheme, retake.reasons_for(retake.said))
        self.second.say("Your new reply, with its code and the reason.")
        both = row(self.first, self.second)
        both.setSpacing(8)
        hint = label(retake.task.drill.hint, "muted", wrap=True)
        asking = row(label(retake.task.drill.task, "title"), None, self.replay_button)
        asking.setSpacing(8)
        for part in (self.passage, asking, hint, self.reply, self.feedback, both):
            self.fields.addRow(part)
        self.explain(_ONLY_PRACTICE, "muted")
        self.replay_button.setVisible(retake.has_sound)
        self.confirm.hide()
        self.cancel.setText("Close")
        self.setMinimumWidth(860)

    def _replay(self) -> None:
        self.reply.stop()
        self.player.play(0)

    def _follow(self) -> None:
        if self.player.problem:
            self.reply.say(self.player.problem)
            self.player.problem = None

    def _show(self, _reply: str, feedback: Feedback) -> None:
        self.feedback.tell(feedback)
        trusted = feedback.trusts_the_codes
        reasons = self._retake.reasons_for(feedback.lines) if trusted else [_BY_ITS_WORDING] * len(feedback.lines)
        self.second.show_lines(feedback.lines, self._retake.scheme, reasons)
