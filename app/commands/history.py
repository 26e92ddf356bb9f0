"""`observer history`: who opened, exported or erased which session."""

import argparse
import json

from mi_observer.app.commands.model_flags import Commands
from mi_observer.app.terminal import printable


def register(commands: Commands) -> None:
    parser = commands.add_parser("history", help="who opened, exported or erased which session")
    parser.add_argument("id", metavar="ID", nargs="?", help="only this session, even if it has been deleted")
    parser.add_argument("--json", action="store_true", help="as a list of objects")
    parser.set_defaults(run=run)


def run(flags: argparse.Namespace) -> int:
    from mi_observer.app.commands.unlocking import tell, unlocked

    with unlocked() as workspace:
        happenings = workspace.listing.history(flags.id)
    if flags.json:
        rows = [
            {"at": each.at.isoformat(), "who": each.who, "action": each.action, "session": each.session_id or None}
            for each in happenings
        ]
        print(json.dumps(rows, indent=1))
    elif happenings:
        print("\n".join(printable(str(each)) for each in happenings))
    else:
        tell("The history has nothing of that session." if flags.id else "The history is empty.")
    return 0
