"""The session on the live view, from its start until its analysis is saved, on screen or off it."""

from PySide6.QtCore import QObject, Signal

from mi_observer.app.library.keeper import Keeper
from mi_observer.app.library.work_queue import Task
from mi_observer.app.live.session import LiveSession
from mi_observer.observer_core.audio.microphone import Microphone
from mi_observer.observer_core.audio.playback import Playback
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.records import SessionDetails
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.library.trends import standing_goal
from mi_observer.observer_core.review.goals import goal_outcome, goal_words
from mi_observer.observer_core.review.measures import figures

_PASS_DONE = "The better pass is done. Review has its words and scores."


class Stage(QObject):
    replaced = Signal()  # another session is on show, or none
    heard = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject, keeper: Keeper) -> None:
        super().__init__(parent)
        self.session: LiveSession | None = None
        self._keeper = keeper
        self._better_pass: Task | None = None  # of the session on show
        self._left: list[LiveSession] = []  # off the screen, and still being analysed
        keeper.words_removed.connect(self._forget)

    @property
    def saved(self) -> Session | None:
        return self.session.saved if self.session else None

    def record(self, microphone: Microphone, details: SessionDetails, *, own_voice: bool) -> None:
        library = self._keeper.library
        saved = library.start_recording(details, own_voice=own_voice)
        self._keeper.held.add(saved.id)
        self.begin(microphone, Editor(saved, library.me))
        self._keeper.sessions_changed.emit()

    def begin(self, source: Microphone | Playback, editor: Editor | None = None) -> None:
        self._take_off()
        enrolled = self._keeper.queue.voice_for(editor.session) if editor else None
        self.session = LiveSession(source, self._keeper.engine, editor, enrolled)
        self.session.changed.connect(self._changed)
        self.session.analysed.connect(self._improve)
        self.session.failed.connect(self.failed)
        self.replaced.emit()

    def discard(self) -> None:
        if (session := self.session) and session.saved:
            session.job.release()
            session.stop()
            self._keeper.delete(session.saved.id)

    def clear(self) -> None:
        """Take the session off the screen. If it is saved, its analysis carries on."""
        self._take_off()
        self.replaced.emit()

    def let_go(self) -> None:
        """Hand finished sessions back to the library."""
        if self.session and self.session.saved and self.session.state == "finished":
            self._keeper.held.discard(self.session.saved.id)
            if self.session.gave_up:
                self.session.gave_up = False
                self._keeper.queue.complete(self.session.saved)
        for session in [each for each in self._left if not each.saved or each.state == "finished"]:
            self._left.remove(session)
            session.job.release()
            if session.saved:
                self._keeper.held.discard(session.saved.id)
                self._keeper.sessions_changed.emit()

    def pass_text(self) -> str:
        """How the better pass stands, once the session has its live results."""
        if not (task := self._better_pass):
            return ""
        if task.done:
            return _PASS_DONE if task.state == "Done" else "The better pass did not finish. The live results are kept."
        return f"Better pass {f'at {task.fraction:.0%}' if task.fraction else 'pending'}. You can review meanwhile."

    def goal_text(self) -> str:
        """The clinician's goal and, once the session is analysed, how it went."""
        if not (self.session and (saved := self.session.saved)) or self._keeper.locked:
            return ""
        if not (goal := standing_goal(self._keeper.cards(), saved.facts.details.clinician, saved.facts)):
            return ""
        outcome = goal_outcome(goal, figures(saved.reviewed)) if self.session.result else ""
        return f"Your goal: {goal_words(goal)}  {outcome}"

    def _take_off(self) -> None:
        session, self.session, self._better_pass = self.session, None, None
        if session:
            session.changed.disconnect(self._changed)
            session.job.live = False
            self._left.append(session)

    def _changed(self) -> None:
        if self.session and self.session.result and self.session.saved:
            self._keeper.sessions_changed.emit()
        self.heard.emit()

    def _improve(self, saved: Session) -> None:
        if saved.facts.awaits_better_pass and saved.database.path.exists():  # it may have been deleted since
            task = self._keeper.queue.complete(saved)
            self._better_pass = task if saved is self.saved else self._better_pass

    def _forget(self, session_id: str) -> None:
        if self.saved and self.saved.id == session_id:
            self.clear()
