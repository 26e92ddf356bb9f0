"""One file that only its recipient can open, and only its sender can have made. Going back, it holds just the log."""

from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from msgspec import DecodeError, Struct, msgpack, structs
from nacl.exceptions import CryptoError
from nacl.public import Box, PublicKey

from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.records import FORMAT, Copy, Facts, Loan, refuse_newer
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.library.settings import Contact
from mi_observer.observer_core.library.sound import Chunk
from mi_observer.observer_core.review import erasing
from mi_observer.observer_core.review.entries import Entry, Span, new_id
from mi_observer.observer_core.writing import replacing

SUFFIX = ".mihandover"
_MAGIC = b"MI Observer hand-over\n"
_HEAD = len(_MAGIC) + 1 + 32
_LARGEST = 1_000_000_000  # bytes; the longest session takes a quarter of that


class Package(Struct, frozen=True):
    id: str
    expires: date
    facts: Facts
    log: list[Entry]
    analysis: Analysis | None = None  # None on the way back
    recodes: tuple[Utterance, ...] = ()
    audio: list[Chunk] = []
    excerpt: Span | None = None


@dataclass(frozen=True)
class Received:
    session_id: str
    message: str


def check_can_go(session: Session, to: Contact, expires: date) -> None:
    facts = session.facts
    if facts.words_expired:
        raise ObserverError("This session's words have expired, so there is nothing left to hand over.")
    if expires < date.today():
        raise ObserverError("That expiry date has passed. Choose a later one.")
    if facts.loan and facts.loan.owner != to.id:
        raise ObserverError("A session that was handed to you can only go back to the person who sent it.")
    if not facts.loan and not facts.details.consent_to_share:
        raise ObserverError("There is no record of consent to share this session. Ask, and note it under Details.")
    if not facts.analysed:
        raise ObserverError("This session is still being analysed. Hand it over when that has finished.")


def hand_over(
    library: Library, session: Session, to: Contact, path: Path, expires: date, excerpt: Span | None = None
) -> None:
    check_can_go(session, to, expires)
    facts = session.facts
    shared = Facts(facts.id, facts.created, facts.details, from_transcript=facts.from_transcript, gaps=facts.gaps)
    package = Package(new_id(), expires, shared, list(session.log.values()))
    if not facts.loan:
        package = _with_contents(package, session, excerpt)
    sealed = Box(library.private_key, PublicKey(to.public_key)).encrypt(msgpack.encode(package))
    with replacing(path) as file:
        file.write(_MAGIC + bytes([FORMAT]) + library.card.public_key + sealed)
        # Noted before the file appears, so that no copy can exist that the session does not know of.
        session.note_copy(Copy("hand-over", f"to {to.name}, expiring {expires}, in {path.resolve()}"))
    session.change(in_inbox=False)


def receive(library: Library, path: Path, today: date | None = None) -> Received:
    sender, package = _unpack(library, path)
    if package.expires < (today or date.today()):
        raise ObserverError(f"{path.name} expired on {package.expires}. Ask {sender.name} to send it again.")
    session_id = package.facts.id
    if not library.path_of(session_id).exists():
        if package.analysis is None:
            raise ObserverError(f"{path.name} is a review of a session that is no longer here. Restore that first.")
        library.create(package.facts, lambda session: _borrow(session, sender, package, path))
        return Received(session_id, f"A session from {sender.name} is in your inbox.")
    session = library.open(session_id)
    if package.id in session.facts.merged:
        return Received(session_id, "This hand-over was taken in before, so nothing has changed.")
    if package.analysis and session.facts.loan and session.facts.loan.owner == sender.id:
        _borrow(session, sender, package, path)
        return Received(session_id, f"The session from {sender.name} has been brought up to date.")
    erased = any(entry.kind == "erase" and entry.id not in session.log for entry in package.log)
    with session.changing():
        added = session.add_entries(package.log)
        _note_arrival(session, sender, package, path)
    disputed = sum(bool(line.rivals) for line in session.reviewed.lines)
    message = f"The review from {sender.name} has been merged. New edits and comments: {added}."
    message += f" Lines you both changed: {disputed}; see Check." * bool(disputed)
    return Received(session_id, message + " A passage that they erased is now erased here too." * erased)


