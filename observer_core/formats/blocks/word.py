"""The paragraphs and tables of a Word document, with its tracked changes accepted."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from mi_observer.observer_core.dialogue import SetAside
from mi_observer.observer_core.formats.source import MOST_COLUMNS
from mi_observer.observer_core.formats.transcript import Block, Content

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # a second copy of a text box
_MARKS = {f"{_W}{tag}": "\n" for tag in ("p", "br", "cr")} | {f"{_W}tab": "\t", f"{_W}noBreakHyphen": "-"}
_OUTSIDE = re.compile(r"/word/(?:(header|footer)|comments|footnotes|endnotes)\d*\.xml")


def word_content(content: bytes) -> Content:
    # python-docx's own text skips tracked insertions, content controls and text boxes.
    import docx
    from docx.oxml.parser import parse_xml
    from lxml import etree

    document = docx.Document(BytesIO(content))
    body = document.element.body
    etree.strip_elements(body, f"{_W}del", f"{_W}moveFrom", f"{_W}tabs", _FALLBACK, with_tail=False)
    blocks, after_gap = [], False
    for number, part in enumerate(_parts(body), 1):
        if part.tag == f"{_W}tr":
            cells = tuple(_cells(part))[:MOST_COLUMNS]
            blocks.append(Block(number, "\t".join(cells), cells=cells))
        elif text := _text(part):
            style = part.find(f"{_W}pPr/{_W}pStyle")
            is_heading = style is not None and style.get(f"{_W}val", "").startswith(("Heading", "Title", "Subtitle"))
            blocks.append(Block(number, text, after_gap=after_gap, is_heading=is_heading, is_italic=_is_italic(part)))
        after_gap = not blocks or blocks[-1].number != number
    aside = [
        SetAside(0, "header" if found[1] else "note", _text(parse_xml(part.blob)))
        for part in document.part.package.iter_parts()
        if (found := _OUTSIDE.fullmatch(part.partname))
    ]
    return Content(blocks, unit="paragraph", aside=aside)


def _parts(element: Any) -> Iterator[Any]:
    """Paragraphs and rows, in order. A row of one cell is only a frame around paragraphs."""
    for child in element:
        if child.tag == f"{_W}p" or (child.tag == f"{_W}tr" and len(child.findall(f"{_W}tc")) > 1):
            yield child
        else:
            yield from _parts(child)


def _cells(row: Any) -> Iterator[str]:
    for each in row:
        if each.tag in (f"{_W}tc", f"{_W}sdt"):
            yield _text(each)
            if (span := each.find(f"{_W}tcPr/{_W}gridSpan")) is not None:
                yield from [""] * min(int(span.get(f"{_W}val")) - 1, MOST_COLUMNS)


def _is_italic(paragraph: Any) -> bool:
    marks = (run.find(f"{_W}rPr/{_W}i") for run in paragraph.iter(f"{_W}r") if _text(run))
    return all(mark is not None and mark.get(f"{_W}val") not in ("0", "false") for mark in marks)


def _text(element: Any) -> str:
    return "".join(_MARKS.get(part.tag) or part.text or "" for part in element.iter(f"{_W}t", *_MARKS)).strip()
