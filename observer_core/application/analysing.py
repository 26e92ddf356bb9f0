"""Work out a saved session's next analysis. This may run on any thread, since it changes nothing."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mi_observer.observer_core.application.model_runners import ModelRunner
from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.coding.encoding import HISTORY
from mi_observer.observer_core.coding.targets import SELDOM_ABOUT_IT
from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.library.records import SessionDetails
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.review.entries import CODE_KINDS
from mi_observer.observer_core.roles.swapping import role_agreement, swapped
from mi_observer.observer_core.schemes import lacking_words, scheme_for
from mi_observer.observer_core.setting import Setting

_CHECK_ROLES = "The new analysis only partly agrees with the roles that a person had worked with. Check them."
_CLEARLY = 0.75  # of speaking time
_TARGET_UNUSED = "Its change talk was not judged against the target behaviour, so some may be about something else."


def next_analysis(
    session: Session, models: ModelRunner, enrolled: Samples | None = None, original: Path | None = None
) -> Analysis:
    """The words heard again, where there is sound to hear, and then the later pass."""
    facts = session.facts
    has_words = facts.from_transcript or facts.audio_expired
    return coded_for(
        facts.details, session.analysis if has_words else _heard(session, models, enrolled, original), models
    )


def coded_for(details: SessionDetails, words: Analysis, models: ModelRunner) -> Analysis:
    """The same words and roles, judged against the session's target."""
    coded = models.code_session(words.utterances, words.duration, details.target)
    hearers = {job: name for job, name in words.models.items() if job in ("speech", "voices")}
    seldom = [each for each in coded.warnings if each == SELDOM_ABOUT_IT]
    return replace(
        words,
        utterances=coded.utterances,
        models={**coded.models, **hearers},
        scheme=scheme_for(details.scheme, coded.utterances).name,
        target=coded.target,
        target_proposed=coded.target_proposed,
        warnings=(*(each for each in words.warnings if each != SELDOM_ABOUT_IT), *seldom),
    )


def is_for_another_target(session: Session) -> bool:
    """Than the one under its details. Where that is empty, a proposed one will do."""
    given, analysis = session.facts.details.target, session.analysis
    return given != analysis.target and bool(given or not analysis.target_proposed)


def notes_on_coding(session: Session) -> list[str]:
    """Where its codes are not for the scheme and the target under its details."""
    details, analysis, notes = session.facts.details, session.analysis, []
    if analysis.utterances and details.target and not analysis.target:
        notes.append(_TARGET_UNUSED)
    if analysis.target_proposed and not (details.target or session.blind):
        notes.append(f"No target behaviour was given, so one was proposed from the words: {analysis.target}.")
    if scheme_for(details.scheme, [line.said for line in session.reviewed.lines]).name != details.scheme:
        notes.append(lacking_words(details.scheme))
    return notes


def lines_to_recode(session: Session) -> list[Utterance]:
    """Lines that the model has not seen as they now stand, each after the history that it is read in."""
    reviewed = session.reviewed
    rows = {row for unseen in reviewed.unseen_by_model for row in range(max(unseen - HISTORY, 0), unseen + 1)}
    wanted = session.facts.analysed and not session.facts.words_expired
    return [reviewed.lines[row].modelled for row in sorted(rows)] if wanted else []


def recoded(asked: Sequence[Utterance], answer: Analysis) -> list[Utterance]:
    return [new for old, new in zip(asked, answer.utterances, strict=True) if old.code is None]


def _heard(session: Session, models: ModelRunner, enrolled: Samples | None, original: Path | None) -> Analysis:
    """A new hearing replaces earlier words only where it covers the same speech."""
    from mi_observer.observer_core.speech.better_pass import merged

    facts, before = session.facts, session.analysis
    heard = models.hear(session.sound, Setting(enrolled, session.own_call, words_only=True), original)
    if facts.swapped_live or any(map(session.reviewed.of, (*CODE_KINDS, "role"))):
        heard = _with_roles_of([line.said for line in session.reviewed.lines], heard)
    return merged(before, heard) if facts.analysed else heard


def _with_roles_of(chosen: Sequence[Utterance], heard: Analysis) -> Analysis:
    """Someone who swapped the roles, or coded the lines, knew who was who, so a new hearing follows them."""
    if not heard.utterances:
        return heard
    agreement = role_agreement(heard.utterances, chosen)
    if agreement < 0.5:
        heard = replace(heard, utterances=swapped(heard.utterances))
    return heard if max(agreement, 1 - agreement) >= _CLEARLY else heard.warned(_CHECK_ROLES)
