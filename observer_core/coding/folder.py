"""A coder on disk: `coder.json` names the backbone and holds the calibration; `weights.safetensors` is the adapter."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from mi_observer import assets
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.models.downloads import HubModel

SHIPPED = assets.FOLDER / "coder"
SETTINGS, WEIGHTS = "coder.json", "weights.safetensors"
_FORMAT = 1


@dataclass(frozen=True)
class CoderSettings:
    backbone: str
    revision: str | None
    layers: int  # how many of the backbone's layers are kept, from the bottom
    adapter_rank: int
    forecasts: bool = False  # it has a head for the therapist's next code
    temperature: float = 1.0
    unsure_below: float = 0.5
    min_likely_from: float = 0.7  # a false accusation costs more than a miss
    encoding: str = "SPEAKER-SPAN-SEP"
    format: int = _FORMAT

    @property
    def backbone_files(self) -> HubModel:
        return HubModel(self.backbone, ["config.json", "tokenizer.json", "model.safetensors"], self.revision)

    def save(self, folder: Path) -> None:
        (folder / SETTINGS).write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "CoderSettings":
        try:
            stored = json.loads((folder / SETTINGS).read_bytes())
            if stored["format"] > _FORMAT:
                raise ObserverError(f"The coder in {folder} was made by a newer MI Observer. Update this one.")
            (folder / WEIGHTS).stat()
            return cls(**stored)
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise ObserverError(
                f"{folder} is not a coder: it needs the {SETTINGS} and {WEIGHTS} that `observer-train export` writes."
            ) from error


def fingerprint(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]
