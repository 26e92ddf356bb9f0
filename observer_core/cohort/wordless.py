"""Which session a file of codes with no words, as CACTI's are, belongs to. Only its path can say."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from mi_observer.observer_core.cohort.planned import PlannedSession
from mi_observer.observer_core.library.records import Facts
from mi_observer.observer_core.review.entries import plain_name

NO_SESSION = (
    "It has codes and no words, and no one session has its name, or its trainee and day. Rename it, or choose "
    '"Add codes from a file" in that session\'s review, or run `observer add-codes ID FILE`.'
)
Home = PlannedSession | Facts


class Homes:
    def __init__(self, rows: Iterable[PlannedSession], known: Iterable[Facts]) -> None:
        """`rows` have their status."""
        rows, homes = list(rows), dict[str, Home]()
        self._by_name: dict[tuple[Path, str], Home] = {}
        self._by_day: dict[tuple[str, datetime.date], list[Home]] = defaultdict(list)
        for facts in known:
            homes[facts.id] = facts
            self._by_day[plain_name(facts.details.clinician), facts.details.date].append(facts)
        for row in rows:
            if row.status == "new" and row.reading:
                homes[row.reading.source] = row
                self._by_day[plain_name(row.trainee), row.date].append(row)
        for row in rows:
            if home := row if row.status == "new" else homes.get(row.joins):
                self._by_name |= {(path.absolute().parent, path.stem.casefold()): home for path in row.item.files}

    def of(self, row: PlannedSession) -> tuple[Home | None, str]:
        """With any doubt. A session's file beside it, with whose name its own begins, comes before trainee and day."""
        file, filed = row.item.files[0].absolute(), row.filed
        name = file.stem.casefold()
        for end in reversed([word.end() for word in re.finditer(r"[^\W_]+|\S", name)]):
            if home := self._by_name.get((file.parent, name[:end])):
                return home, ""
        that_day = self._by_day.get((plain_name(filed.trainee), filed.day), [])
        return that_day[0] if len(that_day) == 1 else None, filed.trainee_doubt or filed.date_doubt
