"""How far the first run has got. It is kept in the clear beside the library, as it is needed before any key."""

from contextlib import suppress
from pathlib import Path

from mi_observer.observer_core.library.vault import Vault, library_folder

STEPS = ("Privacy", "Your library", "Models", "Microphone", "Your voice", "Demo")
DONE = "done"


def step_due() -> str | None:
    with suppress(OSError, ValueError):
        return step if (step := _file().read_text(encoding="utf-8")) in STEPS else None
    return None if Vault(library_folder()).exists else STEPS[0]


def note_step(step: str) -> None:
    """Once it is over, looking at a step again does not reopen it."""
    with suppress(OSError):  # at worst it starts from the beginning again
        if step_due():
            _file().parent.mkdir(parents=True, exist_ok=True)
            _file().write_text(step, encoding="utf-8")


def _file() -> Path:
    return library_folder().with_name("first-run")
