"""The form as a Word document."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

import docx
from docx.shared import Mm, Pt, RGBColor

from mi_observer.observer_core.formats.miti_form.content import SMALL_PRINT, FormContent
from mi_observer.observer_core.formats.own import FORM_TITLE

_WIDTH, _MARGIN = 178, 16  # millimetres
_MUTED = RGBColor.from_string("586273")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def form_docx(form: FormContent) -> bytes:
    document = _blank()
    document.add_heading(FORM_TITLE, 1)
    facts = [(*left, *right) for left, right in zip(form.facts[::2], form.facts[1::2], strict=True)]
    _table(document, facts, (16, 36, 12, 36), bold=(0, 2))
    source = document.add_paragraph()
    source.paragraph_format.space_before = Pt(6)
    _run(source, form.source).bold = True
    for caution in form.cautions:
        _run(document.add_paragraph(), caution)
    for table in form.tables:
        document.add_heading(table.title, 2)
        headings = _table(document, [table.headings, *table.rows], table.widths, bold=(1,)).rows[0]
        for cell in headings.cells:
            cell.paragraphs[0].runs[0].bold = True
    small_print = document.add_paragraph()
    small_print.paragraph_format.space_before = Pt(6)
    _run(small_print, SMALL_PRINT, small=True)
    if form.comments:
        _run(document.add_heading(level=2), form.comments_title)
    for heading, text in form.comments:
        _run(document.add_heading(level=3), heading)
        for paragraph in filter(str.strip, text.splitlines()):
            _run(document.add_paragraph(), paragraph)
    document.save(content := BytesIO())
    return content.getvalue()


def _blank() -> Any:
    document = docx.Document()
    about, page, normal = document.core_properties, document.sections[0], document.styles["Normal"]
    about.title, about.author, about.comments = FORM_TITLE, "MI Observer", ""
    about.created = about.modified = datetime.now(UTC)
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(_MARGIN)
    page.footer_distance = Mm(8)
    normal.font.name, normal.font.size = "Arial", Pt(9)
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(4), 1
    document.styles["Heading 1"].paragraph_format.space_before = 0
    _run(page.footer.paragraphs[0], "Confidential  ·  MI Observer", small=True)
    return document


def _table(document: Any, rows: Sequence[Sequence[str]], widths: Sequence[int], bold: Sequence[int]) -> Any:
    table = document.add_table(len(rows), len(widths), "Table Grid")
    table.autofit = False
    for place, (column, share) in enumerate(zip(table.columns, widths, strict=True)):
        column.width = Mm(_WIDTH * share / 100)
        for cell, texts in zip(column.cells, rows, strict=True):
            cell.width, paragraph = column.width, cell.paragraphs[0]
            paragraph.paragraph_format.space_before = paragraph.paragraph_format.space_after = Pt(1)
            paragraph.paragraph_format.keep_with_next = texts is not rows[-1]
            text, _, explanation = texts[place].partition("\n")
            _run(paragraph, text).bold = place in bold
            if explanation:
                _run(paragraph, "\n" + explanation, small=True)
    return table


def _run(paragraph: Any, text: str, *, small: bool = False) -> Any:
    run = paragraph.add_run(_NOT_IN_XML.sub(" ", text))
    if small:
        run.font.size, run.font.color.rgb = Pt(8), _MUTED
    return run
