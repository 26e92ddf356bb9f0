"""The models that this computer needs, as a user sees them. No model library is imported."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mi_observer.observer_core.coding.backbone import LIKENESS, Backbone
from mi_observer.observer_core.coding.folder import CoderSettings
from mi_observer.observer_core.downloads.store import HubModel
from mi_observer.observer_core.models import voice_files, whisper_files
from mi_observer.observer_core.models.options import LANGUAGE_MODEL, ModelOptions
from mi_observer.observer_core.progress import Progress

BACKBONE_FILES = ("config.json", "tokenizer.json", "model.safetensors")
CODING = "Coding what is said"
_BACKBONE_MEGABYTES = {"FacebookAI/roberta-base": 500}


@dataclass(frozen=True)
class Model:
    purpose: str
    name: str
    megabytes: int | None  # of the download, if it is known
    folder: Path
    cached: Callable[[], Path | None]
    fetch: Callable[[Progress], object]
    without: str | None = None  # what is lost if it cannot be had; None if the app cannot do without it


def needed_models(options: ModelOptions, device: str, token: str | None = None, *, files: bool = True) -> list[Model]:
    """Most urgent first. Models in the user's own folders are left out, and without `files` so is the slow Whisper."""
    live, later = options.whisper_for("cpu", live=True), options.whisper_for("cpu", live=False)
    on_gpu = options.whisper_for("cuda", live=True)
    whispers = {
        LANGUAGE_MODEL: ("Checking that speech is English", "Other languages will not be noticed."),
        **({later: ("Hearing recordings more exactly", "More words will be wrong.")} if files else {}),
        **({on_gpu: ("Hearing speech with the GPU", "More words will be wrong.")} if device == "cuda" else {}),
    }
    whispers.pop(live, None)
    voices = [_voice("Telling voices apart", voice_files.EMBEDDING, 27, None, "Similar voices may be confused.")]
    if token or voice_files.SEGMENTATION.cached():
        without = "Check your token, and accept this model's terms on huggingface.co."
        voices.append(_voice("Finding interruptions", voice_files.SEGMENTATION, 6, token, without))
    return [
        *_whisper(live, "Hearing speech", None),
        *text_models(options),
        *([] if os.environ.get(voice_files.SETTING) else voices),
        *(model for name, words in whispers.items() for model in _whisper(name, *words)),
    ]


def text_models(options: ModelOptions) -> list[Model]:
    """All that feedback on a typed reply needs."""
    purpose = "Telling what a line is about"
    likeness = Model(purpose, LIKENESS.repository, 24, LIKENESS.folder, LIKENESS.cached, LIKENESS.fetch)
    return [*_backbone(CoderSettings.load(options.coder).backbone_files), likeness]


def _whisper(name: str, purpose: str, without: str | None) -> list[Model]:
    if name not in whisper_files.WHISPER_NAMES:
        return []
    cached, fetch = partial(whisper_files.cached_whisper, name), partial(whisper_files.fetch_whisper, name)
    folder = whisper_files.whisper_folder(name)
    return [Model(purpose, f"Whisper {name}", whisper_files.MEGABYTES[name], folder, cached, fetch, without)]


def _backbone(backbone: Backbone) -> list[Model]:
    if Path(name := backbone.repository).is_dir() or Path(name).is_absolute():
        return []
    folder = HubModel(name, BACKBONE_FILES, backbone.revision).folder
    return [Model(CODING, name, _BACKBONE_MEGABYTES.get(name), folder, backbone.cached, backbone.fetch)]


def _voice(purpose: str, model: HubModel, megabytes: int, token: str | None, without: str) -> Model:
    fetch = partial(voice_files.download_voice_model, model, token=token)
    return Model(purpose, model.repository, megabytes, model.folder, model.cached, fetch, without)
