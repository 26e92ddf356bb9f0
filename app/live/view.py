"""The live view: controls above, the dialogue and scores below. It shows state and forwards intent."""

from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from mi_observer import assets
from mi_observer.app.desktop.sharing import STILL_SHARED
from mi_observer.app.form import ask
from mi_observer.app.live.call_picker import CallPicker
from mi_observer.app.live.forecast_line import ForecastLine
from mi_observer.app.live.microphone_picker import MicrophonePicker
from mi_observer.app.live.results import Results
from mi_observer.app.live.screen import Screen
from mi_observer.app.live.small_window import SmallWindow
from mi_observer.app.live.start_form import Start, StartForm
from mi_observer.app.live.status_line import StatusLine
from mi_observer.app.live.surroundings import Surroundings
from mi_observer.app.live.view_switch import ViewSwitch
from mi_observer.app.widgets import Flash, Notice, button, column, label, lay_out_page, row
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.life import CAPTURING, HEARING, LISTENING, ON_PAUSE, State
from mi_observer.observer_core.application.live import LiveSession
from mi_observer.observer_core.dialogue import Unheard
from mi_observer.observer_core.engine.messages import Failed, Loading, NoModels, Ready
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.library.records import View

_DISCARDING = (
    "Its sound and its words are deleted for good. To keep the session, press Cancel and then Stop. "
    "Until you choose, nothing changes."
)


