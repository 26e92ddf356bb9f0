"""Audio, and then words, go after a set time. The scores stay.

It cannot be undone, so it goes only by a date that the clock has stood by: one that follows on from the day before, or
one that the clock had not gone back on by a later day.
"""

from contextlib import suppress
from datetime import date, timedelta

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import practice
from mi_observer.observer_core.library.errors import SessionBusy
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.records import Card
from mi_observer.observer_core.library.settings import Settings
from mi_observer.observer_core.writing import CannotWrite

_DAY = timedelta(1)
_WAITING = "Sessions due to expire: {}. That waits a day, in case this computer's date, {}, is wrong."
_BEHIND = "This computer's date, {}, is before the library was last used, {}. Expiry is late until one is put right."
_UNSENT = "Sessions lent to you that have expired before you sent your review: {}. Your work is kept: press Send back."


def due(card: Card, settings: Settings, today: date) -> tuple[bool, bool]:
    """Whether its audio, and its words, should go now. Days count from when it came into the library."""
    facts = card.facts
    age = (today - facts.kept_since).days
    if card.problem or not facts.analysed:  # the sound is all there is of it
        return False, False
    words = 0 < settings.words_days <= age or bool(facts.loan and facts.loan.expires < today)
    return card.has_audio and (words or 0 < settings.audio_days <= age), words and not facts.words_expired


def expire(library: Library, today: date | None = None) -> list[str]:
    """Returns what the user should be told. One session's trouble does not hold up the others."""
    today, notices = today or date.today(), []
    trusted, settings = _trusted_date(library, today), library.settings
    for card in library.cards():
        audio, words = due(card, settings, min(today, trusted))
        try:
            if audio or words:
                with library.claim(card.facts.id):
                    _expire(library, card.facts.id, min(today, trusted))
            elif trusted == today < (card.facts.arrived or today) and not card.problem:  # made with a fast clock
                library.open(card.facts.id).change(arrived=today)
        except SessionBusy:
            continue
        except ObserverError as error:
            notices.append(f"A session could not expire. {error}")
    try:
        practice.seal_again(library)  # a renewal of the key may have been cut short
        practice.expire(library, min(today, trusted))
    except ObserverError as error:
        notices.append(f"Practice could not expire. {error}")
    cards = library.cards()  # the index forgets the words too
    if trusted < today and (waiting := sum(any(due(card, settings, today)) for card in cards)):
        notices.append(_WAITING.format(waiting, today))
    if trusted - today > _DAY and (settings.audio_days or settings.words_days):
        notices.append(_BEHIND.format(today, trusted))
    if unsent := sum(card.unsent and card.facts.words_expired for card in cards):
        notices.append(_UNSENT.format(unsent))
    return notices


def confirm_date(library: Library, today: date | None = None) -> None:
    """A person has said that the computer's date is right."""
    library.configure(last_date=(today := today or date.today()), trusted_date=today)
    for card in library.cards():
        if today < card.facts.kept_since and not card.problem:  # it would otherwise be kept too long
            library.open(card.facts.id).change(arrived=today)


def _trusted_date(library: Library, today: date) -> date:
    with library.exclusively():
        last, trusted = library.settings.last_date, library.settings.trusted_date or date.min
        if last and trusted < last < today:
            trusted = last
        if today - _DAY <= trusted < today:
            trusted = today
        if (last, library.settings.trusted_date) != (today, trusted):
            with suppress(CannotWrite):  # expiry is what makes room
                library.configure(last_date=today, trusted_date=trusted)
        return trusted


def _expire(library: Library, session_id: str, today: date) -> None:
    """Judged again, on the session as it now stands."""
    session = library.open(session_id)
    audio, words = due(library.card_of(session_id), library.settings, today)
    with session.changing():
        if words:
            session.expire_words()
            if session.facts.loan:
                session.change(in_inbox=bool(session.unsent))
        elif audio:
            session.expire_audio()
    if words or audio:
        library.note("expired the words of" if words else "expired the audio of", session_id, "MI Observer")
