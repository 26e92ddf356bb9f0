"""`observer sessions`: list the library."""

import argparse
import json
import sys
from typing import TYPE_CHECKING, Any

from mi_observer.app.commands.model_flags import Commands
from mi_observer.app.terminal import printable
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.result import seconds

if TYPE_CHECKING:
    from mi_observer.observer_core.library.records import Card


def register(commands: Commands) -> None:
    parser = commands.add_parser("sessions", help="list the sessions in the library")
    parser.add_argument("--json", action="store_true", help="as a list of objects")
    parser.add_argument("--search", metavar="WORDS", default="", help="only sessions that hold all of these")
    parser.set_defaults(run=run)


def run(flags: argparse.Namespace) -> int:
    from mi_observer.app.commands.unlocking import tell, unlocked
    from mi_observer.observer_core.application.access import Access

    cards: list[tuple[Card, str]] = []
    if Access().is_there:
        with unlocked(create=True) as workspace:
            cards = [(card, workspace.sessions.state_words(card)) for card in workspace.listing.cards(flags.search)]
    for card, _ in cards:
        if card.problem:
            tell(card.problem)
    if flags.json:
        print(json.dumps([_described(card, state) for card, state in cards], indent=1))
    elif not cards:
        print("No sessions were found. Add one with `observer add FILE`, or record one in the app.", file=sys.stderr)
    else:
        for card, state in cards:
            about, length = card.facts.details, "text" if card.duration is None else clock(card.duration)
            who = printable(f"{about.client or '-'} with {about.clinician or '-'}")
            print(f"{card.facts.id}  {about.date}  {length:>7}  {about.kind:<9}  {state:<21}  {who}")
    return 0


def _described(card: "Card", state: str) -> dict[str, Any]:
    about = card.facts.details
    return {
        "id": card.facts.id,
        "date": about.date.isoformat(),
        "client": about.client,
        "clinician": about.clinician,
        "kind": about.kind,
        "target_behaviour": about.target,
        "scheme": about.scheme,
        "consent_to_record": bool(about.consent_to_record),
        "consent_to_share": bool(about.consent_to_share),
        "duration": None if card.duration is None else seconds(card.duration),
        "state": state,
        "judgements_to_decide": card.misfits,
        "reviewed_share": card.reviewed_share,
    }