def _with_contents(package: Package, session: Session, excerpt: Span | None) -> Package:
    withheld, log = erasing.outside(excerpt) if excerpt else [], package.log
    if excerpt:  # feedback on the whole session may quote any part of it
        kept = (entry for entry in log if entry.kind in ("undo", "erase") or entry.overlaps(*excerpt))
        log = [erasing.entry_without(entry, withheld) for entry in kept]
    return structs.replace(
        package,
        log=log,
        analysis=replace(session.analysis, utterances=erasing.lines_without(session.analysis.utterances, withheld)),
        recodes=erasing.lines_without(session.recodes, withheld),
        audio=list(session.sound.chunks_without(withheld)),
        excerpt=excerpt,
    )


def _unpack(library: Library, path: Path) -> tuple[Contact, Package]:
    try:
        data = path.read_bytes() if path.stat().st_size <= _LARGEST else b""
    except OSError as error:
        raise ObserverError(f"{path.name} cannot be read ({error.strerror}). Check the name and folder.") from error
    if not data.startswith(_MAGIC) or len(data) < _HEAD:
        raise ObserverError(f"{path.name} is not a hand-over file, or it was cut off. Ask for it again.")
    refuse_newer(data[len(_MAGIC)], path.name)
    public_key = data[_HEAD - 32 : _HEAD]
    if public_key == library.card.public_key:
        raise ObserverError(f"You made {path.name} yourself. Give it to the person it is for.")
    sender = next((contact for contact in library.settings.contacts if contact.public_key == public_key), None)
    if sender is None:
        raise ObserverError(f"{path.name} is from someone you have not paired with. Add their code under Settings.")
    try:
        opened = Box(library.private_key, PublicKey(public_key)).decrypt(data[_HEAD:])
        return sender, msgpack.decode(opened, type=Package)
    except (CryptoError, DecodeError) as error:
        raise ObserverError(
            f"{path.name} is damaged, cut off or meant for someone else. Ask {sender.name} to send it again."
        ) from error


def _borrow(session: Session, sender: Contact, package: Package, path: Path) -> None:
    assert package.analysis
    span, before, lapsed = package.excerpt or (0, erasing.FOR_EVER), session.facts.loan, session.facts.words_expired
    held = None if lapsed else before
    whole = package.excerpt is None or (held is not None and not held.excerpts)
    excerpts = () if whole else (*(held.excerpts if held else ()), span)
    loan = Loan(sender.id, max(package.expires, held.expires) if held else package.expires, excerpts)
    earlier = erasing.lines_without(session.analysis.utterances, [span]) if held else ()
    lines, recodes = sorted((*earlier, *package.analysis.utterances), key=lambda line: line.start), session.recodes
    try:
        with session.changing() as connection:
            session.change(details=package.facts.details, loan=loan, audio_expired=False, words_expired=False)
            session.add_entries(package.log)
            erased = erasing.erased_spans(session.log.values())
            for entry in package.log:  # text that an expiry or an excerpt's edge had taken out
                if entry.text and not session.log[entry.id].text:
                    session.put_entry(erasing.entry_without(entry, erased))
            session.save_analysis(replace(package.analysis, utterances=tuple(lines)))
            session.save_recodes((*recodes, *package.recodes))
            session.sound.take(connection, package.audio, span)
            session.sound.reload()
            session.sound.silence(connection, erased)
            _note_arrival(session, sender, package, path)
    finally:
        session.sound.reload()


def _note_arrival(session: Session, sender: Contact, package: Package, path: Path) -> None:
    session.note_copy(Copy("hand-over", f"from {sender.name}, in {path.resolve()}"))
    session.change(in_inbox=True, merged=(*session.facts.merged, package.id))
