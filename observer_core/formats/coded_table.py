"""A table of people's codes, as training data."""

from dataclasses import dataclass, replace
from pathlib import Path

from mi_observer.observer_core.codes import ROLE_CODES, Code, Role
from mi_observer.observer_core.dialogue import Turn
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.names import named_role
from mi_observer.observer_core.formats.preparing import Choices, settle_roles, with_speakers
from mi_observer.observer_core.formats.reading import read_transcript
from mi_observer.observer_core.formats.typed_codes import read_code


@dataclass(frozen=True)
class CodedLine:
    role: Role
    text: str
    code: Code | None  # None where the cell is empty
    substantive: bool | None


def read_coded_table(path: Path, therapist: str | None = None) -> dict[str, list[CodedLine]]:
    """Each session's lines, by its name in the session column, or by the file's stem if there is none.

    A code that is unknown, or belongs to the other role, is refused: a model would learn from the slip.
    """
    transcript = read_transcript(path)
    transcript = with_speakers(transcript.as_written or transcript, Choices())
    codes = dict(next(iter(transcript.codes.values()), {}))
    if transcript.saved:  # of our own export, only what a person chose
        lines = zip(transcript.turns, transcript.saved.utterances, strict=True)
        codes = {turn.number: line.code for turn, line in lines if line.reviewed and line.code} | codes
    labels = filter(None, map(read_code, codes.values()))
    if transcript.miti and not any(code in ROLE_CODES["therapist"] for code, _ in labels):
        raise ObserverError(f"{path.name} holds MITI codes. A table to train on needs MISC's.")
    if not codes:
        raise ObserverError(f"{path.name} holds no codes. It needs columns headed speaker, text and code.")
    sessions: dict[str, list[Turn]] = {}
    for row in transcript.turns:
        if row.text.strip():
            sessions.setdefault(transcript.sessions.get(row.number) or path.stem, []).append(row)
    result = {}
    for session, rows in sessions.items():
        roles = _roles_by_code(rows, codes) if therapist is None else None
        choices = Choices(therapist, roles, keep_rows=True)
        settled, _ = settle_roles(replace(transcript, turns=tuple(rows), sessions={}), choices)
        result[session] = [_line(row, codes.get(row.number, ""), settled[row.speaker], path.name) for row in rows]
    return result


def _roles_by_code(rows: list[Turn], codes: dict[int, str]) -> dict[str, Role] | None:
    """Each role has codes of its own, so a speaker's codes say who it is, whatever the name."""
    votes: dict[str, list[bool]] = {row.speaker: [] for row in rows}
    for row in rows:
        if label := read_code(codes.get(row.number, "")):
            votes[row.speaker].append(label[0] in ROLE_CODES["therapist"])
    if not all(votes.values()) or any(map(named_role, votes)):
        return None
    return {speaker: "therapist" if 2 * sum(own) > len(own) else "client" for speaker, own in votes.items()}


def _line(row: Turn, code: str, role: Role, name: str) -> CodedLine:
    label = read_code(code)
    if code and (label is None or label[0] not in ROLE_CODES[role]):
        raise ObserverError(
            f"The code in row {row.number} of {name} is not one for the {role}. "
            "Use one of the eleven codes or MISC 2.5's, or leave the cell empty."
        )
    return CodedLine(role, " ".join(row.text.split()), *(label or (None, None)))
