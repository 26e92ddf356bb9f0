"""Bring a session's file from format 1 to format 2, in one transaction."""

import hashlib
from typing import Any

from msgspec import json, structs

from mi_observer.observer_core.dialogue import Analysis
from mi_observer.observer_core.library import analyses
from mi_observer.observer_core.library.analyses import AnalysisRecord, Origin
from mi_observer.observer_core.library.database import Database
from mi_observer.observer_core.library.records import FORMAT, Facts, encode
from mi_observer.observer_core.review.entries import Entry


def migrate(database: Database) -> None:
    if database.rows("PRAGMA user_version") == [(FORMAT,)]:
        return
    with database.writing() as connection:
        if database.rows("PRAGMA user_version") == [(1,)]:  # or another process has just done it
            _from_format_1(connection)
            connection.execute(f"PRAGMA user_version = {FORMAT}")


def _from_format_1(connection: Any) -> None:
    connection.execute("CREATE TABLE analyses (id TEXT PRIMARY KEY, record BLOB NOT NULL, body BLOB NOT NULL)")
    parts = dict(connection.execute("SELECT name, body FROM parts WHERE name IN ('facts', 'analysis')"))
    facts = json.decode(parts.get("facts", b""), type=Facts)
    if body := parts.get("analysis"):
        analysis = json.decode(body, type=Analysis)
        # From its contents, so that a backup of it comes to the same id.
        record = AnalysisRecord(_origin(facts), hashlib.sha256(body).hexdigest()[:32], facts.created)
        analyses.put(connection, record, analysis)
        connection.execute("DELETE FROM parts WHERE name = 'analysis'")
        known = facts.from_transcript and facts.source and not facts.words_expired
        words = analyses.words_digest(analysis.utterances) if known else ""
        facts = structs.replace(facts, analysis_id=record.id, source_words=words)
    if facts.loan and (sent := [copy.at for copy in facts.copies if copy.where.startswith("to ")]):
        log = [json.decode(body, type=Entry) for (body,) in connection.execute("SELECT body FROM log")]
        later = (entry.order for entry in log if entry.at > sent[-1] and entry.author.id != facts.loan.owner)
        unsent_from = min(later, default=max((entry.order for entry in log), default=0) + 1)
        facts = structs.replace(facts, loan=structs.replace(facts.loan, unsent_from=unsent_from))
    connection.execute("REPLACE INTO parts VALUES ('facts', ?)", [encode(facts)])


def _origin(facts: Facts) -> Origin:
    if facts.words_expired:
        return "expiry"
    if not facts.analysed:
        return "draft"
    if facts.loan:
        return "hand-over"
    return "live" if facts.awaits_better_pass else "import" if facts.source else "again"
