"""One row of numbers for each session."""

from collections.abc import Iterable, Sequence

from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.details import Details
from mi_observer.observer_core.formats.not_understood import seconds_not_understood
from mi_observer.observer_core.formats.saved import Cell
from mi_observer.observer_core.schemes import MITI, REFINEMENTS
from mi_observer.observer_core.schemes.misc import ADHERENT
from mi_observer.observer_core.scores.summary import Summary, summarise


def research_rows(sessions: Iterable[tuple[Analysis, Details]], *, identified: bool) -> list[list[Cell]]:
    """The headings, and then the rows."""
    rows = [research_row(*session, number, identified=identified) for number, session in enumerate(sessions, 1)]
    if not rows:
        raise ObserverError("There are no sessions to export. Choose at least one.")
    return as_table(rows)


def as_table(rows: Sequence[dict[str, Cell]]) -> list[list[Cell]]:
    shown = rows or [research_row(Analysis((), None, {}), Details())]
    headings = list(dict.fromkeys(heading for row in shown for heading in row))
    return [list(headings), *([row.get(heading) for heading in headings] for row in rows)]


def research_row(analysis: Analysis, details: Details, number: int = 1, *, identified: bool = False) -> dict[str, Cell]:
    lines = details.scored(analysis)
    row: dict[str, Cell] = {"session": details.session_id or number}
    if identified:
        row |= {
            "client": details.client,
            "clinician": details.clinician,
            "reviewer": details.reviewer,
            "date": details.date.isoformat() if details.date else None,
            "target_behaviour": details.target_behaviour,
        }
    summaries = summarise(lines, timed=analysis.timed)
    row |= {
        "kind": details.kind,
        "coder": analysis.models.get("coder"),
        "minutes": None if analysis.duration is None else round(analysis.duration / SAMPLE_RATE / 60, 2),
        "utterances_coded": sum(line.code is not None for line in lines),
        "utterances_reviewed": sum(line.reviewed for line in lines if line.code),
        "utterances_left_out": len(analysis.utterances) - len(lines),
        "seconds_not_understood": seconds_not_understood(analysis),
        "therapist_talk_share": summaries["utterance"].therapist_talk_share,
    }
    for rule, summary in summaries.items():
        row |= _figures(summary, f"by_{rule}")
        row[f"substantive_{ADHERENT}_by_{rule}"] = summary.counts_by_key["substantive"]
    row |= {name: details.globals.get(name) for name in MITI.ratings}
    row |= {f"{name.lower()}_global": details.global_mean(name) for name in MITI.rating_means}
    for scheme in REFINEMENTS:
        if scheme.can_score(lines):
            row |= _figures(summarise(lines, timed=analysis.timed, scheme=scheme)[scheme.rules[0]], scheme.name)
    return row


def _figures(summary: Summary, ending: str) -> dict[str, Cell]:
    row: dict[str, Cell] = {}
    for name, score in summary.scores.items():
        low, high = score.range or (None, None)
        row |= {f"{name}_{ending}": score.value, f"{name}_{ending}_low": low, f"{name}_{ending}_high": high}
    return row | {f"{code}_{ending}": count for code, count in summary.counts.items()}
