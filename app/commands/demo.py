"""`observer demo`: the sample session, through the real models."""

import argparse

from mi_observer import assets
from mi_observer.app import terminal
from mi_observer.app.commands.analyze import analyse_live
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
    from mi_observer.observer_core.application.analyser import Analyser

    if flags.json:
        terminal.check_writable(flags.json)
    analyse_live(assets.DEMO, Analyser(model_options(flags), TerminalProgress()), flags.json)
    return 0
