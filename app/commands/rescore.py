"""`observer rescore`: give a saved session another scheme or target behaviour."""

import argparse

from mi_observer.app.commands.model_flags import Commands, add_model_flags, model_options
from mi_observer.app.terminal import printable
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.schemes import SCHEMES


def register(commands: Commands) -> None:
    parser = commands.add_parser("rescore", help="give a session another scheme or target, keeping people's edits")
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--scheme", choices=SCHEMES, help="the codes and scores to show")
    parser.add_argument("--target", metavar="TEXT", help='the behaviour to change; with "", one is proposed')
    add_model_flags(parser)
    parser.set_defaults(run=run)


def run(flags: argparse.Namespace) -> int:
    from mi_observer.app.commands.unlocking import tell, unlocked

    if flags.scheme is None and flags.target is None:
        raise ObserverError("Say what to change, with --scheme or --target.")
    with unlocked(model_options(flags)) as workspace:
        session = workspace.sessions.open(flags.id)
        if task := workspace.sessions.rescore(session, flags.scheme, flags.target):
            task.raise_failure()
        for warning in workspace.sessions.warnings(session):
            tell(f"Warning: {printable(warning)}")
        tell("Coded again. The earlier analysis is kept." if task else "Saved.")
    return 0
