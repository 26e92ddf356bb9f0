"""The one way that files are written: whole or not at all, and readable by their owner alone."""

import os
import secrets
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO

from mi_observer.observer_core.errors import ObserverError

_DRAFT = ".mi-observer-{}.part"
_ABANDONED = 600  # seconds since a draft was last written to
_WAITS_FOR_READERS = (0.01, 0.03, 0.1, 0.3, 0.6, 1.0) if sys.platform == "win32" else ()  # seconds


class CannotWrite(ObserverError):
    """The disk is full, or the place cannot be written to. What was there before is untouched."""


class WouldDestroy(ObserverError):
    """Not even the user's say-so lifts this: a slip in a file's name must not cost a recording."""


def check_output(path: Path, is_same_kind: Callable[[Path], bool]) -> None:
    """An output may replace an earlier output of its own kind, or an empty file, and nothing else."""
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or is_same_kind(path))):
        raise WouldDestroy(f"{path} is not an earlier output of this kind, so it was left alone. Choose another name.")


def write(path: Path, content: bytes) -> None:
    """For content that may hold words in the clear, of which a kill must leave no stray copy."""
    with _drafting(path) as draft:
        with suppress(OSError):  # a disk without hard links; a full one fails again below
            _write_then_name(draft, content)
        if not draft.exists():
            with _synced(draft) as file:
                file.write(content)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """For content too large to hold in memory. The file can be read back before it takes the path's place."""
    with _drafting(path) as draft, _synced(draft) as file:
        yield file


def move(source: Path, target: Path) -> None:
    """Windows refuses while any program has either open, as another of ours or a virus scanner may for a moment."""
    for wait in _WAITS_FOR_READERS:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(wait)
    source.replace(target)


@contextmanager
def _drafting(path: Path) -> Iterator[Path]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(_DRAFT.format(secrets.token_hex(6)))
    try:
        _clear_abandoned(target.parent)
        yield draft
        move(draft, target)
    except OSError as error:
        raise CannotWrite(
            f"{path} could not be written ({error.strerror}). Close it, free some space, or choose another place."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _synced(draft: Path) -> Iterator[BinaryIO]:
    draft.touch(0o600)
    with draft.open("w+b") as file:
        yield file
        _sync(file)


def _write_then_name(draft: Path, content: bytes) -> None:
    """Into a file that the system removes if the process dies, and that gets a lasting name only once it is whole.

    macOS has no such file, so there a draft is written as any other.
    """
    if sys.platform == "linux":
        with os.fdopen(os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, 0o600), "wb") as file:
            file.write(content)
            _sync(file)
            # Only with a folder given, which an absolute path ignores, does Python have the link followed.
            os.link(f"/proc/self/fd/{file.fileno()}", draft, src_dir_fd=file.fileno())
    elif sys.platform == "win32":
        with tempfile.NamedTemporaryFile(dir=draft.parent) as file:
            file.write(content)
            _sync(file)
            os.link(file.name, draft)


def _sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


def _clear_abandoned(folder: Path) -> None:
    for draft in folder.glob(_DRAFT.format("*")):
        with suppress(OSError):
            if abs(time.time() - draft.stat().st_mtime) > _ABANDONED:
                draft.unlink()
