"""Whether each file of an import is a new session, one that is known, or more codes for one."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from mi_observer.observer_core.cohort.planned import PlannedSession
from mi_observer.observer_core.cohort.reading import FileReading
from mi_observer.observer_core.cohort.wordless import NO_SESSION, Homes
from mi_observer.observer_core.library.records import Facts, SessionDetails
from mi_observer.observer_core.review.entries import plain_name


def in_order(rows: Iterable[PlannedSession]) -> list[tuple[PlannedSession, FileReading]]:
    """As they will be added: sound before text alone, so that a session keeps it, and tables of codes last."""
    rows = sorted(rows, key=lambda row: (is_table(row), not row.item.sounds))
    return [(row, row.reading) for row in rows if row.reading]


def match(
    rows: Sequence[PlannedSession],
    listed: Iterable[Facts],
    spare: Collection[PlannedSession],
    near: Mapping[PlannedSession, PlannedSession],
) -> None:
    """By the same digests as the library uses. `near` gives, for a table, the row whose words it nearly has."""
    known = {digest: facts for facts in listed for digest in (facts.source, facts.source_words)}
    earlier: dict[str, PlannedSession] = {}
    for row, reading in in_order(rows):
        row.joins, row.filed_as, row.follows, row.match_doubt = "", None, None, ""
        row.note = reading.problem or reading.question
        digests = [*filter(None, [reading.source, "" if row.item.sounds else reading.words])]
        if row in spare and not reading.table:
            row.status, row.note = "known", "Another form of a session that is listed, with nobody's codes."
        elif row.note:
            row.status = "refused" if reading.problem else "unsettled"
        elif facts := next(filter(None, map(known.get, digests)), None):
            _as_known(row, reading, facts)
        elif (first := next(filter(None, map(earlier.get, digests)), near.get(row))) and not first.joins:
            _as_second(row, reading, first)
        elif (like := reading.like) and not _names_another(row, like.details.clinician):
            _as_known(row, reading, like)
            if not row.filed.date_doubt and row.filed.day != like.details.date and row.status == "joins":
                row.match_doubt = "Its words are nearly that session's, but its name gives another day."
        else:
            row.status = "new"
            row.match_doubt = f"Its words are nearly those of {_session_of(like.details)}." if like else ""
            earlier |= dict.fromkeys(filter(None, [reading.source, reading.words]), row)


def match_wordless(rows: Iterable[PlannedSession], homes: Homes) -> None:
    for row in rows:
        row.joins, row.filed_as, row.follows, row.match_doubt = "", None, None, ""
        if not (reading := row.reading):
            continue
        home, doubt = homes.of(row)
        if reading.problem or not home:
            row.status, row.note = "refused", reading.problem or NO_SESSION
        elif isinstance(home, PlannedSession):
            _as_second(row, reading, home)
        else:
            _as_known(row, reading, home)
        row.match_doubt = row.match_doubt or doubt * (row.status == "joins")


def follow_renamings(rows: Sequence[PlannedSession], trainees: Collection[str]) -> None:
    """If a folder's earlier files were given another name, they are not in doubt, and its new files are."""
    in_paths = {plain_name(row.filed.trainee) for row in rows}
    given: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        if row.filed_as:
            given[row.filed.trainee].add(row.filed_as.clinician)
    for row in rows:
        names, row.renamed = given[row.filed.trainee], ""
        if len(names) == 1 and plain_name(name := min(names)) not in in_paths and not row.filed.trainee_doubt:
            if row.filed.trainee in trainees or not name:
                continue
            if row.status == "new":
                row.renamed = name
                row.match_doubt = f"Its path says {row.filed.trainee}, whose other files are under {name}."
            elif row.filed_as:
                row.match_doubt = ""


def is_table(row: PlannedSession) -> bool:
    return bool(row.reading and row.reading.table and not row.item.sounds)


def _as_known(row: PlannedSession, reading: FileReading, facts: Facts) -> None:
    row.joins, row.filed_as = facts.id, facts.details
    if reading.table and reading.table not in facts.tables:
        row.status, row.note = "joins", f"Its codes join {_session_of(facts.details)}."
    else:
        row.status, row.note = "known", "Already in the library."
    if _names_another(row, facts.details.clinician):
        row.match_doubt = f"Its path says {row.filed.trainee}, but it is {_session_of(facts.details)}."


def _as_second(row: PlannedSession, reading: FileReading, first: PlannedSession) -> None:
    row.joins = first.reading.source if first.reading else ""
    if reading.table:
        row.status, row.note, row.follows = "joins", f"Its codes join {first.path}.", first
    else:
        row.status, row.note = "known", f"The same session as {first.path}."
    if _names_another(row, first.filed.trainee):
        row.match_doubt = f"One session cannot be both {row.filed.trainee}'s and {first.filed.trainee}'s."


def _names_another(row: PlannedSession, trainee: str) -> bool:
    return not row.filed.trainee_doubt and plain_name(row.filed.trainee) != plain_name(trainee)


def _session_of(details: SessionDetails) -> str:
    whose = f"{details.clinician}'s" if details.clinician else "the"
    return f"{whose} session of {details.date.day} {details.date:%b %Y}"
