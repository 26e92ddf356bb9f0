"""What is known of a session's speakers before any of it is heard."""

from dataclasses import dataclass

from mi_observer.observer_core.audio.samples import Samples


@dataclass(frozen=True, eq=False)
class Setting:
    enrolled: Samples | None = None  # about ten seconds of the clinician's voice
    own_call: bool = False  # two channels were recorded here, so the first is the clinician's microphone
