"""`observer delete`: destroy a session's keys, and say where copies remain."""

import argparse
import sys
from contextlib import suppress

from mi_observer.app.commands.model_flags import Commands
from mi_observer.app.terminal import printable
from mi_observer.observer_core.errors import ObserverError


def register(commands: Commands) -> None:
    parser = commands.add_parser("delete", help="delete a session for good")
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--yes", action="store_true", help="do not ask first")
    parser.set_defaults(run=run)


def run(flags: argparse.Namespace) -> int:
    from mi_observer.app.commands.unlocking import unlocked

    with unlocked() as workspace:
        _, copies = workspace.sessions.before_deleting(flags.id)
        if not (flags.yes or _agrees(flags.id)):
            raise ObserverError("Nothing was deleted. To delete without being asked, pass --yes.")
        workspace.sessions.delete(flags.id)
    print(f"Deleted {flags.id}. " + ("These may still hold a copy:" if copies else "No other copy is known."))
    for copy in copies:
        print(f"  {printable(str(copy))}")
    return 0


def _agrees(session_id: str) -> bool:
    if sys.stdin.isatty():
        with suppress(EOFError):
            return input(f"Delete session {session_id} for good? [y/N] ").strip().lower() in ("y", "yes")
    return False
