"""`observer export`: write a session, with people's corrections, to a file that is not encrypted."""

import argparse
from pathlib import Path

from mi_observer.app.commands.model_flags import Commands, add_model_flags, model_options
from mi_observer.observer_core.schemes import SCHEMES


def register(commands: Commands) -> None:
    parser = commands.add_parser("export", help="write a session to a file, in the format of its extension")
    parser.add_argument("id", metavar="ID")
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="ending in .json, .csv, .xlsx, .vtt, .html, .pdf, .eaf or .casaa"
    )
    parser.add_argument("--coded-by", metavar="NAME", default="", help="for .casaa: whose codes, if there are several")
    parser.add_argument("--scheme", choices=SCHEMES, default="", help="for .casaa: which, if they coded in both")
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")
    add_model_flags(parser)
    parser.set_defaults(run=run)


def run(flags: argparse.Namespace) -> int:
    from mi_observer.app.commands.unlocking import tell, unlocked

    with unlocked(model_options(flags)) as workspace:
        session = workspace.sessions.open(flags.id)
        workspace.sessions.code_every_line(session).raise_failure()
        if flags.file.suffix.lower() == ".casaa":
            workspace.sharing.export_codes(session, flags.file, flags.coded_by, flags.scheme, overwrite=flags.overwrite)
        else:
            workspace.sharing.export(session, flags.file, overwrite=flags.overwrite)
        for warning in workspace.sessions.warnings(session):
            tell(f"Warning: {warning}")
        tell(workspace.sharing.NOT_ENCRYPTED)
    return 0
