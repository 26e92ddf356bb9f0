"""Add the codes in a file to a session that is already there: CACTI's, ELAN's, or a table's."""

from collections.abc import Sequence
from pathlib import Path

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.annotations import cacti
from mi_observer.observer_core.formats.annotations.elan import eaf_marks
from mi_observer.observer_core.formats.annotations.marks import MarkedCoding, on_lines
from mi_observer.observer_core.formats.preparing import Dialogue
from mi_observer.observer_core.formats.source import decoded, read_bytes
from mi_observer.observer_core.library.errors import WordsExpired
from mi_observer.observer_core.library.imported_codes import coding_entries, places_of
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.review.coders import MODEL
from mi_observer.observer_core.review.entries import CODE_KINDS, Entry


def is_wordless(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() == cacti.SUFFIX


def read_marks(path: Path) -> list[MarkedCoding]:
    """Of a file with times and codes, and no words."""
    content, name = read_bytes(path), path.name
    return (
        [cacti.read_casaa(content, name)] if cacti.is_casaa(content, name) else eaf_marks(decoded(content, name), name)
    )


def add_codes(session: Session, coded: Dialogue | Sequence[MarkedCoding], name: str, coded_by: str) -> list[str]:
    """All of them or none. Returns what to tell the user."""
    if session.facts.words_expired:
        raise WordsExpired("This session's words have expired, so no file's codes can be placed on them.")
    if not (session.facts.analysed and session.reviewed.lines):
        raise ObserverError("This session has no lines yet. Add the codes when it has been analysed.")
    lines = [line.said for line in session.reviewed.lines]
    if isinstance(coded, Dialogue):
        if (places := places_of(coded.utterances, lines)) is None:
            raise ObserverError(f"The words in {name} are not this session's, or its roles are the other way round.")
        placed = [(coded, places)]
    elif not session.reviewed.timed:
        raise ObserverError(f"{name} goes by times, and this session has none. Add its recording with its transcript.")
    else:
        dialogues = (on_lines(each, lines, name) for each in coded if each.coder != MODEL.name)
        placed = [(each, {line.id: line for line in each.utterances}) for each in dialogues]
    if not any(dialogue.codings or dialogue.miti for dialogue, _ in placed):
        raise ObserverError(f"{name} holds no person's codes. Check that it is the coded file.")
    if not coded_by.strip() and any(dialogue.has_unnamed_coder for dialogue, _ in placed):
        raise ObserverError(f"{name} does not say whose codes it holds. Name the coder, in the same way each time.")
    entries: list[Entry] = []
    notes: list[str] = []
    for dialogue, places in placed:
        entries += coding_entries(session.reviewed, places, dialogue, coded_by, name)
        lost = sum(row not in places for coding in dialogue.code_columns.values() for row in coding)
        notes += [*dialogue.warnings, *[f"Codes whose words are not in this session: {lost}."] * bool(lost)]
    session.add_step(entries)
    codes, ratings = (sum(entry.kind in kinds for entry in entries) for kinds in (CODE_KINDS, ("global",)))
    whose = ", ".join(dict.fromkeys(entry.author.name for entry in entries))
    added = f"Added for {whose}. Codes: {codes}." + f" Global ratings: {ratings}." * bool(ratings)
    return [added if entries else "The session already has all of these codes.", *dict.fromkeys(notes)]
