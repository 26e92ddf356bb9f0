"""The user's choice of models."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mi_observer.observer_core.coding.folder import SHIPPED

Device = Literal["auto", "cpu", "cuda"]
LANGUAGE_MODEL = "tiny"  # the Whisper that checks for English, and takes over when the computer cannot keep up


@dataclass(frozen=True)
class ModelOptions:
    whisper: str | None = None  # None picks one for the device and the job
    device: Device = "auto"
    coder: Path = SHIPPED

    def whisper_for(self, device: str, *, live: bool) -> str:
        return self.whisper or ("large-v3-turbo" if device == "cuda" else "base.en" if live else "small.en")
