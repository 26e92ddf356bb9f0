"""Feedback on a typed or spoken reply, with whichever models this computer has."""

from collections.abc import Callable
from dataclasses import replace

from mi_observer.observer_core.application.live_workspace import LiveWorkspace
from mi_observer.observer_core.audio.recording import Recording
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.drills.feedback import Feedback, feedback_on
from mi_observer.observer_core.drills.judge import Exercise, ReplyJudgement, judge, judge_words
from mi_observer.observer_core.drills.kinds import MOMENT
from mi_observer.observer_core.drills.reading import ReplyReading
from mi_observer.observer_core.engine.messages import Failed, Loading, NoModels

_ENGINE_STOPPED = "The engine is not running. Start it again under Live."


class Replies:
    LONGEST_SPOKEN = 25 * SAMPLE_RATE

    def __init__(self, workspace: LiveWorkspace, failed: Callable[[str], object]) -> None:
        self._workspace, self._questions = workspace, workspace.questions(failed)
        self._failed = failed
        self._without_models: Callable[[], object] = lambda: None

    @property
    def waiting(self) -> bool:
        return self._questions.waiting

    @property
    def loading(self) -> bool:
        return isinstance(self._workspace.engine_status, Loading)

    @property
    def has_coder(self) -> bool:
        """Or may have, once it has loaded."""
        status = self._workspace.engine_status
        return status.has_coder if isinstance(status, NoModels) else not isinstance(status, Failed)

    @property
    def why_not_spoken(self) -> str:
        if self._workspace.stage.recording_now:
            return "A session is being recorded, so the microphone is taken. Type your reply."
        if isinstance(self._workspace.engine_status, NoModels):
            return "Speaking needs the speech models, which are not on this computer yet. Type your reply."
        return _ENGINE_STOPPED * isinstance(self._workspace.engine_status, Failed)

    def check(self, task: Exercise, reply: str, then: Callable[[Feedback], object]) -> None:
        def weigh(reading: ReplyReading) -> None:
            lines = tuple(each.line for each in reading.sentences)
            then(feedback_on(task, replace(early, lines=lines) if early else judge(task, reading)))

        def leave_unchecked() -> None:
            if not self.has_coder:
                self.withdraw()
                feedback = feedback_on(task, early or ReplyJudgement("unchecked"))
                stopped = isinstance(self._workspace.engine_status, Failed)
                then(replace(feedback, detail=_ENGINE_STOPPED) if stopped else feedback)

        self.withdraw()
        early = judge_words(task, reply)
        if early and not (early.finding == "parroted" and task.drill is MOMENT and self.has_coder):  # it shows a code
            then(feedback_on(task, early))
            return
        if self.has_coder:
            self._questions.read(task.cue, reply, weigh)
        self._without_models = leave_unchecked
        leave_unchecked()

    def hear(self, recording: Recording, then: Callable[[str], object]) -> None:
        def give_up() -> None:
            if not self._workspace.stage.recording_now and (why := self.why_not_spoken):
                self.withdraw()
                self._failed(why)

        self._questions.hear(recording, then)
        self._without_models = give_up

    def follow_engine(self) -> None:
        """Call it now and then: an engine that was loading may turn out to lack its models."""
        if self.waiting:
            self._without_models()

    def withdraw(self) -> None:
        self._questions.withdraw()
