"""Read a transcript again as a person settled it in the preview."""

from pathlib import Path

from mi_observer.observer_core.application.importing import Preview
from mi_observer.observer_core.library.waiting import Settled


def settled_in(preview: Preview) -> Settled:
    table, lines = preview.transcript.table, preview.dialogue.utterances if preview.dialogue else ()
    first = lines[0].role if lines and preview.needs_first_speaker else None
    roles = {speaker: role for speaker, role in preview.roles.items() if role}
    return Settled(roles, dict(table.columns) if table else None, None if first == "other" else first)


def previewed(path: Path, settled: Settled | None) -> Preview:
    """With a person's choices made again, as far as they still fit the file."""
    preview = Preview(path)
    if settled:
        if settled.columns and (table := preview.transcript.table) and settled.columns != table.columns:
            preview.choose_columns(settled.columns)
        for speaker in settled.roles.keys() & preview.roles.keys():
            preview.choose_role(speaker, settled.roles[speaker])
        if settled.first_speaker:
            preview.choose_first_speaker(settled.first_speaker)
    return preview
