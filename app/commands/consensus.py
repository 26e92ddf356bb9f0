"""`observer consensus`: record what a session's coders have settled on."""

import argparse

from mi_observer.app.commands.agreement import add_coder_flags
from mi_observer.app.commands.model_flags import Commands
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.schemes import scheme_named


def register(commands: Commands) -> None:
    parser = commands.add_parser("consensus", help="record what the coders of a session have settled on")
    parser.add_argument("id", metavar="ID")
    parser.add_argument("settled", metavar="WHAT=CODE", nargs="*", help="a line or a global, as in 12=CR or empathy=4")
    parser.add_argument("--agreed", action="store_true", help="also record all that the coders agree on")
    add_coder_flags(parser)
    parser.set_defaults(run=run)


def run(flags: argparse.Namespace) -> int:
    from mi_observer.app.commands.unlocking import tell, unlocked
    from mi_observer.observer_core.application.studies import Studies

    if not (flags.settled or flags.agreed) or not all("=" in each for each in flags.settled):
        raise ObserverError("Say what was settled, as in 12=CR or empathy=4, or pass --agreed.")
    with unlocked() as workspace:
        studies = Studies(workspace)
        scheme = scheme_named(flags.scheme) if flags.scheme else studies.usual_scheme(studies.cards([flags.id]))
        for each in flags.settled:
            what, _, choice = (part.strip() for part in each.partition("="))
            studies.settle(flags.id, scheme, int(what) - 1 if what.isdecimal() else what.lower(), choice)
            tell(f"Recorded {each} in {scheme.title}.")
        if flags.agreed:
            comparison, _ = studies.compare_by_names([flags.id], flags.among, scheme.name)
            tell(f"Lines and ratings recorded as agreed: {studies.settle_agreed(comparison)}.")
    return 0
