"""One row of numbers for each session."""

from collections.abc import Iterable

from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.details import Details
from mi_observer.observer_core.formats.not_understood import seconds_not_understood
from mi_observer.observer_core.formats.saved import Cell
from mi_observer.observer_core.review.reviewed import GLOBAL_MEANS, GLOBALS
from mi_observer.observer_core.scores.summary import summarise


def research_rows(sessions: Iterable[tuple[Analysis, Details]], *, identified: bool) -> list[list[Cell]]:
    """The headings, and then the rows."""
    rows = [_row(number, *session, identified) for number, session in enumerate(sessions, 1)]
    if not rows:
        raise ObserverError("There are no sessions to export. Choose at least one.")
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def _row(number: int, analysis: Analysis, details: Details, identified: bool) -> dict[str, Cell]:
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
        for name, score in summary.scores.items():
            low, high = score.range or (None, None)
            row |= {f"{name}_by_{rule}": score.value, f"{name}_by_{rule}_low": low, f"{name}_by_{rule}_high": high}
        row |= {f"{code}_by_{rule}": count for code, count in summary.counts.items()}
        row[f"substantive_MIA_by_{rule}"] = summary.counts_by_key["substantive"]
    row |= {name: details.globals.get(name) for name in GLOBALS}
    return row | {f"{name.lower()}_global": details.global_mean(name) for name in GLOBAL_MEANS}
