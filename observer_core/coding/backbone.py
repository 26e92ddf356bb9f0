"""The pretrained models under a coder. Its backbone is a repository on the hub, or a folder on this computer."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mi_observer.observer_core.downloads.errors import NoSuchFile
from mi_observer.observer_core.downloads.store import HubModel
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.progress import Progress, no_progress

LIKENESS = HubModel(
    "Xenova/all-MiniLM-L6-v2",
    ["tokenizer.json", "onnx/model_quantized.onnx"],
    "751bff37182d3f1213fa05d7196b954e230abad9",
)
# The second of each is the older form, which is all that some BERT models were published in.
_WORDS = ("tokenizer.json", "vocab.txt")
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_LAYOUTS = [("config.json", words, weights) for weights in _WEIGHTS for words in _WORDS]


@dataclass(frozen=True)
class Backbone:
    repository: str
    revision: str | None = None

    def cached(self) -> Path | None:
        if (folder := Path(self.repository)).is_dir():
            return folder if any(all((folder / file).exists() for file in files) for files in _LAYOUTS) else None
        return next(filter(None, (model.cached() for model in self._on_the_hub())), None)

    def fetch(self, progress: Progress = no_progress) -> Path:
        if Path(self.repository).is_absolute() and not Path(self.repository).is_dir():
            raise ObserverError(f"The backbone's folder, {self.repository}, is not there. Put it back.")
        if folder := self.cached():
            return folder
        for model in [] if Path(self.repository).is_dir() else self._on_the_hub():
            with suppress(NoSuchFile):
                return model.fetch(progress)
        raise ObserverError(
            f"{self.repository} is not a backbone: it needs config.json, {' or '.join(_WORDS)}, "
            f"and {' or '.join(_WEIGHTS)}."
        )

    def _on_the_hub(self) -> list[HubModel]:
        return [HubModel(self.repository, files, self.revision) for files in _LAYOUTS]


def tokenizer_file(folder: Path) -> Path:
    return next(folder / name for name in _WORDS if (folder / name).exists())
