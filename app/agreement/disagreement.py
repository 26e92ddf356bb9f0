"""One disagreement: its words and sound, what each coder said, and the codes to settle it with."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from mi_observer.app.widgets import Notice, button, card, column, label, row, scrolling
from mi_observer.app.wording import ROLE_NAMES
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.agreement.comparison import Judged
from mi_observer.observer_core.agreement.work import code_names
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.schemes.scheme import NO_CODE, Scheme

KEYS = "1234567890-"
_BEFORE = 2  # lines


class Disagreement(QWidget):
    chosen = Signal(str)

    def __init__(self, link: WorkspaceLink, notice: Notice) -> None:
        super().__init__()
        self._link, self._notice, self._until = link, notice, 0
        self.judged: Judged | None = None
        self.review: Review | None = None  # for its player
        self._choices: list[str] = []
        self.before, self.words, self.after = (
            label("", "muted", wrap=True),
            label("", "title", wrap=True),
            label("", "muted", wrap=True),
        )
        self.votes, self.prompt = label(wrap=True), label(kind="muted")
        self.play, self.open_review = (
            button("Hear it (H)", self.toggle, "primary"),
            button("Open in the review", self._open, "link"),
        )
        self.code_buttons: list[QPushButton] = [button(key, partial(self.choose, key), "key") for key in KEYS]
        keys = QGridLayout()
        keys.setSpacing(4)
        for place, each in enumerate(self.code_buttons):
            each.setStyleSheet("text-align: left")
            keys.addWidget(each, place // 3, place % 3)
        said = scrolling(column(card(column(self.before, self.words, self.after)), self.votes, None), "What was said")
        self.setLayout(column(said, row(self.play, self.open_review, None), self.prompt, keys, grow=said))
        self._ticker = QTimer(self, interval=60)
        self._ticker.timeout.connect(self._watch)

    def show_judged(self, judged: Judged | None, scheme: Scheme) -> None:
        self.stop()
        self.judged = judged
        self.setEnabled(judged is not None)
        for each in (self.before, self.words, self.after, self.votes, self.prompt):
            each.clear()
        options = _options(judged, scheme) if judged else {}
        self._choices = list(options)
        for shown, key, name in zip(self.code_buttons, KEYS, [*options.values(), *[""] * len(KEYS)], strict=False):
            shown.setText(f"{key}  {name}")
            shown.setVisible(bool(name))
        if judged:
            self._show_words(judged, scheme)
            self._open_sound(judged.session.id)

    def choose(self, key: str) -> None:
        if (place := KEYS.index(key)) < len(self._choices):
            self.chosen.emit(self._choices[place])

    def toggle(self) -> None:
        """From the line before, since a line is coded by what it answers."""
        if self._ticker.isActive():
            self.stop()
        elif self.judged and self.review and self.play.isEnabled():
            reviewed, place = self.judged.session.reviewed, self.judged.row
            start, self._until = reviewed.sample or (0, self.review.session.sound.length)
            if place is not None:
                start, self._until = reviewed.lines[max(place - 1, 0)].said.start, reviewed.lines[place].said.end
            self.review.player.play(start)
            self.play.setText("Stop (H)")
            self._ticker.start()

    def stop(self) -> None:
        self._ticker.stop()
        if self.review:
            self.review.player.pause()
            self._show_sound(self.review)

    def shut_down(self) -> None:
        self.stop()
        review, self.review = self.review, None
        if review:
            review.close()

    def _open_sound(self, session_id: str) -> None:
        if not (self.review and self.review.session.id == session_id):
            self.shut_down()
            self.play.setEnabled(False)
        with self._notice.catching():
            self.review = self.review or Review(self._link.workspace, session_id, self._notice.say)
            self._show_sound(self.review)

    def _show_sound(self, review: Review) -> None:
        silent = "Audio expired" if review.facts.audio_expired else "No audio"
        self.play.setEnabled(review.session.sound.length > 0)
        self.play.setText("Hear it (H)" if review.session.sound.length else silent)

    def _show_words(self, judged: Judged, scheme: Scheme) -> None:
        def spoken(first: int, after: int) -> str:
            lines = (line.said for line in judged.session.reviewed.lines[max(first, 0) : after])
            return "\n".join(
                f"{ROLE_NAMES[u.role]}: {'(words expired)' if judged.session.wordless else u.text}" for u in lines
            )

        if (place := judged.row) is None:
            self.words.setText(f"{scheme.ratings[judged.rating]}, a global rating")
        else:
            self.before.setText(spoken(place - _BEFORE, place))
            self.words.setText(spoken(place, place + 1))
            self.after.setText(spoken(place + 1, place + 2))
        for each in (self.before, self.after):
            each.setVisible(bool(each.text()))
        names = code_names(scheme, judged.line.role) if judged.line else {}
        self.votes.setText(
            "\n".join(f"{names.get(code, code)}: {', '.join(who)}" for code, who in judged.votes.items())
        )
        settled = judged.settled and f"The consensus is {names.get(judged.settled, judged.settled)}. To change it:"
        self.prompt.setText(settled or "Settle it. Everyone's own code is kept.")

    def _watch(self) -> None:
        if self.review and (not (player := self.review.player).playing or player.position >= self._until):
            self.stop()
            if player.problem:
                self._notice.say(player.problem)

    def _open(self) -> None:
        if self.judged:
            self._link.open_review(self.judged.session.id, row=self.judged.row or 0)


def _options(judged: Judged, scheme: Scheme) -> dict[str, str]:
    """What each button records, and what it says. Their order is that of the keys everywhere else."""
    if not judged.line:
        return dict.fromkeys("12345", "out of 5")
    offered = scheme.offered(judged.line.role)
    names = {key: each.button for key, each in scheme.behaviours.items() if each in offered}
    return names | ({NO_CODE: "No code"} if scheme is MITI else {})
