"""`observer doctor`: what works here, and what to do about what does not. It downloads nothing."""

import argparse
from functools import partial

from mi_observer.app.commands.model_flags import Commands, add_model_flags, model_options


def register(commands: Commands) -> None:
    parser = commands.add_parser("doctor", help="check devices, models and the GPU")
    add_model_flags(parser)
    parser.set_defaults(run=run)


def run(flags: argparse.Namespace) -> int:
    """Exits with 0 whenever the checks ran: a computer with no microphone can still analyse files."""
    from mi_observer.observer_core.application.checks.running import crash_in, run_checks
    from mi_observer.observer_core.application.separate_process import Crashed, SeparateProcess

    subject = "Program"
    try:
        for report in SeparateProcess(partial(run_checks, model_options(flags), False)).reports():
            if isinstance(report, str):
                subject = report
            else:
                print(report, flush=True)
    except Crashed:
        print(crash_in(subject))
    return 0
