"""`observer add`: analyse files and save them to the library. Each session's id goes to standard output."""

import argparse
import sys
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mi_observer.app.commands.analyze import add_transcript_flags, transcript_choices
from mi_observer.app.commands.model_flags import Commands, add_model_flags, model_options
from mi_observer.app.terminal import printable
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.schemes import SCHEMES

if TYPE_CHECKING:
    from mi_observer.observer_core.application.importing import Import
    from mi_observer.observer_core.application.workspace import Workspace

_DETAILS = ("client", "clinician", "date", "kind", "target", "scheme")


def register(commands: Commands) -> None:
    parser = commands.add_parser("add", help="analyse recordings or transcripts, and save them to the library")
    parser.add_argument(
        "files", metavar="FILE", nargs="+", type=Path, help="a recording, transcript, folder or hand-over"
    )
    parser.add_argument("--recording", metavar="FILE", type=Path, help="the recording that goes with one transcript")
    about = parser.add_argument_group("about the sessions")
    about.add_argument("--client", metavar="CODE", default="", help="a code for the client, not a name")
    about.add_argument("--clinician", metavar="NAME", help="by default, you")
    about.add_argument("--date", metavar="YYYY-MM-DD", type=date.fromisoformat, help="by default, the file's")
    about.add_argument("--kind", choices=["real", "role-play"], help="by default, real")
    about.add_argument(
        "--target",
        metavar="BEHAVIOUR",
        default="",
        type=lambda text: " ".join(text.split()),
        help="the behaviour to change",
    )
    about.add_argument("--scheme", choices=SCHEMES, help="the codes and scores to show; by default, as under Settings")
    about.add_argument("--consent", choices=["record", "share"], action="append", default=[], help="what was agreed")
    about.add_argument("--coded-by", metavar="NAME", default="", help="whose codes a table holds")
    add_transcript_flags(parser)
    add_model_flags(parser)
    parser.set_defaults(run=run)


def run(flags: argparse.Namespace) -> int:
    from mi_observer.app.commands.unlocking import tell, unlocked
    from mi_observer.observer_core.application.analyser import ModelsUnavailable
    from mi_observer.observer_core.application.importing import find_each
    from mi_observer.observer_core.application.intake import sort_out

    handed, found = sort_out(flags.files, partial(find_each, recording=flags.recording))
    items: list[Path | Import] = [*handed, *found.imports]
    for problem in found.problems:
        tell(problem)
    if not items:
        return 1
    failed = bool(found.problems)
    with unlocked(model_options(flags), create=True) as workspace:
        for item in items:
            try:
                if isinstance(item, Path):
                    received = workspace.sharing.receive(item)
                    session_id, message = received.session_id, received.message
                else:
                    session_id, message = _add(workspace, item, flags)
                tell(f"{item.name}: {message}")
                if session_id:
                    print(session_id, flush=True)
            except ModelsUnavailable:
                raise
            except ObserverError as error:
                tell(str(error))
                failed = True
    return int(failed)


def _add(workspace: "Workspace", item: "Import", flags: argparse.Namespace) -> tuple[str, str]:
    from msgspec import structs

    from mi_observer.observer_core.application.importing import read_dialogue
    from mi_observer.observer_core.application.intake import Offer
    from mi_observer.observer_core.review.entries import now

    offer = Offer(item, read_dialogue(item, transcript_choices(flags), flags.columns))
    stated = {name: given for name in _DETAILS if (given := getattr(flags, name))}
    consents = {f"consent_to_{what}": now() for what in flags.consent}
    details = structs.replace(offer.usual_details(workspace), **stated, **consents)
    task = offer.add_to(workspace, details, stated, coded_by=flags.coded_by, therapist=flags.therapist)
    task.raise_failure()
    assert task.session_id
    for warning in workspace.sessions.warnings(workspace.sessions.open(task.session_id)):
        print(f"Warning: {printable(warning)}", file=sys.stderr)
    return task.session_id, task.status
