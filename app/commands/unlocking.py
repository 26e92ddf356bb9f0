"""Open the library for a terminal command."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from getpass import getpass

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import keys
from mi_observer.observer_core.library.cloud import cloud_warning
from mi_observer.observer_core.library.expiry import expire
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.vault import given_passphrase, has_keyring, library_folder


@contextmanager
def unlocked_library(*, create: bool = False) -> Iterator[Library]:
    with closing(Library(library_folder())) as library:
        if library.vault.exists:
            header = library.vault.header()
            library.unlock(given_passphrase() or _ask("Passphrase: ") if header and header.passphrase else None)
        elif create:
            library.set_up(given_passphrase() or (None if has_keyring() else _new_passphrase()))
            print(f"Made a library. Keep its recovery key somewhere safe: {library.recovery_key}", file=sys.stderr)
        else:
            raise ObserverError("There is no library yet, so no such session. Add one with `observer add FILE`.")
        for problem in filter(None, [library.warning, cloud_warning(library.folder), *expire(library)]):
            print(problem, file=sys.stderr)
        yield library


def _new_passphrase() -> str:
    return keys.checked_passphrase(_ask("Choose a passphrase for the new library: "), _ask("And again: "))


def _ask(prompt: str) -> str:
    if not sys.stdin.isatty():
        raise ObserverError("The library needs a passphrase. Set OBSERVER_PASSPHRASE, or run this in a terminal.")
    try:
        return getpass(prompt)
    except EOFError as error:
        raise ObserverError("No passphrase was given, so nothing was done.") from error
