"""A Whisper model in CTranslate2's format: ready-made, or converted once from OpenAI's weights."""

import tempfile
from pathlib import Path

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.models.downloads import CACHE, DownloadError, HubModel
from mi_observer.observer_core.progress import Progress

_SIZES = ("tiny", "base", "small", "medium")
WHISPER_NAMES = (*_SIZES, *(f"{size}.en" for size in _SIZES), "large-v3", "large-v3-turbo")
_COPIED = ["tokenizer.json", "preprocessor_config.json"]


def _ready_made(name: str) -> HubModel:
    files = ["model.bin", "config.json", "tokenizer.json"]
    if not name.startswith("large"):
        return HubModel(f"Systran/faster-whisper-{name}", [*files, "vocabulary.txt"])
    owner = "mobiuslabsgmbh" if name.endswith("turbo") else "Systran"
    return HubModel(f"{owner}/faster-whisper-{name}", [*files, "vocabulary.json", "preprocessor_config.json"])


def original_whisper(name: str) -> HubModel:
    files = ["config.json", "generation_config.json", "tokenizer_config.json", "model.safetensors", *_COPIED]
    return HubModel(f"openai/whisper-{name}", files)


def _converted(name: str) -> Path:
    return CACHE / f"whisper-{name}"


def cached_whisper(name: str) -> Path | None:
    return _converted(name) if _converted(name).is_dir() else _ready_made(name).cached()


def fetch_whisper(name: str, progress: Progress) -> Path:
    if name not in WHISPER_NAMES:
        if (Path(name) / "model.bin").is_file():
            return Path(name)
        raise ObserverError(f"There is no Whisper model '{name}'. Choose one of: {', '.join(WHISPER_NAMES)}.")
    try:
        return cached_whisper(name) or _ready_made(name).fetch(progress)
    except DownloadError:
        return _convert(name, progress)


def _convert(name: str, progress: Progress) -> Path:
    original = original_whisper(name).fetch(progress)
    progress(f"Preparing Whisper {name} (only once)", None)
    from ctranslate2.converters import TransformersConverter
    from transformers.utils import logging

    logging.disable_progress_bar()
    target = _converted(name)
    target.parent.mkdir(parents=True, exist_ok=True)
    # Built aside and then renamed, so that an interruption leaves no half-made model.
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        built = Path(scratch) / "model"
        TransformersConverter(str(original), copy_files=_COPIED).convert(str(built), quantization="float16")
        if not target.exists():
            built.rename(target)
    return target
