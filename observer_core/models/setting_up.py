"""Get the models that the user asked for, and do their one-time preparation. Not for the window's process."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from mi_observer.observer_core.downloads import checksums, store
from mi_observer.observer_core.downloads.errors import Refused
from mi_observer.observer_core.downloads.room import making_room
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.models.bundle import import_bundle
from mi_observer.observer_core.models.catalogue import Model, needed_models
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.progress import Progress

_ABANDONED_SECONDS = 3600
_TO_PREPARE_THE_CODER = 600_000_000  # bytes, while it is being quantised


def download(model: Model, progress: Progress) -> str | None:
    """Also replaces a damaged one. For a refused model that the app can do without, returns what the user loses."""
    if model.folder.exists():
        progress(f"Checking {model.name}", None)
        if checksums.is_damaged(model.folder):
            shutil.rmtree(model.folder)
    try:
        model.fetch(progress)
    except Refused:
        if model.without is None:
            raise
        return f"The download of {model.name} was refused. The app works without it. {model.without}"
    return None


def prepare_coder(options: ModelOptions, device: str, progress: Progress) -> None:
    from mi_observer.observer_core.coding.coder import Coder

    for scratch in store.CACHE.glob("tmp*"):  # left by a preparation that was killed
        with suppress(FileNotFoundError):  # another process has just finished with it
            if time.time() - scratch.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(scratch, ignore_errors=True)
    if device == "cuda":  # it runs there as it is
        return
    progress("Trying the coder", None)
    prepared = list(store.CACHE.glob("coder-*.onnx"))
    with making_room(store.CACHE, 0 if prepared else _TO_PREPARE_THE_CODER):
        try:
            Coder(options.coder, device, progress)
        except (ObserverError, OSError):
            raise
        except Exception:  # ONNX Runtime's errors share no narrower base
            for damaged in prepared:
                damaged.unlink()
            Coder(options.coder, device, progress)


def take_bundle(path: Path, options: ModelOptions, device: str, progress: Progress) -> None:
    import_bundle(path, options, progress)
    for model in needed_models(options, device):
        if model.cached():
            continue
        if model.without is None:
            raise ObserverError(f"{path.name} lacks {model.name}. Download that on the other computer, and save again.")
        store.give_up(model.folder)  # this computer may have no internet, so no command should go looking
    prepare_coder(options, device, progress)
