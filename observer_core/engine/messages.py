"""What crosses the pipe. The engine answers each request with one `Update`."""

from dataclasses import dataclass

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.coding.opinions import Opinion
from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.events import Event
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


@dataclass(frozen=True)
class Consult:
    utterances: tuple[Utterance, ...]  # a line, last, and its history
    explained: bool  # or else forecast


@dataclass(frozen=True)
class Forget:
    job: int


Request = Feed | CodeText | Consult | Forget


@dataclass(frozen=True)
class Update:
    events: tuple[Event, ...] = ()
    result: Analysis | None = None  # in a job's last update
    provisional: bool = False  # the roles are still an early guess
    notices: tuple[str, ...] = ()  # all the warnings that hold now
    opinion: Opinion | None = None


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


@dataclass(frozen=True)
class NoModels:
    """The engine downloads nothing. Its jobs wait until the user has got the models."""

    device: str


Status = Loading | Ready | Failed | NoModels
