"""Tell a file's kind by what it holds, and open it."""

import re

from mi_observer.observer_core.formats.annotations.cacti import is_casaa
from mi_observer.observer_core.formats.annotations.elan import eaf_transcript
from mi_observer.observer_core.formats.annotations.tiers import is_eaf
from mi_observer.observer_core.formats.blocks.captions import caption_content, has_captions
from mi_observer.observer_core.formats.blocks.documents import (
    lines_of,
    main_table,
    rich_table,
    rich_text,
    without_cells,
    without_marks,
)
from mi_observer.observer_core.formats.blocks.pdf import pdf_content
from mi_observer.observer_core.formats.blocks.recognisers import parsed_json, recogniser_content
from mi_observer.observer_core.formats.blocks.sheets import sheet_tables, text_table
from mi_observer.observer_core.formats.blocks.web_page import web_page_content
from mi_observer.observer_core.formats.blocks.word import word_content
from mi_observer.observer_core.formats.errors import NotATranscript, NoWords
from mi_observer.observer_core.formats.own import FORM_TITLE, REPORT_TITLE, is_result
from mi_observer.observer_core.formats.restoring import captions_transcript, json_transcript
from mi_observer.observer_core.formats.source import (
    check_length,
    damaged_office_file,
    decoded,
    is_pdf,
    office_file,
    whole_characters,
)
from mi_observer.observer_core.formats.transcript import Content, Table, Transcript

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also any Office file with a password
_WEB_ARCHIVE = re.compile(r"(?im)^MIME-Version: 1")
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[{\[])')
_FENCE = re.compile(r"```\w*\n|//.*\n(?=\s*[{\[])")  # as when copied from a chat, or from code
_HTML = re.compile(r"<(?:!doctype html|html|head|body|meta|p|div|table|h[1-6]|pre|span|dl|ul|br)[\s/>]", re.IGNORECASE)


def content_of(content: bytes, name: str) -> Content | list[Table] | Transcript:
    """Blocks; or tables, whose columns a person may yet choose; or one of our own exports, which needs no reading."""
    if not content:
        raise NotATranscript(f"{name} is empty. Export or copy it again.")
    if is_casaa(content, name):
        raise NoWords(name)
    if content.startswith(_OLD_OFFICE):
        raise NotATranscript(f"{name} is an old Word or Excel file, or has a password. Save it as .docx or .xlsx.")
    if is_pdf(content):
        return _document(pdf_content(content, name), name)
    if content.startswith(b"PK\3\4"):
        with office_file(content, name) as archive:
            folders = {part.partition("/")[0] for part in archive.namelist()}
            if "xl" in folders:
                return sheet_tables(content, name)
            if "word" not in folders:
                raise NotATranscript(f"{name} is in a format that cannot be read. Save it as .docx, .xlsx or text.")
            document = word_content(content)
        return _document(document, name)
    return _text(decoded(content, name), name)


def _text(text: str, name: str) -> Content | list[Table] | Transcript:
    if fenced := _FENCE.match(text):
        text = "\n" + text[fenced.end() :].rstrip().removesuffix("```")
    top = text[:4000].lstrip()
    if _JSON.match(top) or (name.lower().endswith(".json") and top[:1] in "[{"):
        document = parsed_json(text, name)
        if isinstance(document, dict) and "media" in document and isinstance(page := document.get("text"), str):
            return _document(web_page_content(whole_characters(page), name), name)  # as oTranscribe saves its work
        return json_transcript(document, name) if is_result(document) else recogniser_content(document, name)
    if is_eaf(top):
        return eaf_transcript(text, name)
    if top.startswith("<") and _HTML.search(top) and "<tt " not in top:
        return _document(web_page_content(text, name), name)
    if top.startswith(("<?xml", "<tt ")):
        raise NotATranscript(f"{name} is in an XML format that cannot be read. Export it as text, VTT or SRT.")
    if _WEB_ARCHIVE.search(top):
        raise NotATranscript(f"{name} is an email or a web archive. Save the transcript as a web page, or as text.")
    check_length(text, name)
    if top.startswith("{\\rtf"):
        if table := rich_table(text := rich_text(text, name)):
            return [table]
        text = without_marks(text)
    lines = Content(lines_of(text))
    if has_captions(lines.blocks):
        return captions_transcript(text, name) or caption_content(lines, name)
    if table := text_table(text, name):
        return [table]
    if name.lower().endswith((".docx", ".xlsx")) and len(lines.blocks) < 2:
        raise damaged_office_file(name)
    return lines


def _document(document: Content, name: str) -> Content | list[Table]:
    if document.blocks and document.blocks[0].text.strip() == REPORT_TITLE:
        raise NotATranscript(f"{name} is a feedback report. To move a session, export it as JSON, or hand it over.")
    if document.blocks and document.blocks[0].text.strip() == FORM_TITLE:
        raise NotATranscript(f"{name} is a MITI form. To pass on a coding, hand the session over or send it back.")
    if table := main_table(document):
        return [table]
    lines = without_cells(document)
    return caption_content(lines, name) if has_captions(lines.blocks) else lines
