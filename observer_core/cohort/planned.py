"""One row of the table that previews an import."""

import datetime
from typing import Any, Literal

from mi_observer.observer_core.cohort.filing import Filed
from mi_observer.observer_core.cohort.reading import FileReading
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.finding import Import
from mi_observer.observer_core.library.records import SessionDetails, SessionKind
from mi_observer.observer_core.library.waiting import Settled

PlanStatus = Literal["unread", "new", "joins", "known", "unsettled", "refused"]
_VERDICTS: dict[PlanStatus, str] = {
    "unread": "Reading…",
    "new": "Ready",
    "joins": "Joins",
    "known": "Skipped",
    "unsettled": "Unsettled",
    "refused": "Refused",
}


class PlannedSession:
    """What a person sets here stands, and is no longer in doubt."""

    def __init__(self, item: Import, filed: Filed) -> None:
        self.item, self.filed = item, filed
        self.client = ""
        self.status: PlanStatus = "unread"
        self.reading: FileReading | None = None
        self.settled: Settled | None = None
        self.note = ""  # of its status
        self.joins = ""  # the id or the source of the session that it is, or is a table of
        self.filed_as: SessionDetails | None = None  # that session's
        self.follows: PlannedSession | None = None  # or the row that will make that session
        self.renamed = ""  # the name under which its folder's other files are in the library
        self.match_doubt = ""
        self.given: dict[str, Any] = {}

    def __repr__(self) -> str:
        return f"<{self.path}: {self.trainee}, {self.date}, {self.status}{', doubtful' * bool(self.doubts)}>"

    @property
    def path(self) -> str:
        suffixes = dict.fromkeys(path.suffix for path in self.item.files)
        return self.filed.shown + " + ".join(suffixes).encode(errors="replace").decode()

    @property
    def _usual(self) -> SessionDetails:
        if first := self.follows:
            return SessionDetails("", first.trainee, first.date, first.kind)
        kind: SessionKind = "role-play" if self.filed.role_play else "real"
        return self.filed_as or SessionDetails("", self.renamed or self.filed.trainee, self.filed.day, kind)

    @property
    def trainee(self) -> str:
        return self.given.get("clinician") or self._usual.clinician

    @trainee.setter
    def trainee(self, name: str) -> None:
        if not name.strip():
            raise ObserverError("A session needs its trainee's name.")
        self.given["clinician"] = " ".join(name.split())

    @property
    def date(self) -> datetime.date:
        return self.given.get("date") or self._usual.date

    @date.setter
    def date(self, day: datetime.date) -> None:
        if type(day) is not datetime.date:
            raise ObserverError("A session's date must be a datetime.date.")
        self.given["date"] = day

    @property
    def kind(self) -> SessionKind:
        return self.given.get("kind") or self._usual.kind

    @kind.setter
    def kind(self, kind: SessionKind) -> None:
        if kind not in ("real", "role-play"):
            raise ObserverError("A session's kind is real or role-play.")
        self.given["kind"] = kind

    @property
    def coded_by(self) -> str:
        """Empty unless it has codes that do not say whose they are."""
        wanted = self.reading and self.reading.has_unnamed_codes
        return str(self.given.get("coded_by") or self.filed.coder or self.filed.shown.split("/")[-1]) if wanted else ""

    @coded_by.setter
    def coded_by(self, name: str) -> None:
        self.given["coded_by"] = " ".join(name.split())

    @property
    def can_come_in(self) -> bool:
        return self.status in ("new", "joins", "known")

    @property
    def include(self) -> bool:
        return self.can_come_in and bool(self.given.get("include", self.status != "known"))

    @include.setter
    def include(self, wanted: bool) -> None:
        self.given["include"] = wanted

    @property
    def doubts(self) -> list[str]:
        return [doubt for doubt in self.doubts_by_field.values() if doubt]

    @property
    def doubts_by_field(self) -> dict[str, str]:
        if self.status == "refused" or self.given.get("accepted") or self.given.get("include") is False:
            return {}
        own = self.status not in ("known", "joins")
        found = {
            "clinician": self.filed.trainee_doubt * own or self.match_doubt,
            "date": self.filed.date_doubt * own,
            "words": " ".join(self.reading.warnings) if self.reading and self.status != "known" else "",
        }
        checked = {*self.given, *["words"] * bool(self.settled)}
        return {field: doubt for field, doubt in found.items() if doubt and field not in checked}

    @property
    def verdict(self) -> str:
        return "Doubtful" if self.doubts else _VERDICTS[self.status]

    @property
    def remark(self) -> str:
        return " ".join(filter(None, [*self.doubts, self.note]))

    def accept(self) -> None:
        """It is right as it is shown."""
        self.given["accepted"] = True
