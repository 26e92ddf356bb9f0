"""The sample session: the demo's sound with a stored analysis, so it needs no model and no library."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import json

from mi_observer import assets
from mi_observer.observer_core.application.listeners import Listeners
from mi_observer.observer_core.application.live_workspace import LiveWorkspace
from mi_observer.observer_core.application.model_runners import EngineRunner
from mi_observer.observer_core.application.workspace import Workspace
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.dialogue import Analysis
from mi_observer.observer_core.engine.messages import Status
from mi_observer.observer_core.library.library import new_facts
from mi_observer.observer_core.library.records import SessionDetails
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.writing import CannotWrite

TARGET = "drinking less"


def sample_analysis() -> Analysis:
    return json.decode(assets.SAMPLE.read_bytes(), type=Analysis)


class SampleWorkspace(LiveWorkspace):
    """A library of its own, so that the sample is in nobody's trends or goals. It borrows the window's engine.

    Its key is never written down, so whatever a person types in it is gone with it, even after a crash.
    """

    def __init__(self, lender: LiveWorkspace, changed: Callable[[], object]) -> None:
        self._lender, self.engine, self.stage = lender, lender.engine, lender.stage
        listeners = Listeners(said=lender.listeners.said, sessions_changed=changed)
        Workspace.__init__(self, partial(EngineRunner, self.engine), listeners, lender.mailbox)
        try:
            self._place = TemporaryDirectory(prefix="mi-observer-sample-", ignore_cleanup_errors=True)
        except OSError as error:
            raise CannotWrite(f"The sample needs a temporary folder ({error.strerror}). Check the disk.") from error
        self.access.folder = Path(self._place.name)
        self.library.set_up_unkept("You")
        details = SessionDetails("Sample", "A made-up trainee", kind="role-play", target=TARGET)
        self.session = self.library.create(new_facts(details), fill_with_sample)

    @property
    def engine_status(self) -> Status:  # type: ignore[override]
        return self._lender.engine_status

    def close(self) -> None:
        Workspace.close(self)
        self._place.cleanup()


def fill_with_sample(session: Session) -> None:
    session.sound.begin()
    for block in AudioFile(assets.DEMO):
        session.sound.append(block)
    session.sound.close()
    session.save_analysis(sample_analysis())
