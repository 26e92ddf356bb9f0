"""`observer add-codes`: add someone's codes, from CACTI, ELAN or a table, to a session in the library."""

import argparse
from pathlib import Path

from mi_observer.app.commands.analyze import add_transcript_flags, transcript_choices
from mi_observer.app.commands.model_flags import Commands, add_model_flags, model_options


def register(commands: Commands) -> None:
    parser = commands.add_parser("add-codes", help="add the codes in a .casaa, an .eaf or a table to a session")
    parser.add_argument("id", metavar="ID")
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument("--coded-by", metavar="NAME", default="", help="whose codes they are, if the file does not say")
    add_transcript_flags(parser)
    add_model_flags(parser)
    parser.set_defaults(run=run)


def run(flags: argparse.Namespace) -> int:
    from mi_observer.app.commands.unlocking import tell, unlocked
    from mi_observer.observer_core.application.studies import Studies

    with unlocked(model_options(flags)) as workspace:
        for note in Studies(workspace).add_codes(
            flags.id, flags.file, flags.coded_by, transcript_choices(flags), flags.columns
        ):
            tell(note)
        workspace.sessions.code_every_line(workspace.sessions.open(flags.id)).raise_failure()
    return 0
