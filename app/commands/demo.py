"""`observer demo`: the sample session, through the real models."""

import argparse
from pathlib import Path

from mi_observer import assets
from mi_observer.app.commands.analyze import analyse_one
from mi_observer.app.commands.model_flags import Commands, add_model_flags, model_options
from mi_observer.observer_core.application.system import has_display
from mi_observer.observer_core.progress import TerminalProgress


def register(commands: Commands) -> None:
    parser = commands.add_parser("demo", help="play a made-up session through the live path")
    parser.add_argument("--json", metavar="FILE", help="run in the terminal and write the result; - is standard output")
    add_model_flags(parser)
    parser.set_defaults(run=run)


def run(flags: argparse.Namespace) -> int:
    if has_display() and not flags.json:
        from mi_observer.app.launch import open_window

        return open_window(model_options(flags), demo=True)
    from mi_observer.observer_core.application.file_results import FileAnalysis, Wanted, check_result_path
    from mi_observer.observer_core.application.importing import Import

    if flags.json and flags.json != "-":
        check_result_path(Path(flags.json))
    analysis = FileAnalysis(Wanted(model_options(flags), live=True), TerminalProgress())
    analyse_one(Import(assets.DEMO.stem, recording=assets.DEMO), analysis, flags.json)
    return 0
