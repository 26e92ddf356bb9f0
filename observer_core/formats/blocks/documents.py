"""Lines of text, and what all documents have in common: paragraphs with tables among them."""

import re
from dataclasses import replace
from itertools import groupby

from mi_observer.observer_core.dialogue import SetAside
from mi_observer.observer_core.formats.columns import cell, table_of
from mi_observer.observer_core.formats.errors import NotATranscript
from mi_observer.observer_core.formats.prose import is_sentence, is_spoken
from mi_observer.observer_core.formats.source import (
    MOST_COLUMNS,
    check_brackets,
    check_length,
    check_lines,
    whole_characters,
)
from mi_observer.observer_core.formats.transcript import Block, Content, Table, words_in
from mi_observer.observer_core.formats.turns.notes import DETAIL

_BREAK = re.compile("[\n\v\x85\u2028\u2029]")
_CELL, _ROW = "\ue000", "\ue001"
_MARKS = {"cell": _CELL, "row": rf"{_ROW}\row "}


def lines_of(text: str) -> list[Block]:
    blocks, page, after_gap = [], 1, False
    for number, line in enumerate(text.split("\n"), 1):
        for index, sheet in enumerate(line.split("\f")):
            page += index > 0
            for part in _BREAK.split(sheet):
                if part.strip():
                    blocks.append(Block(number, part, page=page, after_gap=after_gap))
                after_gap = not part.strip()
    return blocks


def rich_text(text: str, name: str) -> str:
    """With marks that end a table's cells and rows, for `rich_content` or `without_marks`."""
    from striprtf.striprtf import rtf_to_text

    check_brackets(re.sub(r"\\[\\{}]|[\[\]]", "", text), name)
    check_lines(text.count("\\par") - text.count("\\pard"), name)
    try:
        marked = re.sub(r"\\\\|\\(cell|row)(?![a-z]) ?", lambda found: _MARKS.get(found[1], found[0]), text)
        plain = rtf_to_text(marked, errors="replace")
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise NotATranscript(f"{name} is a damaged RTF file. Save it again, or as .docx.") from error
    check_length(plain, name)
    return whole_characters(plain)


def rich_table(text: str) -> Table | None:
    """The table in what `rich_text` gave, if that is where its dialogue is."""
    parts: list[str | tuple[str, ...]] = []
    for stretch in text.split(_ROW + "\n") if _ROW in text else ():
        first, *others = stretch.split(_CELL)
        *above, first = first.split("\n")
        parts += [*above, tuple(map(str.strip, [first, *others[:-1]]))[:MOST_COLUMNS] if others else first]
        parts += [rest for rest in others[-1:] if rest.strip()]
    blocks = [
        Block(number, "\t".join(part), cells=part) if isinstance(part, tuple) else Block(number, part)
        for number, part in enumerate(parts, 1)
        if part
    ]
    return main_table(Content(blocks))


def without_marks(text: str) -> str:
    return text.replace(_CELL, "\t").replace(_ROW, "")


def main_table(document: Content) -> Table | None:
    """The document as a table, if that is where its dialogue is. A table may be broken over pages."""
    in_tables = enumerate(block for block in document.blocks if block.cells)
    tables = [[row for _, row in rows] for _, rows in groupby(in_tables, lambda each: each[1].number - each[0])]
    if not tables:
        return None
    largest = max(tables, key=_size)
    width, is_alone = _width(largest), len(tables) == 1
    tables = [rows for rows in tables if rows is largest or not _is_a_form(rows)]
    rows = [
        row
        for rows in tables
        if _width(rows) == width and (is_alone or any(is_sentence(each) for row in rows for each in row.cells))
        for row in rows
    ]
    cells = {row.number: row.cells for row in rows}
    rest = [block for block in document.blocks if block.number not in cells]
    if width < 2 or not rows:
        return None
    table = table_of(tuple(cells.get(number, ()) for number in range(1, rows[-1].number + 1)))
    speakers = {" ".join(words_in(cell(row, table.columns.get("speaker")))).casefold() for row in table.body} - {""}
    for block in rest:  # speech between the tables, or a turn typed below them
        label, _, said = block.text.replace("\t", ":").partition(":")
        inside = rows[0].number < block.number < rows[-1].number and is_sentence(block.text)
        if (" ".join(words_in(label)).casefold() in speakers and is_sentence(said)) or (inside and is_spoken(label)):
            return None
    if _size(rest) > _size(rows) and (table.header is None or "speaker" not in table.columns):
        return None
    return replace(table, outside=(*document.aside, *(SetAside(block.number, "header", block.text) for block in rest)))


def without_cells(document: Content) -> Content:
    """Each row as a line with tabs in it, and each line of a paragraph as a block."""
    blocks = [
        replace(block, text=line, cells=(), after_gap=block.after_gap and not index)
        for block in document.blocks
        for index, line in enumerate(_BREAK.split(block.text))
        if line.strip()
    ]
    return replace(document, blocks=blocks)


def _is_a_form(rows: list[Block]) -> bool:
    """Details such as the date and the typist, where no label comes twice."""
    labels = [row.cells[0].strip(": ") for row in rows]
    is_said = any(is_spoken(text) for row in rows for text in row.cells[1:])
    return len(set(labels)) == len(labels) and any(map(DETAIL.fullmatch, labels)) and not is_said


def _size(blocks: list[Block]) -> int:
    return sum(len(block.text) for block in blocks)


def _width(rows: list[Block]) -> int:
    return max(len(row.cells) for row in rows)
