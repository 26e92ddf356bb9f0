"""Open a file within the limits, which lie far above any real session."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from mi_observer.observer_core.errors import ObserverError

MOST_MEGABYTES = 20
MOST_UNPACKED_MEGABYTES = 100
MOST_ROWS = 200_000
MOST_COLUMNS = 200
MOST_WORDS = 500_000


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MOST_MEGABYTES * 2**20:
            raise too_large(path.name, f"{MOST_MEGABYTES} MB")
        content = path.read_bytes()
    except FileNotFoundError as error:
        raise ObserverError(f"{path} does not exist. Check the name and the folder.") from error
    except OSError as error:
        raise ObserverError(f"{path.name} cannot be read ({error.strerror}). Choose a file you can open.") from error
    if not content:
        raise ObserverError(f"{path.name} is empty. Export or copy it again.")
    return content


def read_text(path: Path) -> str:
    """With plain line ends."""
    # A byte-order mark decides, or else the first of these that fits. Detectors that guess garble valid UTF-8.
    from bs4 import UnicodeDammit  # here, because it would add a tenth to the time that the window takes to open

    text = UnicodeDammit(read_bytes(path), user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
    if text is None or "\0" in text:
        raise ObserverError(f"{path.name} is not text. Export the transcript again, as text, Word, VTT or a table.")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MOST_ROWS:
        raise too_large(path.name, f"{MOST_ROWS:,} lines")
    return text


@contextmanager
def office_file(path: Path, program: str) -> Iterator[BytesIO]:
    """Word and Excel files are archives. Python never unpacks more than an archive declares."""
    content = BytesIO(read_bytes(path))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(content).infolist()) > MOST_UNPACKED_MEGABYTES * 2**20:
            raise too_large(path.name, f"{MOST_UNPACKED_MEGABYTES} MB unpacked")
        yield content
    except ObserverError:
        raise
    except Exception as error:  # the errors of the archive, XML and document readers share no narrower base
        raise ObserverError(
            f"{path.name} is damaged, has a password, or is no {program} file. Save it again from {program}."
        ) from error


def too_large(name: str, limit: str) -> ObserverError:
    return ObserverError(f"{name} is over the limit of {limit} for a transcript. Split it into sessions.")
