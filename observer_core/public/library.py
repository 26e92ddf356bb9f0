"""Open the library from a program."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mi_observer.observer_core.application.workspace import unlocked_workspace
from mi_observer.observer_core.coding.folder import SHIPPED
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.models.options import Device, ModelOptions
from mi_observer.observer_core.progress import Progress, no_progress
from mi_observer.observer_core.public.calls import File
from mi_observer.observer_core.public.cohort import CohortCalls
from mi_observer.observer_core.public.formal import FormalCalls
from mi_observer.observer_core.public.sessions import SessionCalls
from mi_observer.observer_core.public.studies import StudyCalls


class OpenLibrary(
    FormalCalls,
    SessionCalls,
    StudyCalls,
    CohortCalls,
):
    """The library, unlocked. Use it on the thread that opened it, and only inside the `with` block."""


@contextmanager
def open_library(
    passphrase: str | None = None,
    *,
    create: bool = False,
    whisper: str | None = None,
    device: Device = "auto",
    coder: File = SHIPPED,
    progress: Progress = no_progress,
) -> Iterator[OpenLibrary]:
    """The one that the window and the commands use, which may be open there too. Its notices come as warnings."""

    def ask(_prompt: str) -> str:
        if passphrase is None:
            raise ObserverError("The library needs a passphrase. Pass it to open_library, or set OBSERVER_PASSPHRASE.")
        return passphrase

    options = ModelOptions(whisper, device, Path(coder))
    # A warning may well end up in a log, which is no place for a recovery key.
    with unlocked_workspace(ask, warnings.warn, progress, options, create=create, tell_key=False) as workspace:
        yield OpenLibrary(workspace)
