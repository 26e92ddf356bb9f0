"""Questions to the models that someone is waiting on. Nothing of them is saved."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any

from mi_observer.observer_core.application.mailbox import Mailbox
from mi_observer.observer_core.audio.recording import Recording
from mi_observer.observer_core.coding.opinions import Explanation, Forecast
from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.drills.reading import Cue, ReplyReading
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.engine.jobs import Job, Listener, OneRequest, TextJob
from mi_observer.observer_core.engine.messages import ExplainLast, Failed, ForecastAfter, HearReply, ReadReply, Update


class Questions:
    """One at a time: a new question withdraws the last, whose answer is never given."""

    def __init__(
        self, engine: Engine, mailbox: Mailbox, failed: Callable[[str], object], target: Callable[[], str] = str
    ) -> None:
        """`target` gives the behaviour that the lines are judged against, at the time of each question."""
        self._engine, self._mailbox, self._failed, self._target = engine, mailbox, failed, target
        self._job: Job | None = None

    @property
    def waiting(self) -> bool:
        return self._job is not None

    def explain(self, lines: Sequence[Utterance], then: Callable[[Explanation], object]) -> None:
        """The code of the last line."""
        self._ask(partial(OneRequest, ExplainLast(tuple(lines), self._target())), attrgetter("explanation"), then)

    def forecast(self, lines: Sequence[Utterance], then: Callable[[Forecast], object]) -> None:
        self._ask(partial(OneRequest, ForecastAfter(tuple(lines), self._target())), attrgetter("forecast"), then)

    def code(self, lines: Sequence[Utterance], then: Callable[[Analysis], object]) -> None:
        self._ask(partial(TextJob, lines, None, target=self._target()), attrgetter("result"), then)

    def read(self, cue: Cue, reply: str, then: Callable[[ReplyReading], object]) -> None:
        self._ask(partial(OneRequest, ReadReply(cue, reply)), attrgetter("reading"), then)

    def hear(self, recording: Recording, then: Callable[[str], object]) -> None:
        """A few seconds of one person."""
        self._ask(partial(OneRequest, HearReply(recording.read(0, recording.length))), attrgetter("words"), then)

    def withdraw(self) -> None:
        if self._job:
            self._job.release()
            self._job = None

    def _ask(
        self, job_for: Callable[[Listener], Job], answer_in: Callable[[Update], Any], then: Callable[[Any], object]
    ) -> None:
        def take(update: Update | Failed) -> None:
            if job is not self._job:
                return
            if isinstance(update, Failed):
                self.withdraw()
                self._failed(update.message)
            elif (answer := answer_in(update)) is not None:
                self.withdraw()
                then(answer)

        self.withdraw()
        self._job = job = job_for(lambda update: self._mailbox.post(partial(take, update)))
        job.live = True  # so that it goes before the queue of files
        self._engine.submit(job)
