"""The paragraphs and tables of a web page. Nothing is fetched, and no script runs."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from mi_observer.observer_core.dialogue import SetAside
from mi_observer.observer_core.formats.errors import NotATranscript
from mi_observer.observer_core.formats.source import MOST_COLUMNS, check_depth, check_length, check_lines, check_parts
from mi_observer.observer_core.formats.transcript import Block, Content

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "caption"}
_BLOCKS = {
    *("p", "div", "li", "dt", "dd", "tr", "td", "th", "table", "blockquote", "pre", "section", "article"),
    *("header", "footer", "hr", "br", *_HEADINGS),
}
_UNSEEN = ("script", "style", "template", "svg", "noscript", "title")
_CONTROLS = ("nav", "button", "select", "aside", "body/header", "body/footer")
_SET_APART = re.compile(
    r"speaker|name|time|author|who|person|voice", re.IGNORECASE
)  # classes that a style sheet puts a gap after
_AROUND = re.compile(r"(?i)(?<![a-z])(?:footer|nav|navbar|menu|sidebar|breadcrumbs?|cookies?)\b|display: ?none")


def web_page_content(text: str, name: str) -> Content:
    from lxml import etree

    check_parts(text.count("<") - text.count("</"), name)
    check_lines(sum(text.count(f"<{tag}{end}") for tag in ("p", "br", "tr", "li") for end in "> /"), name)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # A browser shows what follows these two, where lxml would drop it.
    page = etree.fromstring(re.sub(r"(?i)</(?:html|body)\s*>", "", text).encode(), parser)
    if page is None:
        raise NotATranscript(f"{name} is an empty web page. Save it again.")
    depth = 0
    for event, _ in etree.iterwalk(page, ("start", "end")):
        depth += 1 if event == "start" else -1
        check_depth(depth, name)
    etree.strip_elements(page, *_UNSEEN, with_tail=False)
    check_length(etree.tostring(page, method="text", encoding="unicode").replace("\n", " "), name)
    aside = []
    for control in [*page.xpath(" | ".join(f"//{path}" for path in _CONTROLS)), *_surroundings(page)]:
        aside.append(SetAside(0, "header", " ".join(" ".join(control.itertext()).split())))
        control.clear(keep_tail=True)
    blocks: list[Block] = []
    line: list[str] = []
    for piece in (*_pieces(page), Block(0, "")):
        if isinstance(piece, str):
            line.append(piece)
            continue
        if said := "".join(line).strip():
            blocks.append(Block(len(blocks) + 1, said, is_heading=piece.is_heading, is_italic=piece.is_italic))
        if piece.cells:
            blocks.append(Block(len(blocks) + 1, piece.text, cells=piece.cells))
        line = []
    check_length("\n".join(block.text for block in blocks), name)
    return Content(blocks, unit="paragraph", aside=aside)


def _surroundings(page: Any) -> list[Any]:
    """A site's menus and footers, and what it hides. Anything long may be the transcript, whatever it is called."""
    longest = max(sum(map(len, page.itertext())) / 10, 100)
    return [
        each
        for each in page.xpath("//body//*[@class or @id or @style or @hidden]")
        if each.get("hidden") is not None or _AROUND.search(" ".join(each.get(k, "") for k in ("class", "id", "style")))
        if not _SET_APART.search(each.get("class", ""))
        if all(size < longest for size in accumulate(map(len, each.itertext())))
    ]


def _pieces(element: Any, *, in_cell: bool = False, in_pre: bool = False) -> Iterator[str | Block]:
    """Text, and a block wherever a line ends."""
    tag = element.tag
    if tag == "tr" and len(element) > 1 and not in_cell and element.find(".//table") is None:
        cells = tuple(text for each in element for text in _cell(each))[:MOST_COLUMNS]
        yield Block(0, "\t".join(cells), cells=cells)
        return
    in_pre = in_pre or tag == "pre"
    if tag in _BLOCKS:
        yield Block(0, "")
    yield _spaced(element.text, in_pre)
    for child in element:
        yield from _pieces(child, in_cell=in_cell, in_pre=in_pre)
        yield _spaced(child.tail, in_pre)
    if tag in _BLOCKS:
        is_italic = len(element) == 1 and element[0].tag in ("i", "em")
        is_italic = is_italic and not f"{element.text or ''}{element[0].tail or ''}".strip()
        yield Block(0, "", is_heading=tag in _HEADINGS, is_italic=is_italic)
    elif tag in ("cite", "time") or _SET_APART.search(element.get("class", "")):
        yield "\t"


def _cell(element: Any) -> list[str]:
    text = "".join(piece if isinstance(piece, str) else "\n" for piece in _pieces(element, in_cell=True)).strip()
    span = element.get("colspan", "")[:2]
    return [text, *[""] * (int(span) - 1 if span.isdecimal() else 0)]


def _spaced(text: str | None, in_pre: bool) -> str:
    return text or "" if in_pre else re.sub(r"[ \t\n]+", " ", text or "")
