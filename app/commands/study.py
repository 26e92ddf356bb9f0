"""`observer study`: tidy tables of every coder's work, with a code book."""

import argparse
from pathlib import Path

from mi_observer.app.commands.model_flags import Commands


def register(commands: Commands) -> None:
    parser = commands.add_parser("study", help="write every coder's lines and scores as tidy tables, with a code book")
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("ids", metavar="ID", nargs="*", help="by default, every session")
    parser.add_argument("--words", action="store_true", help="with what was said")
    parser.add_argument("--identified", action="store_true", help="with names, client codes, dates and targets")
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier export in FOLDER")
    parser.set_defaults(run=run)


def run(flags: argparse.Namespace) -> int:
    from mi_observer.app.commands.unlocking import tell, unlocked
    from mi_observer.observer_core.application.studies import Studies

    with unlocked() as workspace:
        studies = Studies(workspace)
        wanted = {"words": flags.words, "identified": flags.identified, "overwrite": flags.overwrite}
        notes = studies.export_study(flags.folder, studies.cards(flags.ids or None), **wanted)
        for note in (*notes, workspace.sharing.NOT_ENCRYPTED):
            tell(note)
    return 0
