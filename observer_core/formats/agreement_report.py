"""Write a comparison's coefficients, and all that they rest on."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from mi_observer.observer_core.agreement import tables
from mi_observer.observer_core.agreement.calibration import calibrate
from mi_observer.observer_core.agreement.comparison import Comparison
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.export import check_target, workbook
from mi_observer.observer_core.formats.saved import Cell
from mi_observer.observer_core.formats.study import plain_csv
from mi_observer.observer_core.review.entries import Person
from mi_observer.observer_core.writing import write

FORMATS = {".xlsx": "Coefficients, figures and confusion tables, Excel", ".csv": "Coefficients, CSV"}


def export_agreement(path: Path, comparison: Comparison, reference: Person | None, *, overwrite: bool) -> None:
    """With a `reference`, each of the others against them comes after all of them together. It holds no words."""
    if (suffix := path.suffix.lower()) not in FORMATS:
        raise ObserverError(f"Cannot tell the format of {path.name}. End its name in one of {', '.join(FORMATS)}.")
    check_target(path, f"agreement{suffix}", overwrite=overwrite)
    if not comparison.shared:
        raise ObserverError("No two of these coders have coded the same part of a session, so nothing was written.")
    members = calibrate(comparison, reference) if reference else []
    parts = [comparison, *(member.comparison for member in members if len(comparison.coders) > 2)]
    records = [record for part in parts for record in tables.records(part)]
    if suffix == ".csv":
        write(path, plain_csv(list(records[0]), records))
        return
    pairs = (record for part in parts if len(part.coders) == 2 for record in tables.confusion_records(part))
    sheets: dict[str, Sequence[Sequence[Cell]]] = {
        "Coefficients": _rows(records),
        "Figures": _rows(tables.figure_records(comparison)),
        "Confusion": _rows(pairs),
        "Class": tables.class_table(members) if members else [],
        "Method": [
            ["text"],
            *([text] for text in (tables.heading(comparison), tables.method(comparison), *comparison.notes)),
        ],
    }
    write(path, workbook({name: rows for name, rows in sheets.items() if rows}))


def _rows(records: Iterable[tables.AgreementRow]) -> list[list[Cell]]:
    listed = list(records)
    return [list(listed[0]), *(list(record.values()) for record in listed)] if listed else []
