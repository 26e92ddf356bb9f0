"""Why a transcript is refused."""

from pathlib import Path

from mi_observer.observer_core.errors import ObserverError


class NotATranscript(ObserverError):
    """Empty, damaged, or another kind of file."""


class NoWords(NotATranscript):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} has no words, so it is no session of its own. If it has codes, add the recording first. Then "
            'choose "Add codes from a file" in its review, or run `observer add-codes ID FILE`.'
        )


class OverLimit(ObserverError):
    def __init__(self, name: str, limit: str) -> None:
        super().__init__(f"{name} is over the limit of {limit} for a transcript. Split it into sessions.")


class SpeechWouldBeLost(ObserverError):
    """Some of its words belong to nobody. The message names the line."""


class NotEnglish(ObserverError):
    pass


class NeedsChoice(ObserverError):
    """Columns, speakers or roles are unclear. A window shows `cause` beside its controls, where a command has flags."""

    def __init__(self, cause: str, flags: str) -> None:
        super().__init__(f"{cause} {flags}")
        self.cause = cause


class AlreadyExists(ObserverError):
    """Ask the user, and call again with `overwrite=True`."""

    def __init__(self, path: Path, remedy: str = "delete that file first") -> None:
        super().__init__(f"{path} already exists. Choose another name, or {remedy}.")
        self.path = path


def nobodys_speech(unit: str, number: int, name: str) -> SpeechWouldBeLost:
    return SpeechWouldBeLost(
        f"{unit.title()} {number} of {name} reads as speech, but is in no speaker's turn. "
        "Give it a speaker as the other turns have, or put square brackets around it if it is a note."
    )
