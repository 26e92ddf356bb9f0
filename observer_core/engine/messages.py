"""What crosses the pipe. The engine answers each request with one `Update`, or with `Failed`."""

from dataclasses import dataclass

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.coding.opinions import Explanation, Forecast
from mi_observer.observer_core.dialogue import Analysis, Unheard, Utterance
from mi_observer.observer_core.drills.reading import Cue, ReplyReading
from mi_observer.observer_core.errors import ObserverError, Unexpected
from mi_observer.observer_core.events import Event
from mi_observer.observer_core.log import note_trace, trace_of
from mi_observer.observer_core.setting import Setting


@dataclass(frozen=True)
class Feed:
    job: int
    live: bool
    samples: Samples
    swap_roles: bool
    at_gap: bool
    at_end: bool
    setting: Setting | None  # in a job's first request


@dataclass(frozen=True)
class CodeText:
    utterances: tuple[Utterance, ...]
    duration: int | None
    target: str = ""
    later_pass: int | None = None  # the job whose later pass is to take a step; without one, each line is coded as live


@dataclass(frozen=True)
class ExplainLast:
    utterances: tuple[Utterance, ...]  # a line, last, and its history
    target: str = ""


@dataclass(frozen=True)
class ForecastAfter:
    utterances: tuple[Utterance, ...]
    target: str = ""


@dataclass(frozen=True)
class ReadReply:
    cue: Cue
    reply: str


@dataclass(frozen=True)
class HearReply:
    samples: Samples


@dataclass(frozen=True)
class Forget:
    job: int


ForTheCoder = ExplainLast | ForecastAfter | ReadReply  # answered even while the speech models are missing
Request = Feed | CodeText | HearReply | ForTheCoder | Forget


@dataclass(frozen=True)
class Update:
    events: tuple[Event, ...] = ()
    result: Analysis | None = None  # in a job's last update
    provisional: bool = False  # the roles are still an early guess
    notices: tuple[str, ...] = ()  # all the warnings that hold now
    not_understood: tuple[Unheard, ...] = ()  # all the speech so far that gave no words
    explanation: Explanation | None = None
    forecast: Forecast | None = None
    reading: ReplyReading | None = None
    words: str | None = None  # of a spoken reply
    lines_coded: int = 0  # so far, by a later pass


@dataclass(frozen=True)
class Loading:
    doing: str
    fraction: float | None = None


@dataclass(frozen=True)
class Ready:
    models: dict[str, str]
    warnings: tuple[str, ...]
    why_not_gpu: str | None


@dataclass(frozen=True)
class Failed:
    message: str
    trace: str = ""  # for the log, if the error was unexpected

    @classmethod
    def of(cls, error: Exception) -> "Failed":
        return cls(str(error)) if isinstance(error, ObserverError) else cls(str(Unexpected(error)), trace_of(error))

    def log(self) -> None:
        if self.trace:
            note_trace("A piece of work failed", self.trace)


@dataclass(frozen=True)
class NoModels:
    """The engine downloads nothing. Its jobs wait until the user has got the models."""

    device: str
    has_coder: bool = False  # so it does answer what is `ForTheCoder`


Status = Loading | Ready | Failed | NoModels
