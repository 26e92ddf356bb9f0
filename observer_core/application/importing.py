"""Find the sessions among some files, and let a person check how a transcript was read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from mi_observer.observer_core.application.system import IS_THE_PROGRAM
from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.errors import NeedsChoice
from mi_observer.observer_core.formats.finding import Found, Import, find_imports
from mi_observer.observer_core.formats.names import named_role
from mi_observer.observer_core.formats.preparing import Choices, Dialogue, prepare
from mi_observer.observer_core.formats.roles import guess_roles
from mi_observer.observer_core.formats.source import is_pdf_file
from mi_observer.observer_core.formats.transcript import Columns, Transcript
from mi_observer.observer_core.roles.swapping import OPPOSITE

__all__ = ["Choices", "Dialogue", "Found", "Import", "Preview", "find_each", "find_imports", "read_dialogue"]


def find_each(
    paths: Sequence[Path], recording: Path | None = None, ignore: Callable[[Path], bool] = lambda _: False
) -> Found:
    """For a command: each argument has a result of its own, so only a folder's files are paired by their names."""
    each = [find_imports([path], ignore) for path in paths]
    found = Found(
        [item for one in each for item in one.imports],
        [problem for one in each for problem in one.problems],
        [path for one in each for path in one.skipped],
    )
    if recording and found.imports:
        if len(found.imports) > 1 or not found.imports[0].transcript:
            raise ObserverError("--recording goes with one transcript, as in TRANSCRIPT --recording FILE.")
        found.imports[0] = replace(found.imports[0], recording=recording, tracks=())
    return found


def read_dialogue(item: Import, choices: Choices | None = None, columns: str | None = None) -> Dialogue | None:
    """None for sound alone."""
    return prepare(_read(item.transcript, columns), choices) if item.transcript else None


def _read(path: Path, columns: str | None = None) -> Transcript:
    # Imported here, as the readers' patterns would slow the window's start.
    from mi_observer.observer_core.application.reading_apart import read_apart
    from mi_observer.observer_core.formats.reading import read_transcript

    return (read_apart if IS_THE_PROGRAM.is_set() and is_pdf_file(path) else read_transcript)(path, columns)


class Preview:
    """A transcript as it would be imported. After each choice, `dialogue` and `notes` are up to date."""

    def __init__(self, path: Path) -> None:
        self.transcript = _read(path)
        self.roles: dict[str, Role | None] = {}  # None where a person must choose
        self.dialogue: Dialogue | None = None  # None while something is unsettled
        self.notes: list[str] = []
        self._first_speaker: Literal["therapist", "client"] | None = None
        self._guess_roles()

    @property
    def needs_first_speaker(self) -> bool:
        return bool(self.transcript.turns) and not self.roles

    def choose_columns(self, columns: Columns) -> None:
        from mi_observer.observer_core.formats.reading import with_columns

        try:
            self.transcript = with_columns(self.transcript, columns)
        except ObserverError as error:
            self.dialogue, self.notes = None, [str(error)]
        else:
            self._guess_roles()

    def choose_role(self, speaker: str, role: Role | None) -> None:
        self.roles[speaker] = role
        self._update()

    def swap_roles(self) -> None:
        self.roles = {speaker: role and OPPOSITE[role] for speaker, role in self.roles.items()}
        self._update()

    def choose_first_speaker(self, role: Literal["therapist", "client"] | None) -> None:
        self._first_speaker = role
        self._update()

    def _guess_roles(self) -> None:
        self._guess = guess = guess_roles(self.transcript)
        asks = bool(guess.question) and not self.transcript.saved
        self.roles = {
            speaker: None if asks and (guess.roles[speaker] != "other" or named_role(speaker)) else guess.roles[speaker]
            for speaker in self.transcript.speakers
        }
        self._asked = asks
        self._update()

    def _update(self) -> None:
        self.dialogue = None
        chosen = {speaker: role for speaker, role in self.roles.items() if role}
        if len(chosen) < len(self.roles):
            self.notes = [f"{self._guess.question} Choose each speaker's role."]
            return
        as_guessed = not chosen or (chosen == self._guess.roles and not self._asked)
        try:
            choices = Choices(roles=None if as_guessed else chosen, first_speaker=self._first_speaker)
            self.dialogue = prepare(self.transcript, choices)
        except ObserverError as error:
            self.notes = [error.cause if isinstance(error, NeedsChoice) else str(error)]
        else:
            self.notes = list(self.dialogue.warnings)
