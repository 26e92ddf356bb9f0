"""`observer agreement`: how far coders agree, or each of a class with one reference."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mi_observer.app.commands.model_flags import Commands
from mi_observer.app.terminal import printable
from mi_observer.observer_core.schemes import SCHEMES

if TYPE_CHECKING:
    from mi_observer.observer_core.agreement.comparison import Comparison, Judged
    from mi_observer.observer_core.review.entries import Person


def register(commands: Commands) -> None:
    parser = commands.add_parser("agreement", help="compare coders: ICCs, kappa, and where they differ")
    parser.add_argument("ids", metavar="ID", nargs="*", help="by default, every session")
    add_coder_flags(parser)
    parser.add_argument("--with-model", action="store_true", help="take the model as one more coder")
    parser.add_argument("--reference", metavar="NAME", help="calibrate each of the others against this coder")
    parser.add_argument("--disagreements", action="store_true", help="list them, with their words")
    parser.add_argument("--json", action="store_true", help="as one object")
    parser.add_argument("--out", metavar="FILE", type=Path, help="also write the figures, as .xlsx or .csv")
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")
    parser.set_defaults(run=run)


def add_coder_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scheme", choices=SCHEMES, help="by default, the one that people used most")
    among = "one of the coders, or model or consensus; by default, every person"
    parser.add_argument("--among", metavar="NAME", action="append", default=[], help=among)


def run(flags: argparse.Namespace) -> int:
    from mi_observer.app.commands.unlocking import tell, unlocked
    from mi_observer.observer_core.application.studies import Studies

    with unlocked() as workspace:
        studies = Studies(workspace)
        comparison, reference = studies.compare_by_names(
            flags.ids or None, flags.among, flags.scheme, model=flags.with_model, reference=flags.reference
        )
        if flags.out and comparison.shared:
            studies.export_agreement(flags.out, comparison, reference, overwrite=flags.overwrite)
            tell(f"Wrote {flags.out}. It holds the coders' names and no words, and is not encrypted.")
        if flags.disagreements:
            studies.note_opened(comparison.sessions)
    if flags.json:
        print(json.dumps(_document(comparison, reference, flags.disagreements), indent=1))
    else:
        _print(comparison, reference, flags.disagreements)
    for note in comparison.notes:
        tell(f"Note: {note}")
    if not comparison.shared:
        tell(f"No two of these coders have coded the same part of any session in {comparison.scheme.title}.")
    return int(not comparison.shared)


def _print(comparison: "Comparison", reference: "Person | None", disagreements: bool) -> None:
    from mi_observer.observer_core.agreement import tables
    from mi_observer.observer_core.agreement.calibration import calibrate

    print(printable(f"{tables.heading(comparison)} ({'; '.join(comparison.names.values())})"))
    if not comparison.shared:
        return
    if reference:
        print(printable(f"Each against {reference.name}, on the therapist's lines"))
        _print_table(tables.class_table(calibrate(comparison, reference)))
    else:
        rows = tables.measure_table(comparison)
        shown = None if len(comparison.coders) <= 3 else -len(comparison.coders)  # the means would not fit
        _print_table([row[:shown] for row in rows])
        for remark in dict.fromkeys(filter(None, (each.icc.remark for each in comparison.measures.values()))):
            labels = [each.measure.label for each in comparison.measures.values() if each.icc.remark == remark]
            print(f"{', '.join(labels) if len(labels) <= 4 else f'{len(labels)} measures'}: {remark}")
        print(f"\n{tables.method(comparison)}")
        for role, lines in comparison.lines.items():
            print(f"\nThe {role}'s lines. {tables.lines_words(lines)}")
            if len(lines.coders) == 2 and lines.lines:
                print(printable("Rows: {}. Columns: {}.".format(*lines.coders)))
                _print_table(tables.confusion_table(comparison, lines))
    for each in comparison.disagreements if disagreements else ():
        where = each.rating if each.row is None else f"line {each.row + 1}"
        settled = f"; consensus {each.settled}" * bool(each.settled)
        print(printable(f"{each.session.id} {where}: {tables.votes_words(each)}{settled}  {_words(each) or ''}"))


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    rows = [[printable(text) for text in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print()
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _document(comparison: "Comparison", reference: "Person | None", disagreements: bool) -> dict[str, Any]:
    from mi_observer.observer_core.agreement import tables
    from mi_observer.observer_core.agreement.calibration import calibrate

    def coefficients(of: "Comparison") -> dict[str, Any]:
        confusion = list(tables.confusion_records(of)) if len(of.coders) == 2 else None
        return {"coefficients": list(tables.records(of)), "confusion": confusion}

    document = {
        "scheme": comparison.scheme.name,
        "coders": list(comparison.names.values()),
        "sessions": [session.id for session in comparison.sessions],
        **coefficients(comparison),
        "figures": list(tables.figure_records(comparison)),
        "notes": comparison.notes,
    }
    if reference:
        document["class"] = [
            {"coder": each.coder.name, "differences": each.differences, **coefficients(each.comparison)}
            for each in calibrate(comparison, reference)
        ]
    if disagreements:
        document["disagreements"] = [
            {
                "session": each.session.id,
                "line": None if each.row is None else each.row + 1,
                "rating": each.rating or None,
            }
            | {"text": _words(each), "given": each.given, "consensus": each.settled}
            for each in comparison.disagreements
        ]
    return document


def _words(judged: "Judged") -> str | None:
    return judged.line.text if judged.line and not judged.session.wordless else None
