"""`observer cohort` shows a row for each trainee, and `observer add-cohort` brings in a tree of their files."""

import argparse
import json
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from mi_observer.app.commands.model_flags import Commands, add_model_flags, model_options
from mi_observer.app.terminal import printable
from mi_observer.observer_core.schemes import SCHEMES

if TYPE_CHECKING:
    from mi_observer.observer_core.application.cohort_import import Outcome
    from mi_observer.observer_core.cohort.overview import Cohort
    from mi_observer.observer_core.cohort.planned import PlannedSession

_KINDS = ["real", "role-play"]
_DOUBTFUL = "Settle a doubt with --date-order or --trainee-from, rename the file, or pass --accept-guesses."


def register(commands: Commands) -> None:
    parser = commands.add_parser("add-cohort", help="add a tree of files, each under the trainee and date in its path")
    parser.add_argument("paths", metavar="FOLDER", nargs="*", type=Path, help="with none, finish an interrupted import")
    parser.add_argument("--preview", action="store_true", help="only list how the files would come in")
    parser.add_argument("--accept-guesses", action="store_true", help="add the doubtful files too, as previewed")
    parser.add_argument("--date-order", choices=["day", "month", "year"], help="which comes first in 03-04-05")
    parser.add_argument("--trainee-from", metavar="LEVEL", help="file, top, or how many folders below the top one")
    about = parser.add_argument_group("about every new session")
    about.add_argument("--kind", choices=_KINDS, help="by default real, unless its path says role-play")
    about.add_argument("--scheme", choices=SCHEMES, default="", help="by default, the library's")
    about.add_argument("--target", metavar="BEHAVIOUR", default="", help="the target behaviour")
    about.add_argument("--consent", choices=["record", "share"], action="append", default=[], help="what was agreed")
    add_model_flags(parser)
    parser.set_defaults(run=add)

    parser = commands.add_parser("cohort", help="how each trainee stands, and who needs attention first")
    parser.add_argument("--scheme", choices=SCHEMES, help="by default, that of most sessions")
    parser.add_argument("--kind", choices=_KINDS, help="by default, that of most sessions")
    parser.add_argument("--since", metavar="YYYY-MM-DD", type=date.fromisoformat, help="leave out earlier sessions")
    parser.add_argument("--trainee", metavar="NAME", help="only this one, with each of their sessions")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="a list of trainees, or with --trainee of sessions")
    output.add_argument("--export", metavar="FILE", type=Path, help="ending in .csv, .xlsx or .pdf")
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")
    parser.set_defaults(run=show)


def add(flags: argparse.Namespace) -> int:
    """The ids of the sessions that are added or joined go to standard output."""
    from mi_observer.app.commands.unlocking import tell, unlocked
    from mi_observer.observer_core.application.cohort_import import ForAll, summary
    from mi_observer.observer_core.application.cohort_plan import Plan, rules_from
    from mi_observer.observer_core.application.importing import find_imports
    from mi_observer.observer_core.application.intake import sort_out
    from mi_observer.observer_core.review.entries import now

    def note(outcome: "Outcome") -> None:
        outcomes.append(outcome)
        tell(f"{outcome.path}: {'Left out. ' * (outcome.result == 'left out')}{outcome.message}")
        if outcome.session_id:
            print(outcome.session_id, flush=True)

    rules, outcomes = rules_from(flags.trainee_from, flags.date_order), list["Outcome"]()
    handed, found = sort_out(flags.paths, find_imports)
    for problem in [*found.problems, *(f"{path} is a hand-over. Use `observer add` for it." for path in handed)]:
        tell(problem)
    if flags.paths and not found.imports:
        return 1
    with unlocked(model_options(flags), create=bool(flags.paths)) as workspace:
        workspace.imports.each = note
        if not flags.preview:
            workspace.imports.resume()
        plan = Plan(workspace, flags.paths, found, rules)
        plan.read(workspace.queue.progress)
        if plan.skipped:
            tell(plan.skipped_words)
        for row in plan.sessions:
            if flags.kind and row.status == "new":
                row.kind = flags.kind
            if flags.preview:
                print(_previewed(row))
        if not flags.preview:
            record, share = (now() if what in flags.consent else None for what in ("record", "share"))
            for_all = ForAll(flags.target, flags.scheme, record, share)
            workspace.imports.start(plan.sessions, for_all, guesses=flags.accept_guesses)
            tell(summary(outcomes, 0) or "No import was waiting to be finished.")
    if not flags.accept_guesses and any(row.doubts for row in plan.sessions):
        tell(_DOUBTFUL)
    return int(bool(found.problems or handed) or any(each.result in ("failed", "left out") for each in outcomes))


def show(flags: argparse.Namespace) -> int:
    from mi_observer.app.commands.unlocking import tell, unlocked
    from mi_observer.observer_core.application.cohorts import export_cohort, overview
    from mi_observer.observer_core.cohort.tables import session_rows, trainee_rows

    with unlocked() as workspace:
        cohort = overview(workspace, flags.scheme, flags.kind, flags.since)
        cohort = cohort if flags.trainee is None else cohort.only(flags.trainee)
        if flags.export:
            export_cohort(workspace, cohort, flags.export, overwrite=flags.overwrite)
            tell(workspace.sharing.NOT_ENCRYPTED)
        elif flags.json:
            print(json.dumps((trainee_rows if flags.trainee is None else session_rows)(cohort), indent=1))
        else:
            _print(cohort, history=flags.trainee is not None)
    for note in cohort.notes:
        tell(note)
    return 0


def _previewed(row: "PlannedSession") -> str:
    facts = [row.date.isoformat(), printable(row.trainee).ljust(20), printable(row.path), printable(row.remark)]
    return f"{row.verdict:<10}  {'  '.join(facts)}".rstrip()


def _print(cohort: "Cohort", *, history: bool) -> None:
    from mi_observer.observer_core.cohort.overview import review_words
    from mi_observer.observer_core.cohort.standing import mark_of

    print(f"{SCHEMES[cohort.scheme].title}. {cohort.about}")
    for place, trainee in enumerate(cohort.trainees, 1):
        print(
            f"\n{place}. {printable(trainee.name)}: {trainee.summary}; awaiting review: {len(trainee.awaiting_review)}"
        )
        for reason in trainee.reasons:
            print(f"   ! {printable(reason)}")
        for standing in trainee.scores.values():
            if standing.latest:
                words = ". ".join(filter(None, [standing.latest.words, standing.change_words]))
                print(f"   {standing.column.label:<26}{printable(words)}")
        for card in trainee.cards[::-1] if history else ():
            marks = filter(None, (mark_of(column, card) for column in cohort.columns))
            scores = printable("; ".join(f"{mark.column.label} {mark.value_text}" for mark in marks))
            print(f"   {card.facts.id}  {card.facts.details.date}  {review_words(card):<17}  {scores}".rstrip())
