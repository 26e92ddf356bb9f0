"""The first run: six short steps, any of which can wait."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QWidget

from mi_observer.app.first_run.microphone_check import MicrophoneCheck
from mi_observer.app.first_run.model_work import ModelWork
from mi_observer.app.first_run.models_panel import ModelsPanel
from mi_observer.app.fitting import PageStack
from mi_observer.app.library.enrolment import Enrolment
from mi_observer.app.library.gate import Gate
from mi_observer.app.manual.terms import explained
from mi_observer.app.widgets import button, card, centred, column, label, row
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.first_run import DONE, STEPS, note_step

PRIVACY, LIBRARY, MODELS, MICROPHONE, VOICE, DEMO = STEPS
_WELCOME = "It listens to a counselling session, and gives feedback on your Motivational Interviewing."
_PROMISES = {
    "Sessions stay on this computer": "Sound and words are analysed here, and kept encrypted. "
    "They leave only in a file that you make: a report, an export, a backup or a hand-over.",
    "The internet is used only to download models": "That happens when you ask for it. "
    "There is no account, and no reporting of how you use the app.",
    "Consent is yours to ask for": "The app reminds you before each recording.",
    "The feedback is an estimate": "It is for practice and supervision, and not for grading anyone.",
}
_DEMO = (
    "The demo plays a short, made-up session aloud, and codes it as it goes, just as it would yours. It is not saved."
)
_AGAIN = "These steps are always under Help, and under Settings."


class FirstRun(QWidget):
    finished = Signal(bool)  # whether to play the demo
    sample_wanted = Signal()

    def __init__(self, link: WorkspaceLink, work: ModelWork) -> None:
        super().__init__()
        self._link, self._work = link, work
        self.step = PRIVACY
        self.gate, self.models = Gate(link, framed=False), ModelsPanel(work, link)
        self.microphone = MicrophoneCheck(link)
        self.enrolment: Enrolment | None = None  # made once the library is open
        self._library_ready = _page(
            "Your library is ready",
            label("Its passphrase, recovery key and backups are under Settings.", wrap=True),
        )
        self._needs_library = button("Open your library first…", partial(self.go, LIBRARY), "link")
        self._voice = column(row(self._needs_library, None))
        self._readiness = label(kind="title", wrap=True)
        self.sample_button = button("See a sample report", self.sample_wanted.emit, "primary")
        sample = row(self.sample_button, label("It needs no set-up and no download.", "muted"), None)
        sample.setSpacing(12)
        self._pages = {
            PRIVACY: _page("Welcome to MI Observer", explained(_WELCOME, wrap=True), sample, *map(_promise, _PROMISES)),
            LIBRARY: self.gate,
            MODELS: _page("Get the models", self.models),
            MICROPHONE: _page("Check the microphone", self.microphone),
            VOICE: _page("Let it learn your voice", self._voice),
            DEMO: _page("See it work", label(_DEMO, wrap=True), self._readiness, label(_AGAIN, "muted")),
        }
        self.tabs = {step: button(step, partial(self.go, step), "tab") for step in STEPS}
        self.leave_button = button("Leave set-up", partial(self._finish, False), "link")
        self.back_button, self.later_button = button("Back", self._moving(-1)), button("Later", self._moving(1))
        self.begin_button = button("Set it up", self._moving(1))
        self.next_button = button("Continue", self._moving(1), "primary")
        self.demo_button = button("Play the demo", partial(self._finish, True), "primary")
        self._lay_out()
        link.unlocked.connect(self._unlocked)
        work.changed.connect(self._show_state)

    def _lay_out(self) -> None:
        self._stack = PageStack()
        for page in (*self._pages.values(), self._library_ready):
            self._stack.addWidget(page)
        for tab in self.tabs.values():
            tab.setCheckable(True)
        tabs = row(None, *self.tabs.values(), None)
        onward = self.begin_button, self.later_button, self.next_button, self.demo_button
        foot = row(self.leave_button, None, self.back_button, *onward)
        tabs.setSpacing(6)
        foot.setSpacing(8)
        inside = column(tabs, self._stack, foot, grow=self._stack)
        box = card(inside)
        inside.setContentsMargins(32, 12, 32, 20)
        inside.setSpacing(16)
        box.setMinimumHeight(480)
        self.setLayout(centred(box, 780))

    def go(self, step: str) -> None:
        note_step(step)
        if step == LIBRARY:
            self._link.workspace.unlock_unasked(create=True)
        if step == VOICE and not (self._link.workspace.locked or self.enrolment):
            self.enrolment = Enrolment(self._link)
            self.enrolment.changed.connect(self._show_state)
            self._voice.addWidget(self.enrolment)
            self._needs_library.hide()
        self.step = step
        ready = step == LIBRARY and not self._link.workspace.locked
        self._stack.setCurrentWidget(self._library_ready if ready else self._pages[step])
        self._show_state()
        if step == LIBRARY and not ready:
            self.gate.prepare()
        else:
            onward = (each for each in (self.next_button, self.later_button, self.demo_button) if not each.isHidden())
            next(onward, self.sample_button).setFocus()

    def _moving(self, places: int) -> Callable[[], None]:
        return lambda: self.go(STEPS[STEPS.index(self.step) + places])

    def _unlocked(self) -> None:
        if self._stack.currentWidget() is self.gate:
            self.go(MODELS)

    def _finish(self, demo: bool) -> None:
        note_step(DONE)
        self.finished.emit(demo)

    def _show_state(self) -> None:
        locked, work = self._link.workspace.locked, self._work
        undone = {
            LIBRARY: locked,
            MODELS: not self.models.download_button.isHidden(),
            VOICE: locked or not self._link.workspace.preferences.settings.voice,
        }.get(self.step, False)
        for step, tab in self.tabs.items():
            tab.setChecked(step == self.step)
        self.back_button.setVisible(self.step != PRIVACY)
        self.later_button.setVisible(undone)
        self.next_button.setVisible(not undone and self.step not in (PRIVACY, DEMO))
        self.begin_button.setVisible(self.step == PRIVACY)
        self.demo_button.setVisible(self.step == DEMO)
        self.demo_button.setEnabled(not self._link.workspace.stage.recording_now)
        waiting = "It will start when the models have arrived." if work.step else "It needs the models first."
        self._readiness.setText(waiting)
        self._readiness.setVisible(work.lacking)


def _promise(title: str) -> QLayout:
    both = column(label(title, "title"), label(_PROMISES[title], "muted", wrap=True))
    both.setSpacing(2)
    return both


def _page(title: str, *parts: QWidget | QLayout) -> QWidget:
    page, layout = QWidget(), column(label(title, "heading"), *parts, None)
    layout.setSpacing(14)
    page.setLayout(layout)
    return page
