"""`observer models`: get the models ahead of time, or carry them to a computer with no internet."""

import argparse
import sys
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
    from mi_observer.observer_core.models import bundle, catalogue, gpu, setting_up, voice_files

    options, progress = model_options(flags), TerminalProgress()
    if flags.action == "export":
        bundle.export_bundle(flags.file, options, progress)
        return 0
    device = gpu.device_for(options.device)
    if flags.action == "import":
        setting_up.take_bundle(flags.file, options, device, progress)
    else:
        for model in catalogue.needed_models(options, device, voice_files.given_token()):
            if warning := setting_up.download(model, progress):
                print(warning, file=sys.stderr)
        setting_up.prepare_coder(options, device, progress)
    progress("The models are ready.", None)
    return 0
