"""A session as it stands, in the shape that the export formats take."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from mi_observer.observer_core.agreement.sessions import CodedSession
from mi_observer.observer_core.dialogue import Analysis
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.details import Details, Note
from mi_observer.observer_core.library.records import Card
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.library.trends import standing_goal
from mi_observer.observer_core.review.coached import goals_of
from mi_observer.observer_core.review.erasing import outside
from mi_observer.observer_core.review.moments import Moment, moments
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes import SCHEMES, scheme_for

_EXPIRED = "This session's words have expired. Placeholders stand in for them, and the scores are unchanged."
_LIVE_RESULTS = "These are the live results. A better pass is pending, which may change them and keeps people's edits."
_MISFITS = "People's judgements that do not fit the latest analysis, and count for nothing until someone decides: {}."
_OFF_TARGET = "About something other than the target behaviour, so counted as neutral."


def warnings_of(session: Session) -> list[str]:
    facts = session.facts
    lost = sum(gap.reason == "lost" for gap in facts.gaps)
    erased, misfits = len(session.erasures), len(session.reviewed.misfits)
    return [
        *facts.warnings,
        *session.analysis.warnings,
        *[f"The microphone or the call dropped out, so some sound is missing. Places: {lost}."] * bool(lost),
        *[_LIVE_RESULTS] * facts.awaits_better_pass,
        *["This is an excerpt, and the scores cover it alone."] * bool(facts.loan and facts.loan.excerpts),
        *[f"Passages that were erased, and so are not scored: {erased}."] * bool(erased),
        *[_MISFITS.format(misfits)] * bool(misfits),
    ]


def as_coded(session: Session) -> CodedSession:
    """With everyone's codes side by side."""
    session.need_sight()
    facts, about = session.facts, session.facts.details
    if not facts.analysed:
        raise ObserverError(f"Session {session.id} is still being analysed. Try again when that has finished.")
    who = about.client, about.clinician
    return CodedSession(session.id, session.reviewed, *who, about.date, about.kind, about.target, facts.words_expired)


def for_export(session: Session, cards: Iterable[Card] = ()) -> tuple[Analysis, Details]:
    """The clinician's `cards` tell which goal the session had."""
    session.need_sight()
    reviewed, facts, about = session.reviewed, session.facts, session.facts.details
    lines = tuple(
        replace(reviewed.counted.get(row, line.said), id=row, coded_by=line.coder, scored=row in reviewed.counted)
        for row, line in enumerate(reviewed.lines)
    )
    warnings = tuple(warnings_of(session))
    analysis = replace(session.analysis, utterances=lines, warnings=warnings, not_understood=reviewed.not_understood)
    proposed = analysis.target_proposed and analysis.target != about.target
    analysis = replace(analysis, scheme=scheme_for(about.scheme, lines).name, target_proposed=proposed)
    if reviewed.of("text"):  # a name that was taken out of a line may still stand in a title
        analysis = analysis.without_asides()
    comments = [Note(entry.start, entry.text, entry.author.name) for thread in reviewed.threads for entry in thread]
    written = [*reviewed.feedback("strengths"), *reviewed.feedback("notes"), *filter(None, [reviewed.goal])]
    reviewers = {person.id: person.name for person in (reviewed.rater, *(e.author for e in written)) if person}
    not_mi = [(line.said.start, line.said.end) for line in reviewed.lines if line.not_mi]
    earlier = standing_goal(cards, about.clinician, facts)
    goals = goals_of(reviewed, SCHEMES[analysis.scheme], earlier, facts.created)
    return analysis.warned(_EXPIRED * facts.words_expired), Details(
        session_id=facts.id,
        client=about.client,
        clinician=about.clinician,
        date=about.date,
        kind=about.kind,
        target_behaviour=about.target,
        reviewer=", ".join(reviewers.values()),
        rated_by=reviewed.rater.name if reviewed.rater else "",
        globals=reviewed.ratings,
        strengths=_feedback(reviewed, "strengths"),
        goal=goals.next_time,
        goal_by=goals.set_by,
        earlier_goal=goals.this_time,
        earlier_goal_outcome=goals.outcome,
        words_expired=facts.words_expired,
        notes=_feedback(reviewed, "notes"),
        comments=comments + [Note(line.said.start, _OFF_TARGET) for line in reviewed.lines if line.off_target],
        pins=[Note(pin.start, author=pin.author.name) for pin in reviewed.of("pin")],
        moments=[Note(lines[m.rows[0]].start, m.title, end=lines[m.rows[-1]].end) for m in _foremost(reviewed)],
        left_out=not_mi + (outside(reviewed.sample) if reviewed.sample else []),
    )


def _feedback(reviewed: Reviewed, part: str) -> str:
    entries = reviewed.feedback(part)
    return "\n\n".join(f"{entry.author.name}: " * (len(entries) > 1) + entry.text for entry in entries)


def _foremost(reviewed: Reviewed) -> list[Moment]:
    """Every pin, and the first few of each other kind: a report is read in minutes."""
    seen: Counter[str] = Counter()
    kept = []
    for moment in moments(reviewed):
        seen[moment.kind] += 1
        if moment.kind == "Pinned" or seen[moment.kind] <= 2:
            kept.append(moment)
    return kept
