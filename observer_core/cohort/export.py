"""Write the cohort to a file, in the format that its extension names. Nothing here is encrypted."""

from pathlib import Path

from mi_observer.observer_core.cohort.overview import Cohort
from mi_observer.observer_core.cohort.tables import CohortRow, session_rows, trainee_rows
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.export import check_target, csv_bytes, workbook
from mi_observer.observer_core.formats.own import COHORT_SHEETS
from mi_observer.observer_core.formats.saved import Cell
from mi_observer.observer_core.writing import write


def write_cohort(cohort: Cohort, path: Path, *, overwrite: bool) -> None:
    suffix = path.suffix.lower()
    check_target(path, f"cohort{suffix}", overwrite=overwrite)
    if not any(each.cards for each in cohort.trainees):
        raise ObserverError("There are no sessions to export. Add some, or change the filters.")
    if suffix == ".pdf":
        from mi_observer.observer_core.cohort.pdf import cohort_pdf

        write(path, cohort_pdf(cohort))
    elif suffix == ".csv":
        write(path, csv_bytes(_cells(trainee_rows(cohort))))
    else:
        sheets = _cells(trainee_rows(cohort)), _cells(session_rows(cohort))
        write(path, workbook(dict(zip(COHORT_SHEETS, sheets, strict=True))))


def _cells(rows: list[CohortRow]) -> list[list[Cell]]:
    return [[*rows[0]], *([*row.values()] for row in rows)]
