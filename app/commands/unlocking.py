"""Open the library for a terminal command."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from getpass import getpass

from mi_observer.app.terminal import printable
from mi_observer.observer_core.application.workspace import Workspace, unlocked_workspace
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.progress import TerminalProgress


def unlocked(
    options: ModelOptions | None = None, *, create: bool = False, ask: Callable[[str], str] | None = None
) -> AbstractContextManager[Workspace]:
    return unlocked_workspace(ask or ask_secret, tell, TerminalProgress(), options, create=create)


def tell(text: str) -> None:
    print(printable(text), file=sys.stderr)


def ask_secret(prompt: str) -> str:
    if not sys.stdin.isatty():
        raise ObserverError("The library needs a passphrase. Set OBSERVER_PASSPHRASE, or run this in a terminal.")
    try:
        return getpass(prompt)
    except EOFError as error:
        raise ObserverError("No passphrase was given, so nothing was done.") from error
