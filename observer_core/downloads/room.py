"""Models are large, and must never take the disk space that a recording needs."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mi_observer.observer_core.errors import ObserverError

_SPARE = 200_000_000

UNFINISHED = ".part"


def free_bytes(path: Path) -> int:
    return shutil.disk_usage(next(each for each in (path.absolute(), *path.absolute().parents) if each.exists())).free


def size_words(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"


@contextmanager
def making_room(folder: Path, size: int) -> Iterator[None]:
    """Around writing `size` bytes into the folder, which is made if need be."""
    if (lacking := size + _SPARE - free_bytes(folder)) > 0:
        raise ObserverError(f"The disk is too full for the models. Free {size_words(lacking)}, then try again.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        if error.errno is None:  # not the disk's: the hub's errors are OSErrors too
            raise
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise ObserverError("The disk is too full for the models. Free some space, then try again.") from error
        raise ObserverError(f"{folder} could not be written ({error.strerror}). Check the disk.") from error
