"""Read a transcript, in whichever shape it comes: bytes to blocks, and blocks to turns."""

from dataclasses import replace
from pathlib import Path

from mi_observer.observer_core.formats.blocks.captions import caption_content, has_captions
from mi_observer.observer_core.formats.blocks.documents import lines_of
from mi_observer.observer_core.formats.blocks.kinds import content_of
from mi_observer.observer_core.formats.columns import columns_named
from mi_observer.observer_core.formats.long_tables import long_table_transcript
from mi_observer.observer_core.formats.restoring import own_table_transcript
from mi_observer.observer_core.formats.source import read_bytes
from mi_observer.observer_core.formats.tables import table_transcript
from mi_observer.observer_core.formats.transcript import Columns, Content, Table, Transcript
from mi_observer.observer_core.formats.turns.building import turns_of_content


def read_transcript(path: Path, columns: str | None = None) -> Transcript:
    """Needs no model. `columns` is a choice such as `speaker=2,text=3`, for a table.

    Unclear columns, speakers and roles are no error here, so that a preview can ask: `prepare` refuses them.
    """
    transcript = transcript_of(read_bytes(path), path.name)
    if columns and transcript.table:
        return with_columns(transcript, columns_named(transcript.table, columns, path.name))
    return transcript


def transcript_of(content: bytes, name: str) -> Transcript:
    match content_of(content, name):
        case Content() as blocks:
            return turns_of_content(blocks, name)
        case Transcript() as own:
            return own
        case tables:
            return _from_sheets(tables, name, is_text=not content.startswith(b"PK"))


def with_columns(transcript: Transcript, columns: Columns) -> Transcript:
    """Read a table again, with the columns that the user chose."""
    assert transcript.table
    return table_transcript(replace(transcript.table, columns=columns), transcript.name)


def _from_sheets(tables: list[Table], name: str, *, is_text: bool) -> Transcript:
    dialogues = [table for table in tables if {"speaker", "text"} <= table.columns.keys()]
    dialogues.sort(key=lambda table: table.header is None)
    table = dialogues[0] if dialogues else max(tables, key=lambda table: len(table.cells))
    if all(sum(bool(cell.strip()) for cell in row) <= 1 for row in table.cells):  # text pasted into one column
        lines = Content(lines_of("\n".join("".join(row) for row in table.cells)), aside=table.outside)
        return turns_of_content(caption_content(lines, name) if has_captions(lines.blocks) else lines, name)
    own = own_table_transcript(table, name, is_guarded=is_text)
    transcript = own or long_table_transcript(table, name) or table_transcript(table, name)
    if len(dialogues) > 1:
        return transcript.warned(f"Only the first sheet of dialogue in {name} was read. Save the others on their own.")
    return transcript
