"""The one writer of a session's state and analyses. Every method runs on the owning thread.

Other threads only work things out. What they bring takes effect here, as a move along the table in `life.py`.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from msgspec import structs

from mi_observer.observer_core.application.access import Access
from mi_observer.observer_core.application.analysing import (
    coded_for,
    is_for_another_target,
    lines_to_recode,
    next_analysis,
    notes_on_coding,
    recoded,
)
from mi_observer.observer_core.application.life import (
    CAPTURING,
    UNDER_WAY,
    WORK_DUE,
    State,
    Trigger,
    after,
    at_rest,
    listed_state,
    state_words,
)
from mi_observer.observer_core.application.model_runners import ModelRunner
from mi_observer.observer_core.application.tasks import Cancelled, QueueLane, Task, TaskQueue
from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.analyses import Origin
from mi_observer.observer_core.library.locks import Claim
from mi_observer.observer_core.library.records import Card, Copy, Facts, SessionDetails
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.progress import Progress
from mi_observer.observer_core.schemes import scheme_for, scheme_named

if TYPE_CHECKING:
    from mi_observer.observer_core.library.adding import Added, Addition

_ORIGINS: dict[State, Origin] = {
    State.ANALYSING: "import",
    State.IMPROVING: "better pass",
    State.REANALYSING: "again",
    State.RECODING: "recoding",
}
_NOTHING_DUE = {"awaits_better_pass": False, "awaits_recoding": False}


@dataclass(eq=False)
class Life:
    """Where one session stands. A file that is only played has a life too, and no session."""

    session: Session | None
    reached: State
    task: Task | None = None  # its latest analysis in the queue
    claim: Claim | None = None  # against other processes, for as long as it is under way
    moved: Callable[[], object] = lambda: None

    @property
    def state(self) -> State:
        settled = self.reached not in UNDER_WAY | {State.DELETED}
        return at_rest(self.session.facts) if self.session and settled else self.reached


class Sessions:
    def __init__(
        self,
        access: Access,
        queue: TaskQueue,
        runner_for: Callable[[Progress], ModelRunner],
        changed: Callable[[], object],
    ) -> None:
        self._access, self._queue, self._runner_for, self._changed = access, queue, runner_for, changed
        self._lives: WeakValueDictionary[str, Life] = WeakValueDictionary()  # kept alive by their work

    def state_of(self, card: Card) -> State:
        life = self._lives.get(card.facts.id)
        return life.state if life and life.state in UNDER_WAY else listed_state(card, self._access.library.is_claimed)

    def state_words(self, card: Card) -> str:
        return state_words(self.state_of(card), card)

    def open(self, session_id: str) -> Session:
        return self._access.library.open(session_id)

    def warnings(self, session: Session) -> list[str]:
        """For a terminal, which does not show the speech that was not understood."""
        from mi_observer.observer_core.formats.not_understood import how_much_not_understood
        from mi_observer.observer_core.library.exporting import warnings_of

        unheard = how_much_not_understood(replace(session.analysis, not_understood=session.reviewed.not_understood))
        return [*warnings_of(session), *filter(None, [unheard]), *notes_on_coding(session)]

    def move(self, life: Life, trigger: Trigger, store: Callable[[Session], object] | None = None) -> None:
        """The state changes only if the table allows it and `store` succeeds."""
        try:
            if life.session and not life.claim and trigger is not Trigger.DELETE:
                life.claim = self._access.library.claim(life.session.id)
                life.session.refresh()  # another process may have moved it until now
            reached = after(life.state, trigger)
            if store and life.session:
                store(life.session)
            life.reached = reached
        finally:
            if life.claim and life.reached not in UNDER_WAY:
                life.claim.release()
                life.claim = None
        life.moved()
        self._changed()

    def start_recording(self, details: SessionDetails, *, own_voice: bool) -> Life:
        library = self._access.library
        session = library.start_recording(details, own_voice=own_voice)
        life = self._lives[session.id] = Life(session, State.RECORDING, claim=library.claim(session.id))
        self._changed()
        return life

    def keep_swap(self, life: Life, lines: Sequence[Utterance]) -> None:
        """The next hearing must know who was who, even if the app closes now."""
        if session := life.session:
            with session.changing():
                session.change(swapped_live=True)
                if not session.facts.analysed:
                    session.save_analysis(Analysis(tuple(lines), session.sound.length, {}), analysed=False)

    def keep_live_results(self, life: Life, analysis: Analysis) -> None:
        def store(session: Session) -> None:
            scheme = scheme_for(session.facts.details.scheme, analysis.utterances)
            session.save_analysis(replace(analysis, scheme=scheme.name), origin="live")

        self.move(life, Trigger.HEARD_LIVE, store)
        self._drop_task(life)  # a pass that began before a swap would undo it
        self.resume(life)

    def keep_recodes(self, session: Session, asked: Sequence[Utterance], answer: Analysis) -> None:
        session.save_recodes(recoded(asked, answer))

    def resume(self, life: Life) -> None:
        """Queue whatever analysis it still lacks."""
        if life.session and life.state in WORK_DUE:
            self._analyse(life)

    def resume_all(self, cards: Sequence[Card]) -> None:
        for card in cards:
            if self.state_of(card) in WORK_DUE:
                try:
                    self.resume(self._life_of(self.open(card.facts.id)))
                except ObserverError:  # opening it from the list says why
                    continue

    def analyse_again(self, session: Session, scheme: str | None = None, target: str | None = None) -> Task:
        if session.facts.loan:
            raise ObserverError("Only the person who sent this session can analyse it again.")
        self._aim(session, scheme, target)
        return self._analyse(self._life_of(session))

    def choose_analysis(self, session: Session, analysis_id: str) -> None:
        def store(session: Session) -> None:
            with session.changing():
                session.make_current(analysis_id)
                session.change(**_NOTHING_DUE)

        self.move(self._life_of(session), Trigger.CHOOSE, store)

    def choose_scheme(self, session: Session, name: str) -> None:
        """It changes no code, so it is open to someone who only has the session on loan."""
        with session.changing():
            session.change(details=structs.replace(session.facts.details, scheme=scheme_named(name).name))
        self._changed()

    def rescore(self, session: Session, scheme: str | None = None, target: str | None = None) -> Task | None:
        """None leaves either as it is. Returns the task that codes it again, if its codes do not serve."""
        before = session.facts.details.target
        self._aim(session, scheme, target)
        wanted = session.facts.details.scheme
        lacking = scheme is not None and scheme_for(wanted, session.analysis.utterances).name != wanted
        retargeted = session.facts.details.target != before and is_for_another_target(session)
        return self.code_again(session) if (lacking or retargeted) and self.can_code_again(session) else None

    def _aim(self, session: Session, scheme: str | None, target: str | None) -> None:
        """For the analysis that comes next."""
        target = session.facts.details.target if target is None else " ".join(target.split())
        retargeted = target != session.facts.details.target
        if retargeted and session.facts.loan:
            raise ObserverError("Only the person who sent this session can change its target behaviour.")
        if retargeted and session.facts.words_expired:
            raise ObserverError("This session's words have expired, so it cannot be coded for another target.")
        with session.changing():
            name = session.facts.details.scheme if scheme is None else scheme_named(scheme).name
            session.change(details=structs.replace(session.facts.details, scheme=name, target=target))
        self._changed()

    def can_code_again(self, session: Session) -> bool:
        return self._life_of(session).state is State.READY and not session.facts.loan

    def code_again(self, session: Session, within: Task | None = None, outcome: str = "Done") -> Task:
        """The words stay, and so do people's edits. The earlier codes are kept as an analysis."""
        self.move(life := self._life_of(session), Trigger.RECODE, lambda each: each.change(awaits_recoding=True))
        return self._analyse(life, within, outcome)

    def _is_for_another_target(self, session: Session) -> bool:
        """And nothing is about to change that."""
        return self.can_code_again(session) and is_for_another_target(session)

    def code_every_line(self, session: Session) -> Task:
        """Analyse it if it never was, and code what people changed. A better pass can wait."""
        life = self._life_of(session)
        if life.state in (State.UNANALYSED, State.OLD_CODES):
            return self._analyse(life)
        self._recode(session, task := self._queue.new(session_name(session.facts)), "Done")
        return task

    def add(self, addition: "Addition", within: Task | None = None) -> Task:
        """Save it, and then analyse it. Cancelling leaves nothing of it."""
        from mi_observer.observer_core.library.adding import add

        def save() -> "Added":
            while library.locked:
                task.report("Waiting for the library to be unlocked", None)
                time.sleep(0.2)
            return add(library, addition, self._runner_for(task.report), task.report)

        def analyse(added: "Added") -> None:
            life, task.session_id = self._life_of(added.session), added.session.id
            if life.state is State.UNANALYSED:
                original = None if added.session.facts.from_transcript or not added.is_new else addition.item.sounds[0]
                undo = partial(self.delete, added.session.id) if added.is_new else lambda: None
                self._analyse(life, task, added.message, original, undo)
            elif addition.details.target and self._is_for_another_target(added.session):
                self.code_again(added.session, task, added.message)
            else:
                self._recode(added.session, task, added.message)

        library, task = self._access.library, within or self._queue.new(addition.item.name)
        lane: QueueLane = "models" if addition.needs_hearing else "disk"
        self._queue.step(task, lane, save, analyse)
        return task

    def change_details(self, session: Session, details: SessionDetails) -> Task | None:
        """Returns the task that codes it again, if a new target calls for that now."""
        before = session.facts.details.target
        session.change(details=details)
        self._changed()
        retargeted = details.target != before and self._is_for_another_target(session)
        return self.code_again(session) if retargeted else None

    def before_deleting(self, session_id: str) -> tuple[Card, list[Copy]]:
        """What it is, and where copies will remain."""
        library = self._access.library
        copies, card = library.copies_of(session_id), library.card_of(session_id)
        if self.state_of(card) in CAPTURING:
            raise ObserverError("This session is being recorded. Use Stop and discard, in the live view.")
        return card, copies

    def delete(self, session_id: str) -> None:
        self._access.library.delete(session_id)
        if life := self._lives.pop(session_id, None):
            self._drop_task(life)
            self.move(life, Trigger.DELETE)
        self._changed()

    def _life_of(self, session: Session) -> Life:
        life = self._lives.get(session.id)
        if not (life and life.session is session):
            life = self._lives[session.id] = Life(session, at_rest(session.facts))
        return life

    def _drop_task(self, life: Life) -> None:
        if task := life.task:
            life.task, task.cancelled = None, True

    def _analyse(
        self,
        life: Life,
        within: Task | None = None,
        outcome: str = "Done",
        original: Path | None = None,
        undo: Callable[[], object] = lambda: None,
    ) -> Task:
        """`undo` follows if a person cancels it."""
        session = life.session
        assert session
        self.move(life, Trigger.ANALYSE)
        name = "Better pass for " * (life.state is State.IMPROVING) + session_name(session.facts)
        task, origin = within or self._queue.new(name), _ORIGINS[life.state]
        life.task = task

        def work() -> tuple[Analysis, str]:
            details = session.facts.details
            if origin == "recoding":
                return coded_for(details, session.analysis, models), details.target
            return next_analysis(session, models, voice, original), details.target

        def take(answer: tuple[Analysis, str]) -> None:
            def store(session: Session) -> None:
                session.save_analysis(analysis, origin=origin)
                session.change(**_NOTHING_DUE)

            if life.task is not task:
                raise Cancelled
            analysis, target = answer
            self.move(life, Trigger.ANALYSED, store)
            if target != session.facts.details.target and self._is_for_another_target(session):
                self.code_again(session, task, outcome)
            else:
                self._recode(session, task, outcome)

        def give_up() -> None:
            if life.task is not task or life.state not in UNDER_WAY:
                return
            by_a_person = isinstance(task.error, Cancelled) and not self._queue.closing
            try:
                if by_a_person:
                    self.move(life, Trigger.CANCELLED, lambda session: session.change(**_NOTHING_DUE))
                    undo()
            finally:
                if life.state in UNDER_WAY:
                    self.move(life, Trigger.INTERRUPTED)

        task.session_id, task.status, task.fraction = session.id, "Waiting to be analysed", None
        models, voice = self._runner_for(task.report), self._access.voice_for(session)
        self._queue.step(task, "models", work, take, give_up)
        return task

    def _recode(self, session: Session, task: Task, outcome: str) -> None:
        def take(answer: Analysis) -> None:
            self.keep_recodes(session, lines, answer)
            self._queue.finish(task, outcome)

        if lines := lines_to_recode(session):
            work = partial(self._runner_for(task.report).code, lines, None, session.analysis.target)
            self._queue.step(task, "models", work, take)
        else:
            self._queue.finish(task, outcome)


def session_name(facts: Facts) -> str:
    return f"{facts.details.client or 'Session'} of {facts.details.date}"
