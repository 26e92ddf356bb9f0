"""Each model file has its SHA-256 beside it, so that damage can be told from any other reason not to load."""

import hashlib
from pathlib import Path

SUFFIX = ".sha256"


def digest(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def note(file: Path, known: str | None = None) -> None:
    file.with_name(file.name + SUFFIX).write_text(known or digest(file), encoding="ascii")


def is_damaged(folder: Path) -> bool:
    noted = {path.with_suffix(""): path.read_bytes() for path in folder.glob(f"*{SUFFIX}")}
    return any(not file.is_file() or digest(file).encode() != expected for file, expected in noted.items())
