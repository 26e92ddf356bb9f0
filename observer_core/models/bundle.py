"""One file that carries the models to a computer with no internet: a zip archive with a folder for each model.

Only files that this program would itself download are taken from it, and none of those is a pickle. So pyannote's
segmentation, which is one, never travels this way.
"""

import json
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO

from mi_observer.observer_core.coding.backbone import LIKENESS
from mi_observer.observer_core.coding.folder import CoderSettings
from mi_observer.observer_core.downloads import checksums, store
from mi_observer.observer_core.downloads.room import making_room
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.models import whisper_files
from mi_observer.observer_core.models.catalogue import BACKBONE_FILES
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.models.voice_files import EMBEDDING
from mi_observer.observer_core.progress import Progress
from mi_observer.observer_core.writing import move, replacing

SUFFIX = ".mimodels"
_LABEL, _CONTENTS = "bundle.json", {"bundle": "MI Observer models", "format": 1}
_AGAIN = "Save it again on the connected computer, with the same version of MI Observer."


def export_bundle(path: Path, options: ModelOptions, progress: Progress) -> None:
    """Every model on this computer that can travel."""
    known = {name: files for name, files in _known(options).items() if _is_whole(store.CACHE / name, files[0])}
    if not any(map(whisper_files.cached_whisper, whisper_files.WHISPER_NAMES)) or _backbone(options) not in known:
        raise ObserverError(f"The models are not on this computer yet. First {store.HOW_TO_GET}.")
    progress("Checking the models", None)
    for name in known:
        if checksums.is_damaged(store.CACHE / name):
            raise ObserverError(f"The model {name} is damaged. To replace it, {store.HOW_TO_GET}.")
    names = [f"{name}/{file}" for name, (needed, others) in known.items() for file in (*needed, *others)]
    files = {name: file for name in names if (file := store.CACHE / name).is_file()}
    copy = _copier(f"Saving {path.name}", sum(file.stat().st_size for file in files.values()), progress)
    with replacing(path) as opened, zipfile.ZipFile(opened, "w") as archive:
        archive.writestr(_LABEL, json.dumps(_CONTENTS))
        for name, file in files.items():
            with file.open("rb") as source, archive.open(name, "w", force_zip64=True) as target:
                copy(source, target)


def import_bundle(path: Path, options: ModelOptions, progress: Progress) -> None:
    """Nothing on this computer changes unless the whole file is sound."""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = _checked_entries(archive, path.name, _known(options))
            size = sum(entry.file_size for entry in entries)
            with making_room(store.CACHE, size), tempfile.TemporaryDirectory(dir=store.CACHE) as scratch:
                copy = _copier(f"Reading {path.name}", size, progress)
                for entry in entries:
                    (file := Path(scratch) / entry.filename).parent.mkdir(exist_ok=True)
                    with archive.open(entry) as source, file.open("wb") as target:
                        copy(source, target)
                    checksums.note(file)
                for folder in list(Path(scratch).iterdir()):
                    with store.alone_with(folder):
                        shutil.rmtree(store.CACHE / folder.name, ignore_errors=True)
                        move(folder, store.CACHE / folder.name)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise ObserverError(f"{path.name} is damaged, or is not a model file. {_AGAIN}") from error
    except OSError as error:
        raise ObserverError(f"{path.name} could not be read ({error.strerror}). Check that it is there.") from error


def _backbone(options: ModelOptions) -> str:
    settings = CoderSettings.load(options.coder)
    return store.HubModel(settings.backbone, BACKBONE_FILES, settings.revision).folder.name


def _known(options: ModelOptions) -> dict[str, tuple[Sequence[str], Sequence[str]]]:
    """For each model's folder, the files that it must hold and those that it may."""
    whisper = whisper_files.NEEDED_FILES, whisper_files.OTHER_FILES
    return {
        **{whisper_files.whisper_folder(name).name: whisper for name in whisper_files.WHISPER_NAMES},
        _backbone(options): (BACKBONE_FILES, ()),
        EMBEDDING.folder.name: (EMBEDDING.files, ()),
        LIKENESS.folder.name: (LIKENESS.kept_as, ()),
    }


def _is_whole(folder: Path, needed: Sequence[str]) -> bool:
    return all((folder / file).is_file() for file in needed)


def _checked_entries(
    archive: zipfile.ZipFile, name: str, known: Mapping[str, tuple[Sequence[str], Sequence[str]]]
) -> list[zipfile.ZipInfo]:
    entries = {entry.filename: entry for entry in archive.infolist()}
    if (label := entries.pop(_LABEL, None)) is None or label.file_size > 1000 or not entries:
        raise ObserverError(f"{name} is not a model file from MI Observer. Choose one that ends in {SUFFIX}.")
    if json.loads(archive.read(label)) != _CONTENTS:
        raise ObserverError(f"{name} was made by another version of MI Observer. {_AGAIN}")
    allowed = {f"{folder}/{file}" for folder, (needed, others) in known.items() for file in (*needed, *others)}
    if strange := sorted(entries.keys() - allowed):
        raise ObserverError(f"{name} holds {strange[0][:80]!r}, which is no model of ours, so none was taken. {_AGAIN}")
    for folder in {entry.partition("/")[0] for entry in entries}:
        if not all(f"{folder}/{file}" in entries for file in known[folder][0]):
            raise ObserverError(f"{name} lacks a part of the model {folder}. {_AGAIN}")
    return list(entries.values())


def _copier(doing: str, total: int, progress: Progress) -> Callable[[IO[bytes], IO[bytes]], None]:
    done = 0

    def copy(source: IO[bytes], target: IO[bytes]) -> None:
        nonlocal done
        while piece := source.read(1 << 22):
            done += target.write(piece)
            progress(doing, done / total)

    return copy
