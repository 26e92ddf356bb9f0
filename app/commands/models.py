"""`observer models`: get the models ahead of time, or carry them to a computer with no internet."""

import argparse
from pathlib import Path

from mi_observer.app.commands.model_flags import Commands, add_model_flags, model_options
from mi_observer.observer_core.progress import TerminalProgress


def register(commands: Commands) -> None:
    parser = commands.add_parser("models", help="download the models, or copy them between computers")
    actions = parser.add_subparsers(dest="action", required=True)
    download = actions.add_parser("download", help="get every model that is missing or damaged")
    export = actions.add_parser("export", help="save this computer's models in one file")
    take = actions.add_parser("import", help="take the models from such a file")
    for action in (export, take):
        action.add_argument("file", metavar="FILE", type=Path)
    for action in (download, export, take):
        add_model_flags(action)
    parser.set_defaults(run=run)


def run(flags: argparse.Namespace) -> int:
    from mi_observer.observer_core.application.model_setup import ModelProgress, ModelSetup

    setup, progress = ModelSetup.for_this_computer(model_options(flags)), TerminalProgress()

    def report(news: ModelProgress | str) -> None:
        if isinstance(news, str):
            progress(news, None)
        else:
            progress(news.doing, news.fraction)

    if flags.action == "export":
        setup.save(flags.file, report)
        return 0
    if flags.action == "import":
        setup.take(flags.file, report)
    else:
        setup.download(report)
    progress("The models are ready.", None)
    return 0
