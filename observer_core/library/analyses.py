"""The analyses that a session has had. Only an erasure or an expiry ever changes one."""

import hashlib
from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal

from msgspec import Struct, field, json, structs

from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.library.records import encode
from mi_observer.observer_core.review.entries import new_id, now
from mi_observer.observer_core.review.recut import spelling
from mi_observer.observer_core.schemes import MISC

# A draft has no codes yet, and gives way to the first analysis that has. "expiry" holds what the scores need.
Origin = Literal["draft", "import", "live", "better pass", "again", "recoding", "hand-over", "expiry"]


class AnalysisRecord(Struct, frozen=True):
    origin: Origin
    id: str = field(default_factory=new_id)
    at: datetime = field(default_factory=now)
    scheme: str = MISC.name  # the one that it was made for; its lines hold every scheme that the coder knows
    target: str = ""
    target_proposed: bool = False
    language: str = "en"  # speech and text in any other are refused
    models: dict[str, str] = {}  # the coder's name holds its version
    words: int = 0


def records(connection: Any) -> tuple[AnalysisRecord, ...]:
    """Oldest first."""
    rows = connection.execute("SELECT record FROM analyses ORDER BY rowid")
    return tuple(json.decode(record, type=AnalysisRecord) for (record,) in rows)


def read(connection: Any, analysis_id: str) -> Analysis | None:
    row = connection.execute("SELECT body FROM analyses WHERE id = ?", [analysis_id]).fetchone()
    return json.decode(row[0], type=Analysis) if row else None


def put(connection: Any, record: AnalysisRecord, analysis: Analysis) -> None:
    words = sum(len(line.text.split()) for line in analysis.utterances)
    record = structs.replace(
        record,
        scheme=analysis.scheme,
        target=analysis.target,
        target_proposed=analysis.target_proposed,
        models=dict(analysis.models),
        words=words,
    )
    connection.execute(
        "INSERT INTO analyses VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET record = ?2, body = ?3",
        [record.id, encode(record), encode(analysis)],
    )


def drop(connection: Any, analysis_id: str) -> None:
    connection.execute("DELETE FROM analyses WHERE id = ?", [analysis_id])


def words_digest(lines: Iterable[Utterance]) -> str:
    """The same however a transcript is cut into rows, ordered where people overlap, or punctuated."""
    words = sorted(filter(None, (spelling(word) for line in lines for word in line.text.split())))
    return hashlib.sha256(encode(words)).hexdigest() if words else ""