class LiveView(QWidget):
    review_wanted = Signal(str)

    def __init__(self, link: WorkspaceLink) -> None:
        super().__init__()
        self.stage = link.workspace.stage
        self.start_form: StartForm | None = None
        self._link, self._workspace = link, link.workspace
        self._demo_waiting = False
        self._resting_microphone: str | None = None
        self.picker, self.notice, self.status = MicrophonePicker(), Notice(), StatusLine(link)
        self._first_view: View = "full"
        self._unshared = False
        forecast = ForecastLine(link.workspace, lambda: self.session.target if self.session else "")
        self.results = Results(lambda: self.change_view("full"), forecast)
        self.call, self.switch = CallPicker(self.picker.choice), ViewSwitch()
        self.dialogue, self.scores, self.goal = self.results.dialogue, self.results.scores, self.results.goal
        self.small = SmallWindow(self._pin, self._pause, self._stop)
        self.screen_use, self._surroundings = Screen(self, self.small), Surroundings(self._pin, self._pause)
        self.record_button = button("Record", self.record, "primary", "Ctrl+R")
        self.pause_button = button("Pause", self._pause, shortcut="Ctrl+P")
        self.resume_button = button("Resume", self._pause, "primary", "Ctrl+P")
        self.stop_button = button("Stop", self._stop, shortcut="Ctrl+.")
        self.skip_button = button("Skip to the end", self._skip)
        self.open_button = button("Play a recording…", self._choose_file, shortcut="Ctrl+O")
        self.demo_button = button("Play the demo", self.play_demo)
        self.swap_button = button("Swap roles", self._swap_roles, shortcut="Ctrl+T")
        self.pin_button = button("Pin", self._pin, shortcut="Ctrl+M")
        self.discard_button = button("Stop and discard", self.discard, "danger")
        self.review_button = button("Review", self._review)
        self.advice, self.flash = label(kind="muted", wrap=True), Flash()
        self.problem = label(kind="warning", wrap=True)  # apart from other messages, so that none can replace it
        self.recording_sign, self.state_text = label("● Recording", "recording"), label(kind="title")
        self._lay_out()
        self.picker.failed.connect(self.notice.say)
        self.picker.changed.connect(self.call.listen)
        self.dialogue.play_wanted.connect(self._replay)
        self.switch.wanted.connect(self.change_view)
        self.scores.scheme_wanted.connect(self._choose_scheme)
        link.engine_changed.connect(self._engine_changed)
        link.live_replaced.connect(self._show_session)
        link.live_heard.connect(self._show_results)
        link.live_moved.connect(self._follow_state)
        link.live_failed.connect(self.notice.say)
        self._ticker = QTimer(self, interval=80)  # for the clock, the meters and the warnings
        self._ticker.timeout.connect(self._show_state)
        self._ticker.start()
        self._show_state()
        QTimer.singleShot(0, self, self._listen)

    def _lay_out(self) -> None:
        moving = self.record_button, self.pause_button, self.resume_button, self.stop_button, self.skip_button
        others = self.review_button, self.open_button, self.demo_button, self.pin_button, self.swap_button
        state = self.recording_sign, self.state_text, self.flash
        controls = row(*moving, *others, self.switch, *state, None, self.discard_button)
        self.switch.setContentsMargins(12, 0, 12, 0)
        sound = row(self.picker, self.call, self.advice, grow=self.advice)
        sound.setSpacing(18)
        lay_out_page(
            self, column(controls, self.problem, self.notice, self.results, sound, self.status, grow=self.results)
        )

    @property
    def session(self) -> LiveSession | None:
        return self.stage.session

    @property
    def recording_now(self) -> bool:
        return self.stage.recording_now

    def record(self) -> None:
        """Asks for consent first. Nothing is kept until that form is accepted."""
        if self.picker.microphone or self.picker.open():
            self._link.when_unlocked(self._ask_consent)

    def change_view(self, view: View) -> None:
        self.screen_use.change_view(view)
        self.results.cover(view != "full")
        self.switch.show_view(view)
        self.small.show_scores(self.session.utterances if self.session else [], self.stage.scheme)
        self._follow_goal()
        self._show_state()

    def discard(self) -> None:
        def confirmed() -> None:
            if self.session is asked_about:
                self.stage.discard()
                self.notice.say("Stopped and discarded. Nothing of that session was kept.")

        asked_about = self.session
        ask(self, "Discard this session?", _DISCARDING, "Stop and discard", confirmed)

    def play(self, path: Path) -> None:
        try:
            self.stage.play(path)
        except ObserverError as error:
            self.notice.say(str(error))

    def play_demo(self) -> None:
        """Waits for the models, so that the codes arrive with the sound."""
        self._demo_waiting = not isinstance(self._workspace.engine_status, Ready)
        if not self._demo_waiting:
            self.play(assets.DEMO)

    def set_on_show(self, on_show: bool) -> None:
        """The microphone is held only to show its level or to record, so that it is off during a review."""
        if on_show:
            self._show_results()  # the scheme may have been chosen on another page
        else:
            self.stage.stop_replay()
        if on_show and self._resting_microphone and not self.picker.microphone:
            name, self._resting_microphone = self._resting_microphone, None
            self.picker.open(name)
        elif not on_show and self.picker.microphone and not self.recording_now:
            self._resting_microphone = self.picker.microphone.name
            self.picker.release()

    def shut_down(self) -> None:
        self._ticker.stop()
        self._surroundings.hold(False)
        self.small.hide()
        self.stage.close()
        self.picker.release()

    def _listen(self) -> None:
        if self._ticker.isActive() and not (self._demo_waiting or self.session):
            self.picker.open()

    def _ask_consent(self) -> None:
        self.start_form = StartForm(self, self._link, self.call.wanted.isChecked(), self._start)
        self.start_form.open()

    def _start(self, start: Start) -> None:
        if microphone := self.picker.microphone or self.picker.open():
            self.call.wanted.setChecked(start.on_call)
            self._first_view, self._unshared = start.view, self._workspace.preferences.settings.out_of_screen_sharing
            self.stage.record(microphone, start.details, own_voice=start.own_voice)

    def _pause(self) -> None:
        if self.session:
            self.session.toggle_pause()

    def _stop(self) -> None:
        if self.session:
            self.session.stop()

    def _swap_roles(self) -> None:
        if self.session:
            with self.notice.catching():
                self.session.swap_roles()

    def _choose_scheme(self, name: str) -> None:
        with self.notice.catching():
            self.stage.choose_scheme(name)
        self._show_results()

    def _pin(self) -> None:
        with self.notice.catching():
            if self.session and self.session.pin():
                self.flash.say("Pinned, to come back to in the review")
                self.small.flash.say("Pinned")

    def _review(self) -> None:
        if saved := self.session and self.session.saved:
            self.review_wanted.emit(saved.id)

    def _choose_file(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Open a recording (audio or video)")
        if name:
            self.play(Path(name))

    def _replay(self, stretch: Unheard) -> None:
        with self.notice.catching():
            self.stage.toggle_replay(stretch)
        self._show_state()

    def _skip(self) -> None:
        if self.session:
            self.session.skip_to_end()

    def _engine_changed(self) -> None:
        match self._workspace.engine_status:
            case Failed(message):
                self.notice.say(message)
            case Ready() if self._demo_waiting:
                self.play_demo()

    def _show_session(self) -> None:
        if self.session:
            self._demo_waiting = False
            self.notice.say(None)
        saved = bool(self.session and self.session.saved)
        self.screen_use.keep_out_of_sharing = saved and self._unshared
        self.results.show_goal(self._workspace.live_goal_words())
        self.small.goal.show_goal(self._workspace.live_goal())
        self._show_results()
        self.change_view(self._first_view if saved else "full")

    def _show_results(self) -> None:
        self.results.show_session(self.session, self.stage.chosen_scheme)
        if self.screen_use.view == "glance":
            self.small.show_scores(self.session.utterances if self.session else [], self.stage.scheme)
        self._follow_goal()
        if self.session and (result := self.session.result):
            self.results.show_goal(self._workspace.live_goal_words())
            if result.warnings:
                self.notice.say("\n".join(result.warnings))

    def _follow_goal(self) -> None:
        if self.session and self.screen_use.view == "goal":
            self.small.goal.follow(self.session.utterances, self.stage.scheme)

    def _follow_state(self) -> None:
        self._surroundings.hold(self.recording_now)
        self._show_state()

    def _show_state(self) -> None:
        session = self.session
        saved = session is not None and session.saved is not None
        state = session.state if session else None
        active = state in CAPTURING
        source = session.source if session and state in HEARING else self.picker.microphone
        shown = [
            (self.record_button, not active),
            (self.open_button, not active),
            (self.demo_button, not active),
            (self.pause_button, state in LISTENING),
            (self.resume_button, state in ON_PAUSE),
            (self.stop_button, active),
            (self.skip_button, active and not saved),
            (self.swap_button, session is not None and self.screen_use.view == "full"),
            (self.switch, active and saved),
            (self.pin_button, active and saved),
            (self.discard_button, active and saved),
            (self.review_button, saved and not active),
            (self.recording_sign, state in LISTENING and saved),
        ]
        for widget, visible in sorted(shown, key=lambda pair: pair[1]):  # hide first, or the window would widen
            widget.setVisible(visible)
        self.swap_button.setEnabled(bool(session and session.can_swap))
        self.picker.choices.setEnabled(not active)
        playing = self._demo_waiting or (active and not saved)
        self.picker.setVisible(not playing)  # a file is heard without it
        self.call.setVisible(not playing)
        self.results.show_marks(session)
        self.picker.meter.show_level(source.level if source else 0.0)
        self.dialogue.show_playing(self.stage.replaying, "" if self.stage.can_replay else "Pause to play")
        self.call.show_state(recording=active)
        self.status.show_lag(session)
        loading = isinstance(self._workspace.engine_status, Loading | NoModels)
        self.results.explain_emptiness(session, loading, self._demo_waiting)
        self.state_text.setText(_caption(session) if session else "")
        problem = (session and session.source.problem) or (source and source.problem) or self.stage.replay_problem
        self.problem.setText(problem or "")
        self.problem.setVisible(bool(problem))
        shared = self.recording_now and self.call.wanted.isChecked() and not self.screen_use.excluded
        cautions = f"{self._surroundings.caution} {STILL_SHARED * shared}".strip()
        self.advice.setText(cautions or self._surroundings.keys)
        self.screen_use.follow(session if self.recording_now else None, problem, self.results.notes.text(), cautions)


def _caption(session: LiveSession) -> str:
    words = dict.fromkeys(LISTENING, "") | dict.fromkeys(ON_PAUSE, "Paused") | {State.FINISHING: "Finishing"}
    word = words.get(session.state, "Finished")
    return f"{word} {clock(session.recording.length)}" + " · not saved" * (not session.saved)
