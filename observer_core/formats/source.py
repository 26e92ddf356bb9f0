"""Open a file within the limits, which lie far above any real session."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.errors import NotATranscript, OverLimit

MOST_MEGABYTES = 20
MOST_UNPACKED_MEGABYTES = 100
MOST_ROWS = 200_000
MOST_COLUMNS = 200
MOST_WORDS = 500_000
MOST_PAGES = 1_000
MOST_PARTS = 2_000_000  # tags or cells
MOST_BRACKETS = 300_000
DEEPEST = 200
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]  # of those that fit, the first is taken


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MOST_MEGABYTES * 2**20:
            raise OverLimit(path.name, f"{MOST_MEGABYTES} MB")
        return path.read_bytes()
    except FileNotFoundError as error:
        raise NotATranscript(f"{path} does not exist. Check the name and the folder.") from error
    except OSError as error:
        raise NotATranscript(f"{path.name} cannot be read ({error.strerror}). Choose a file you can open.") from error


def is_pdf(content: bytes) -> bool:
    return b"%PDF-" in content[:20]


def is_pdf_file(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return is_pdf(file.read(20))
    return False


def decoded(content: bytes, name: str) -> str:
    """With plain line ends."""
    from charset_normalizer import from_bytes

    fitting = from_bytes(content, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    text = str(min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default="\0"))
    if text.count("\0") > len(text) // 300:  # a stray one is only padding
        raise NotATranscript(f"{name} is not text. Export the transcript again, as text, Word, VTT or a table.")
    return text.lstrip("\ufeff").replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


def whole_characters(text: str) -> str:
    """RTF, PDF and JSON can hold the two halves of a character apart, or one alone."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def check_length(text: str, name: str) -> None:
    check_lines(text.count("\n"), name)
    check_words(len(text.split(maxsplit=MOST_WORDS)), name)


def check_lines(count: int, name: str) -> None:
    if count > MOST_ROWS:
        raise OverLimit(name, f"{MOST_ROWS:,} lines")


def check_words(count: int, name: str) -> None:
    if count > MOST_WORDS:
        raise OverLimit(name, f"{MOST_WORDS:,} words")


def check_parts(count: int, name: str) -> None:
    if count > MOST_PARTS:
        raise OverLimit(name, f"{MOST_PARTS:,} tags or cells")


def check_depth(depth: int, name: str) -> None:
    if depth > DEEPEST:
        raise OverLimit(name, f"{DEEPEST} levels of nesting")


def check_brackets(text: str, name: str) -> None:
    """Of JSON or RTF, before a parser builds or descends into them."""
    if text.count("{") + text.count("[") > MOST_BRACKETS:
        raise OverLimit(name, f"{MOST_BRACKETS:,} objects, lists or groups")
    depth = 0
    for bracket in re.sub(r"[^\[\]{}]+", "", text):
        depth += 1 if bracket in "[{" else -1
        if depth > DEEPEST:
            check_depth(depth, name)


@contextmanager
def office_file(content: bytes, name: str) -> Iterator[zipfile.ZipFile]:
    """Word and Excel files are archives of XML. Python never unpacks more than an archive declares."""
    try:
        archive = zipfile.ZipFile(BytesIO(content))
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_MEGABYTES * 2**20:
            raise OverLimit(name, f"{MOST_UNPACKED_MEGABYTES} MB unpacked")
        parts = [archive.read(part) for part in archive.infolist() if part.filename.endswith(".xml")]
        check_lines(sum(xml.count(b"</row>") + xml.count(b"</w:p>") for xml in parts), name)
        check_parts(sum(xml.count(b"<") - xml.count(b"</") for xml in parts), name)
        if sum(xml.count(b" ") for xml in parts) > MOST_WORDS:
            check_words(sum(len(re.sub(rb"<[^<>]*>", b"", xml).split(maxsplit=MOST_WORDS)) for xml in parts), name)
        del parts
        yield archive
    except ObserverError:
        raise
    except Exception as error:  # the errors of the archive, XML and document readers share no narrower base
        raise damaged_office_file(name) from error


def damaged_office_file(name: str) -> NotATranscript:
    return NotATranscript(f"{name} is damaged, has a password, or is no Word or Excel file. Save it again.")
