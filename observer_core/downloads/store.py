"""Where models are kept, and when one may be downloaded. A model that is here causes no network traffic."""

import glob
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from mi_observer.observer_core.downloads.errors import NotDownloaded, Refused
from mi_observer.observer_core.downloads.room import UNFINISHED, making_room
from mi_observer.observer_core.progress import Progress, no_progress

CACHE = platformdirs.user_cache_path("mi-observer", appauthor=False)  # a folder for each model
HOW_TO_GET = "choose Help, then Models, in the app, or run `observer models download`"
_OFFLINE = "HF_HUB_OFFLINE"


def forbid_downloads() -> None:
    """For the rest of this process. The switch is the hub's own, so it binds the model libraries too."""
    os.environ[_OFFLINE] = "1"


def downloads_forbidden() -> bool:
    return os.environ.get(_OFFLINE, "").upper() in ("1", "ON", "YES", "TRUE")


def not_downloaded(name: str) -> NotDownloaded:
    return NotDownloaded(f"The model {name} is not on this computer, and {_OFFLINE} forbids downloading it. Unset it.")


@dataclass(frozen=True)
class HubModel:
    repository: str
    files: Sequence[str]
    revision: str | None = None

    @property
    def folder(self) -> Path:
        return CACHE / "--".join(filter(None, [self.repository, (self.revision or "")[:12]])).replace("/", "--")

    @property
    def kept_as(self) -> list[str]:
        """The files' names here, where a model's folder has no folders of its own."""
        return [Path(name).name for name in self.files]

    def cached(self) -> Path | None:
        return None if self._lacking() else self.folder

    def fetch(self, progress: Progress = no_progress, token: str | None = None) -> Path:
        """Return the folder that holds the files, downloading them if this is their first use."""
        if self._lacking():
            if downloads_forbidden():
                raise not_downloaded(self.repository)
            from mi_observer.observer_core.downloads.transfer import download

            with alone_with(self.folder):
                if names := self._lacking():
                    download(self, names, progress, token)
        return self.folder

    def _lacking(self) -> list[str]:
        return [name for name in self.files if not (self.folder / Path(name).name).is_file()]


@contextmanager
def alone_with(folder: Path) -> Iterator[None]:
    """Waits for any other copy of the program that is writing this model."""
    from filelock import FileLock

    with making_room(CACHE / "locks", 0), FileLock(CACHE / "locks" / folder.name):
        yield


def is_interrupted() -> bool:
    """A download may remove a folder meanwhile, which `Path.glob` does not survive."""
    return any(glob.iglob(f"*/*{UNFINISHED}", root_dir=CACHE))  # noqa: PTH207


def give_up(folder: Path) -> None:
    """A model that the app can do without is, once refused, asked for only when the user says so."""
    _mark(folder).parent.mkdir(parents=True, exist_ok=True)
    _mark(folder).touch()


def is_given_up(folder: Path) -> bool:
    return _mark(folder).exists()


@contextmanager
def giving_up_if_refused(folder: Path) -> Iterator[None]:
    try:
        yield
    except Refused:
        give_up(folder)
        raise
    _mark(folder).unlink(missing_ok=True)


def _mark(folder: Path) -> Path:
    return CACHE / "given-up" / folder.name
