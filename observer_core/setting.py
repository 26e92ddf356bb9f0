"""What is known of a session before any of it is heard."""

from dataclasses import dataclass

from mi_observer.observer_core.audio.samples import Samples


@dataclass(frozen=True, eq=False)
class Setting:
    enrolled: Samples | None = None  # about ten seconds of the clinician's voice
    own_call: bool = False  # two channels were recorded here, so the first is the clinician's microphone
    target: str = ""  # the behaviour to change, against which change and sustain talk are judged
    words_only: bool = False  # the later pass will give the codes
