"""Destroy a database's file."""

import os
from contextlib import suppress
from pathlib import Path

UNFINISHED = ".part"
PAGE = 4096


def destroy(path: Path) -> None:
    """A database's key comes from the salt at its start, and so goes with it."""
    for each in (path, path.with_name(path.name + "-journal")):
        # A full disk may refuse even an overwrite, and deleting is how the user makes room.
        with suppress(OSError), each.open("r+b", buffering=0) as file:
            file.write(os.urandom(PAGE))
            os.fsync(file.fileno())
        each.unlink(missing_ok=True)
