"""One round of a drill: a statement, a reply, feedback, and the next."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mi_observer.app import theme
from mi_observer.app.drills.feedback_card import FeedbackCard
from mi_observer.app.drills.reply_box import ReplyBox
from mi_observer.app.manual.terms import explained, meaning
from mi_observer.app.widgets import button, card, column, label, row
from mi_observer.app.wording import code_words
from mi_observer.observer_core.application.drill_round import Round
from mi_observer.observer_core.application.live_workspace import LiveWorkspace
from mi_observer.observer_core.drills.feedback import Feedback
from mi_observer.observer_core.drills.statements import TALK, Talk

_MODEL_WRITTEN = "A made-up client. A language model wrote the statement and the examples."


class RoundView(QWidget):
    ended, left, noted = Signal(), Signal(), Signal()

    def __init__(self, workspace: LiveWorkspace, round: Round) -> None:
        super().__init__()
        self.round, self._accepted = round, False
        self.title, self.count = label(kind="heading"), label(kind="muted")
        self.who, self.says = label(kind="muted", wrap=True), label(wrap=True)
        self.says.setStyleSheet(f"font-size: {theme.scaled(17)}px")
        self.given, self.task = label(wrap=True), explained(kind="title", wrap=True)
        self.hint, self.source = explained(kind="muted", wrap=True), label(kind="muted", wrap=True)
        self.reply, self.feedback = ReplyBox(workspace, lambda: round.task), FeedbackCard()
        self.choices = {
            talk: button(f"{key}  {name}", partial(self._choose, talk), shortcut=str(key))
            for key, (talk, name) in enumerate(TALK.items(), 1)
        }
        self.examples, self.example_button = label(wrap=True), button("Show an example", self._show_examples)
        self.skip_button, self.next_button = button("Skip", self._go_on), button("Next", self._go_on, "primary")
        self.next_button.setAutoDefault(True)  # so that Enter presses it
        self._lay_out()
        self.reply.answered.connect(self._note)
        self.reply.repeated.connect(lambda: self._go_on() if self._accepted else None)
        self._show_item()

    def _lay_out(self) -> None:
        for talk, each in self.choices.items():
            each.setToolTip(meaning(TALK[talk]))
        said = column(self.who, self.says)
        said.setSpacing(6)
        top = row(self.title, self.count, None, button("‹ All drills", self.left.emit, "link"))
        top.setSpacing(12)
        choices = row(*self.choices.values(), None)
        foot = row(self.example_button, None, self.skip_button, self.next_button)
        asking = self.given, self.task, self.hint, self.reply, choices
        page = column(top, card(said), *asking, self.feedback, self.examples, foot, None, self.source)
        page.setSpacing(10)
        self.setLayout(page)

    def take_focus(self) -> None:
        (self.reply if self.round.drill.skills else self.choices["change"]).setFocus()

    def _show_item(self) -> None:
        round, drill, statement = self.round, self.round.drill, self.round.statement
        self.title.setText(drill.title)
        again = round.place >= round.size
        self.count.setText("Once more, as you missed it" if again else f"{round.place + 1} of {round.size}")
        change = statement.target and f"The change in question: {statement.target}."
        self.who.setText(" ".join(filter(None, [f"{(statement.who or 'A client').rstrip('.')}.", change])))
        self.says.setText(f"“{statement.says}”")
        self.given.setText(f"{drill.given_as}: {drill.given(statement)}")
        self.given.setVisible(bool(drill.given_as))
        self.task.setText(drill.task)
        self.hint.setText(drill.hint)
        self.source.setText(f"Written by {statement.author}." if statement.author else _MODEL_WRITTEN)
        self.reply.clear()
        self.reply.setVisible(bool(drill.skills))
        for each in self.choices.values():
            each.setVisible(not drill.skills)
            each.setEnabled(True)
        for part in (self.feedback, self.examples, self.next_button):
            part.hide()
        self.example_button.setVisible(bool(round.examples))
        self.skip_button.show()
        self.take_focus()

    def _note(self, reply: str, feedback: Feedback) -> None:
        codes = ", then ".join(filter(None, map(code_words, feedback.lines))) if feedback.trusts_the_codes else ""
        self._tell(feedback, codes and f"In a session this would be coded: {codes}.")
        self.round.note(reply, feedback)
        self.noted.emit()
        self._accepted = feedback.verdict in ("good", "unchecked")
        if self._accepted:
            self._show_examples()
            self.reply.say("Press Enter for the next one.")
        else:
            self.reply.say("Change your reply and press Enter to try again, or press Next.")

    def _choose(self, talk: Talk) -> None:
        self._tell(self.round.choose(talk), f"You chose: {TALK[talk]}.")
        self.noted.emit()
        self.next_button.setFocus()
        for each in self.choices.values():
            each.setEnabled(False)

    def _tell(self, feedback: Feedback, codes: str = "") -> None:
        self.feedback.tell(feedback, codes)
        self.skip_button.hide()
        self.next_button.show()

    def _show_examples(self) -> None:
        examples = self.round.show_examples()
        heading = "Ways to say it:" if len(examples) > 1 else "One way to say it:"
        self.examples.setText("\n".join([heading, *(f"“{each}”" for each in examples)]))
        self.examples.setVisible(bool(examples))
        self.take_focus()
        self.example_button.hide()

    def _go_on(self) -> None:
        self.round.go_on()
        if self.round.finished:
            self.ended.emit()
        else:
            self._show_item()
