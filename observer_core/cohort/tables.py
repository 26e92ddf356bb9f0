"""The cohort as rows of cells: one for each trainee, and one for each session. They hold none of the words."""

from mi_observer.observer_core.cohort.overview import Cohort, Trainee, review_words
from mi_observer.observer_core.cohort.standing import CohortColumn, SessionFigure, mark_of
from mi_observer.observer_core.formats.saved import Cell
from mi_observer.observer_core.library.records import Card

CohortRow = dict[str, Cell]


def trainee_rows(cohort: Cohort) -> list[CohortRow]:
    return [_trainee_row(cohort, each) for each in cohort.trainees]


def session_rows(cohort: Cohort) -> list[CohortRow]:
    return [session_row(cohort, each, card) for each in cohort.trainees for card in each.cards]


def session_row(cohort: Cohort, trainee: Trainee, card: Card) -> CohortRow:
    row: CohortRow = {"trainee": trainee.name, "date": card.facts.details.date.isoformat(), "session": card.facts.id}
    row |= {"review": review_words(card), "percent_of_lines_reviewed": int(100 * card.reviewed_share)}
    for column in cohort.columns:
        row |= _cells(column, mark_of(column, card))
    return row


def _trainee_row(cohort: Cohort, trainee: Trainee) -> CohortRow:
    row: CohortRow = {"trainee": trainee.name, "attention": trainee.attention, "why": "; ".join(trainee.reasons)}
    row |= {"scheme": cohort.scheme, "kind": cohort.kind, "sessions": len(trainee.cards)}
    row |= {"latest": trainee.latest.isoformat() if trainee.latest else None}
    row |= {"awaiting_review": len(trainee.awaiting_review)}
    for name, standing in trainee.scores.items():
        row |= _cells(standing.column, standing.latest)
        row[f"{name}_date"] = standing.latest.date.isoformat() if standing.latest else None
        if standing.column.levels:
            row[f"{name}_change"] = standing.change or None
            row[f"{name}_change_since"] = standing.since.isoformat() if standing.since else None
    return row


def _cells(column: CohortColumn, mark: SessionFigure | None) -> CohortRow:
    numbers = (mark.figure.value, *(mark.figure.range or (None, None))) if mark else (None, None, None)
    names = (column.name + ending for ending in ("", "_low", "_high"))
    row: CohortRow = {name: None if each is None else round(each, 2) for name, each in zip(names, numbers, strict=True)}
    if column.levels:
        row[f"{column.name}_level"] = mark.level if mark else None
    if column.form == "rating":
        row[f"{column.name}_by"] = None if not mark else "model" if mark.is_estimate else "person"
    return row
