"""The lines of a PDF, with a tab wherever a gap sets columns apart."""

import math
import re
import threading
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from mi_observer.observer_core.dialogue import SetAside
from mi_observer.observer_core.formats.errors import NotATranscript, OverLimit, SpeechWouldBeLost
from mi_observer.observer_core.formats.prose import is_name
from mi_observer.observer_core.formats.source import MOST_MEGABYTES, MOST_PAGES, check_words, whole_characters
from mi_observer.observer_core.formats.times import STAMP
from mi_observer.observer_core.formats.transcript import LINE_HYPHEN, Block, Content, some_numbers

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe in two threads
_LABEL = re.compile(r"\w+(?: \w+)?(?=:)")
# PDFium joins a line that ends in a hyphen to the next with "\2", even if the next begins with a label or a number.
_WORD = re.compile(r"\S*?\x02(?=[A-Z\d\[(])|\S+")
_ALIGNED = 3  # points


@dataclass
class _Run:
    """Words on one line, with no wide gap between them."""

    page: int
    line: int  # through the whole file
    text: str
    left: float
    right: float
    top: float
    after_gap: bool


def pdf_content(content: bytes, name: str) -> Content:
    import pypdfium2

    _check_unpacked(content, name)
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(content)) as document:
            if (pages := len(document)) > MOST_PAGES:
                raise OverLimit(name, f"{MOST_PAGES:,} pages")
            pictures = _check_text(document, name)
            runs = _with_whole_names(_runs(document))
    except pypdfium2.PdfiumError as error:
        raise NotATranscript(f"{name} is a damaged PDF, or has a password. Save it again, or as .docx.") from error
    if not runs:
        raise NotATranscript(f"{name} holds no text, and may be a scan. Have its text recognised, and save it again.")
    if inner := [page for page in pictures if 1 < page < pages]:
        raise SpeechWouldBeLost(f"Page {some_numbers(inner)} of {name} is only a picture. Have its text recognised.")
    margin, blocks, aside = _margin(runs), [], []
    on_pages = ([run.line for run in page] for _, page in groupby(runs, lambda run: run.page))
    edges = {lines[side] for lines in on_pages for side in (0, -1)}
    for number, (_, grouped) in enumerate(groupby(runs, lambda run: run.line), 1):
        line = sorted(grouped, key=lambda run: run.left)
        kept = rf"{STAMP}|\d{{1,4}}" if line[0].line in edges else STAMP  # a page's number shows its header for one
        notes = [run for run in line if run.left >= margin and not re.fullmatch(kept, run.text)]
        aside += [SetAside(number, "note", run.text) for run in notes]
        if text := "\t".join(run.text for run in line if run not in notes):
            blocks.append(Block(number, text, page=line[0].page, after_gap=line[0].after_gap))
    warnings = [f"Page {page} of {name} is only a picture, and was not read." for page in pictures]
    return Content(blocks, aside=aside, warnings=warnings)


def _check_unpacked(content: bytes, name: str) -> None:
    """PDFium would unpack and lay out a page of any size."""
    room, view = MOST_MEGABYTES * 2**20, memoryview(content)
    for stream in re.finditer(rb"(?<!end)stream\r?\n", content):
        about = content[max(stream.start() - 500, 0) : stream.start()].rpartition(b" obj")[2]
        if not re.search(rb"/Subtype\s*/Image|/Length1", about):  # neither pictures nor fonts are laid out
            unpacker = zlib.decompressobj()
            with suppress(zlib.error):
                for place in range(stream.end(), len(content), 4096):
                    room -= len(unpacker.decompress(view[place : place + 4096]))
                    if unpacker.eof or room < 0:
                        break
        if room < 0:
            raise OverLimit(name, f"{MOST_MEGABYTES} MB of unpacked pages")


def _check_text(document: Any, name: str) -> list[int]:
    """Count the words before the slow work of placing them. Returns the pages that are only a picture."""
    import pypdfium2.raw

    words, pictures = 0, []
    for number, page in enumerate(document, 1):
        with closing(page):
            found = len(page.get_textpage().get_text_range().split())
            check_words(words := words + found, name)
            if not found and any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                pictures.append(number)
    return pictures


def _runs(document: Any) -> Iterator[_Run]:
    """In the order in which they were drawn, which keeps the lines of a table's cell together."""
    from pypdfium2 import PdfiumError
    from pypdfium2.raw import FPDFText_GetUnicode

    line = 0
    for number, page in enumerate(document, 1):
        with closing(page):
            letters = page.get_textpage()
            codes = (FPDFText_GetUnicode(letters, index) for index in range(letters.count_chars()))
            text = "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes)
            run, floor, passed = None, None, 0
            for word in _WORD.finditer(text):
                left, bottom, _, top = letters.get_charbox(word.start(), loose=True)
                _, last_bottom, right, _ = letters.get_charbox(word.end() - 1, loose=True)
                if not math.isfinite(left + bottom + top + last_bottom + right):
                    raise PdfiumError("A word has no place on its page.")
                said = whole_characters(re.sub("\2$", "-", word[0])).replace("\2", LINE_HYPHEN)
                begins_line = not run or "\n" in text[passed : word.start()] or passed == word.start()
                if run and not begins_line and abs(left - run.right) < (top - bottom) * 0.75:
                    run.text, run.right = f"{run.text} {said}", right
                else:
                    yield from [run] if run else []
                    line += begins_line
                    after_gap = floor is not None and floor - top > (top - bottom) * 0.7
                    run = _Run(number, line, said, left, right, top, after_gap)
                floor, passed = last_bottom, word.end()
            yield from [run] if run else []


def _with_whole_names(runs: Iterable[_Run]) -> list[_Run]:
    """In a narrow cell a name wraps, and then the words beside it begin higher up than its second line."""
    kept: list[_Run] = []
    moved: dict[int, int] = {}  # lines
    for run in runs:
        if len(kept) > 1 and (first := kept[-2]).page == run.page:
            second, name = kept[-1], f"{first.text} {kept[-1].text}"
            is_wrapped = abs(first.left - second.left) < _ALIGNED < min(first.top, run.top) - second.top
            if is_wrapped and run.left > max(first.right, second.right) and len(name) < 40 and is_name(name):
                first.text, moved[run.line] = name, first.line
                kept.pop()
        run.line = moved.get(run.line, run.line)
        kept.append(run)
    return kept


def _margin(runs: list[_Run]) -> float:
    """Where a column of codes or comments begins, to the right of the speech."""
    sizes, counts = Counter[int](), Counter[int]()
    for run in runs:
        sizes[round(run.left)] += len(run.text)
        counts[round(run.left)] += 1
    main = min(left for left, size in sizes.items() if size >= max(sizes.values()) / 3)
    edges = sorted(run.right for run in runs if abs(run.left - main) < _ALIGNED)
    margin = edges[len(edges) * 9 // 10]
    if not any(count >= 3 and left > margin for left, count in counts.items()):
        return float("inf")
    labels = [
        {found[0] for run in runs if (run.left >= margin) == side and (found := _LABEL.match(run.text))}
        for side in (False, True)
    ]
    in_margin = sum(len(run.text) for run in runs if run.left >= margin)
    is_speech = labels[0] & labels[1] or in_margin > 0.6 * sizes.total()  # as on a page set in two columns
    return float("inf") if is_speech else margin
