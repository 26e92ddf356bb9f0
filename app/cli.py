"""The `observer` command."""

import argparse
import multiprocessing
import sys
from collections.abc import Sequence
from functools import partial

from mi_observer.app.commands import (
    add,
    add_codes,
    agreement,
    analyze,
    cohort,
    consensus,
    delete,
    demo,
    doctor,
    export,
    history,
    miti,
    models,
    new_recovery_key,
    rescore,
    sessions,
    study,
)
from mi_observer.app.commands.model_flags import add_model_flags, model_options
from mi_observer.observer_core.application.places import log_file
from mi_observer.observer_core.application.system import IS_THE_PROGRAM, why_no_models
from mi_observer.observer_core.errors import exit_status
from mi_observer.observer_core.formats.errors import AlreadyExists
from mi_observer.observer_core.log import start_log


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    if arguments is None:  # this process is the program, and not a caller's
        IS_THE_PROGRAM.set()
        start_log(log_file(), partial(print, file=sys.stderr))
    parser = argparse.ArgumentParser(
        prog="observer", description="Motivational Interviewing feedback. With no command, opens the app."
    )
    add_model_flags(parser)
    parser.set_defaults(run=_open_app)
    commands = parser.add_subparsers(title="commands")
    for command in (
        *(demo, analyze, add, sessions, rescore, export),
        *(miti, cohort, add_codes, agreement, consensus, study),
        *(delete, history, new_recovery_key, models, doctor),
    ):
        command.register(commands)
    flags = parser.parse_args(arguments)
    if flags.run is not doctor.run and (reason := why_no_models()):
        print(reason, file=sys.stderr)
        return 1
    return exit_status(partial(_run, flags))


def _run(flags: argparse.Namespace) -> int:
    try:
        return int(flags.run(flags))
    except AlreadyExists as error:
        if "overwrite" in flags:
            raise AlreadyExists(error.path, "pass --overwrite") from error
        raise


def _open_app(flags: argparse.Namespace) -> int:
    from mi_observer.app.launch import open_window

    return open_window(model_options(flags))


if __name__ == "__main__":
    sys.exit(main())
