"""A Whisper model in CTranslate2's format: ready-made, or converted once from OpenAI's weights."""

import shutil
from pathlib import Path

from mi_observer.observer_core.downloads import checksums, store
from mi_observer.observer_core.downloads.errors import Refused
from mi_observer.observer_core.downloads.room import making_room
from mi_observer.observer_core.downloads.store import HubModel
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.progress import Progress
from mi_observer.observer_core.writing import move

_SIZES = {"tiny": 78, "base": 148, "small": 486, "medium": 1530}
MEGABYTES = _SIZES | {f"{name}.en": size for name, size in _SIZES.items()} | {"large-v3": 3090, "large-v3-turbo": 1620}
WHISPER_NAMES = tuple(MEGABYTES)
NEEDED_FILES = ("model.bin", "config.json", "tokenizer.json")
OTHER_FILES = ("vocabulary.txt", "vocabulary.json", "preprocessor_config.json")
_COPIED = ["tokenizer.json", "preprocessor_config.json"]


def _ready_made(name: str) -> HubModel:
    if not name.startswith("large"):
        return HubModel(f"Systran/faster-whisper-{name}", [*NEEDED_FILES, "vocabulary.txt"])
    owner = "mobiuslabsgmbh" if name.endswith("turbo") else "Systran"
    return HubModel(f"{owner}/faster-whisper-{name}", [*NEEDED_FILES, "vocabulary.json", "preprocessor_config.json"])


def original_whisper(name: str) -> HubModel:
    files = ["config.json", "generation_config.json", "tokenizer_config.json", "model.safetensors", *_COPIED]
    return HubModel(f"openai/whisper-{name}", files)


def whisper_folder(name: str) -> Path:
    return store.CACHE / f"whisper-{name}"


def cached_whisper(name: str) -> Path | None:
    folder = whisper_folder(name)
    return folder if all((folder / file).is_file() for file in NEEDED_FILES) else None


def is_given_up(name: str) -> bool:
    """Never while there is no Whisper at all to use in its place."""
    failed = store.is_given_up(whisper_folder(name)) and not cached_whisper(name)
    return failed and any(map(cached_whisper, WHISPER_NAMES))


def fetch_whisper(name: str, progress: Progress) -> Path:
    if name not in WHISPER_NAMES:
        if (Path(name) / "model.bin").is_file():
            return Path(name)
        raise ObserverError(f"There is no Whisper model '{name}'. Choose one of: {', '.join(WHISPER_NAMES)}.")
    folder = whisper_folder(name)
    if not cached_whisper(name):
        if store.downloads_forbidden():  # and so it must not wait for the process that is downloading
            raise store.not_downloaded(f"Whisper {name}")
        with store.alone_with(folder), store.giving_up_if_refused(folder):
            if not cached_whisper(name):
                _make(name, progress)
    return folder


def _make(name: str, progress: Progress) -> None:
    """Built aside and then renamed, so that an interruption leaves no half-made model."""
    try:
        built = _ready_made(name).fetch(progress)
    except Refused:
        built = _convert(name, progress)
    shutil.rmtree(whisper_folder(name), ignore_errors=True)
    move(built, whisper_folder(name))
    for source in (_ready_made(name), original_whisper(name)):
        shutil.rmtree(source.folder, ignore_errors=True)


def _convert(name: str, progress: Progress) -> Path:
    original = original_whisper(name).fetch(progress)
    progress(f"Preparing Whisper {name} (only once)", None)
    from ctranslate2.converters import TransformersConverter
    from transformers.utils import logging

    logging.disable_progress_bar()
    built = original / "converted"
    with making_room(built, MEGABYTES[name] * 10**6):
        TransformersConverter(str(original), copy_files=_COPIED).convert(str(built), quantization="float16", force=True)
        for file in list(built.iterdir()):
            checksums.note(file)
    return built
