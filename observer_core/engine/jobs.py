"""Pieces of work for the engine. Listeners are called on the engine's thread."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

from mi_observer.observer_core.audio.recording import Recording
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Utterance
from mi_observer.observer_core.engine.messages import CodeText, Failed, Feed, ForTheCoder, Request, Update
from mi_observer.observer_core.events import Retracted, apply_events
from mi_observer.observer_core.setting import Setting

Listener = Callable[[Update | Failed], None]
_numbers = count()
_MOST_AT_ONCE = 20 * SAMPLE_RATE


class Job:
    live = False  # live jobs go first
    is_long = False  # one of its steps takes seconds
    needs_all_models = True

    def __init__(self, listener: Listener) -> None:
        self.number = next(_numbers)
        self.listener = listener
        self.released = False
        self.deaths = 0  # of the engine, while it worked on this job

    @property
    def holds_the_engine(self) -> bool:
        """Whether long jobs must wait, since one of their steps would delay this job's codes by seconds."""
        return False

    def release(self) -> None:
        """Cancel it, or free the engine's memory of it once it has finished."""
        self.released = True

    def next_request(self) -> Request | None:
        raise NotImplementedError

    def answered(self, request: Request, update: Update) -> None:
        self.listener(update)

    def start_again(self) -> None:
        """The engine was restarted, and remembers nothing."""


class OneRequest(Job):
    def __init__(self, request: Request, listener: Listener) -> None:
        super().__init__(listener)
        self._request, self.needs_all_models = request, not isinstance(request, ForTheCoder)

    def next_request(self) -> Request | None:
        return self._request

    def answered(self, request: Request, update: Update) -> None:
        self.release()
        self.listener(update)


class TextJob(OneRequest):
    """Codes utterances that already have their words and roles."""

    def __init__(
        self, utterances: Sequence[Utterance], duration: int | None, listener: Listener, target: str = ""
    ) -> None:
        super().__init__(CodeText(tuple(utterances), duration, target), listener)


class LaterPassJob(Job):
    """Asks the same until it has the result, so a restarted engine simply begins again."""

    is_long = True

    def __init__(self, utterances: Sequence[Utterance], duration: int | None, listener: Listener, target: str) -> None:
        super().__init__(listener)
        self.lines_coded = 0
        self._request = CodeText(tuple(utterances), duration, target, self.number)

    def next_request(self) -> Request | None:
        return self._request

    def answered(self, request: Request, update: Update) -> None:
        self.lines_coded = update.lines_coded
        if update.result:
            self.release()
            self.listener(update)


class AudioJob(Job):
    """Follows a recording to its end. Roles can still be swapped after that, until the job is released."""

    is_long = True

    def __init__(self, recording: Recording, listener: Listener, *, live: bool, setting: Setting | None = None) -> None:
        super().__init__(listener)
        self.recording, self.live = recording, live
        self.cursor = 0
        self._setting = setting or Setting()
        self._told = Update()
        self._shown: dict[int, Utterance] = {}
        self._gaps_passed = self._swaps_asked = self._swaps_done = self._swaps_wait_for = 0
        self._finished = self._forgotten = False

    @property
    def seconds_behind(self) -> float:
        return (self.recording.length - self.cursor) / SAMPLE_RATE

    @property
    def holds_the_engine(self) -> bool:
        return self.live and not self._finished and not self.released

    @property
    def swapping(self) -> bool:
        return (self._swaps_asked - self._swaps_done) % 2 == 1

    def swap_roles(self) -> None:
        self._swaps_asked += 1

    def next_request(self) -> Request | None:
        if self._forgotten:
            if not self.swapping:
                return None
            self._rewind()
        closed, gaps = self.recording.closed, self.recording.gaps[self._gaps_passed :]  # before the length is read
        limit = gaps[0].position if gaps else self.recording.length
        samples = self.recording.read(self.cursor, min(limit - self.cursor, _MOST_AT_ONCE))
        reached = self.cursor + len(samples)
        at_gap, at_end = bool(gaps) and reached >= limit, closed and not gaps and reached >= limit
        swap = self.swapping and reached >= self._swaps_wait_for
        if len(samples) or swap or at_gap or (at_end and not self._finished):
            return Feed(self.number, self.live, samples, swap, at_gap, at_end, None if self.cursor else self._setting)
        return None

    def answered(self, request: Request, update: Update) -> None:
        assert isinstance(request, Feed)
        self.cursor += len(request.samples)
        self._gaps_passed += request.at_gap
        self._swaps_done += request.swap_roles
        self._finished = request.at_end
        apply_events(update.events, self._shown)
        if update != self._told:
            self._told = replace(update, events=(), result=None)
            self.listener(update)

    def start_again(self) -> None:
        """A finished job is heard again only for a swap: its result must not come twice."""
        self._forgotten = self._finished
        if not self._finished:
            self._rewind()

    def _rewind(self) -> None:
        retracted, self._shown = tuple(map(Retracted, self._shown)), {}
        self._swaps_wait_for = max(self.cursor, self._swaps_wait_for)
        self.cursor = self._gaps_passed = self._swaps_done = 0
        self._finished = self._forgotten = False
        self._told = Update()
        self.listener(Update(retracted))
