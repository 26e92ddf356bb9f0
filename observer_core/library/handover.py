"""One file that only its recipient can open, and only its sender can have made. Going back, it holds just the log."""

from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError, Struct, msgpack, structs
from nacl.exceptions import CryptoError
from nacl.public import Box, PublicKey

from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.analyses import AnalysisRecord
from mi_observer.observer_core.library.errors import Damaged, WordsExpired
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.records import FORMAT, Copy, Facts, Loan, refuse_newer
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.library.settings import Contact
from mi_observer.observer_core.library.sound import Chunk
from mi_observer.observer_core.review import erasing, sharing
from mi_observer.observer_core.review.entries import WHOLE_SESSION, Entry, Span, new_id
from mi_observer.observer_core.writing import check_output, replacing

SUFFIX = ".mihandover"
_MAGIC = b"MI Observer hand-over\n"
_LARGEST = 1_000_000_000  # bytes; the longest session takes a quarter of that
Sealed = TypeVar("Sealed", bound=Struct)


class Package(Struct, frozen=True):
    id: str
    expires: date
    facts: Facts
    log: list[Entry]
    analysis: Analysis | None = None  # None on the way back
    recodes: tuple[Utterance, ...] = ()
    audio: list[Chunk] = []
    excerpt: Span | None = None
    record: AnalysisRecord | None = None
    number: int = 0  # higher in each later hand-over of the session


@dataclass(frozen=True)
class Received:
    session_id: str  # empty for drills
    message: str


def check_can_go(session: Session, to: Contact, expires: date) -> None:
    facts = session.facts
    if facts.words_expired and not facts.loan:
        raise WordsExpired("This session's words have expired, so there is nothing left to hand over.")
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
    check_output(path, _is_hand_over)
    with session.database.reading():
        session.refresh()
        check_can_go(session, to, expires)
        package, sent_to = _packed(session, expires, excerpt), session.next_order
    with replacing(path) as file:
        file.write(sealed_for(library, to, package))
        # Noted before the file appears, so that no copy can exist that the session does not know of.
        session.note_copy(Copy("hand-over", f"to {to.name}, expiring {expires}, in {path.resolve()}"))
    library.note("handed over", session.id)
    with session.changing():
        loan = session.facts.loan
        session.change(in_inbox=False, loan=loan and structs.replace(loan, unsent_from=sent_to))
        if session.facts.words_expired:
            session.expire_words()


def receive(library: Library, path: Path, today: date | None = None) -> Received:
    sender, package = unpack(library, path, Package)
    if package.expires < (today := today or date.today()):
        raise ObserverError(
            f"{path.name} expired on {package.expires}, and this computer's date is {today}. "
            f"Ask {sender.name} to send it again."
        )
    received = _take_in(library, sender, package, path)
    library.note("received", received.session_id)
    return received


def _take_in(library: Library, sender: Contact, package: Package, path: Path) -> Received:
    session_id, today = package.facts.id, library.today
    if not library.path_of(session_id).exists():
        if package.analysis is None:
            raise ObserverError(f"{path.name} is a review of a session that is no longer here. Restore that first.")
        library.create(package.facts, lambda session: _borrow(session, sender, package, path, today))
        return Received(session_id, f"A session from {sender.name} is in your inbox.")
    session = library.open(session_id)
    if package.id in session.facts.merged:
        return Received(session_id, "This hand-over was taken in before, so nothing has changed.")
    if package.analysis and session.facts.loan and session.facts.loan.owner == sender.id:
        _borrow(session, sender, package, path, today)
        return Received(session_id, f"The session from {sender.name} has been brought up to date.")
    erased = any(entry.kind == "erase" and entry.id not in session.log for entry in package.log)
    with session.changing():
        added = session.add_entries(package.log)
        _note_arrival(session, sender, package, path)
    disputed = 0 if session.blind else sum(bool(line.rivals) for line in session.reviewed.lines)
    message = f"The review from {sender.name} has been merged. New edits and comments: {added}."
    message += f" Lines you both changed: {disputed}; see Check." * bool(disputed)
    return Received(session_id, message + " A passage that they erased is now erased here too." * erased)


def _packed(session: Session, expires: date, excerpt: Span | None) -> Package:
    facts, reviewed = session.facts, session.reviewed
    log = session.noting_quotes(sharing.standing_entries(list(session.log.values())))
    if not facts.words_expired:
        log = sharing.masked_entries(log, reviewed)
    shared = Facts(facts.id, facts.created, facts.details, from_transcript=facts.from_transcript, gaps=facts.gaps)
    if facts.loan:
        return Package(new_id(), expires, shared, log)
    withheld, shown = erasing.outside(excerpt) if excerpt else [], {line.modelled.text for line in reviewed.lines}
    return Package(
        new_id(),
        expires,
        shared,
        [entry for entry in log if not excerpt or _goes_with(entry, excerpt)],
        erasing.analysis_without(sharing.masked_analysis(reviewed), withheld),
        erasing.lines_without((line for line in session.recodes if line.text in shown), withheld),
        list(session.sound.chunks_without(withheld)),
        excerpt,
        next((record for record in session.analyses if record.id == session.analysis_id), None),
        len(facts.copies) + 1,
    )


def _goes_with(entry: Entry, excerpt: Span) -> bool:
    """Feedback on the whole session may quote any part of it, and so may text that runs over the excerpt's edge."""
    if entry.kind in (*WHOLE_SESSION, "erase"):
        return entry.kind in ("undo", "erase", "capacity")
    return entry.overlaps(*excerpt) and not (entry.text and any(entry.overlaps(*s) for s in erasing.outside(excerpt)))


def _is_hand_over(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def sealed_for(library: Library, to: Contact, content: Struct, magic: bytes = _MAGIC) -> bytes:
    box = Box(library.private_key, PublicKey(to.public_key)).encrypt(msgpack.encode(content))
    return magic + bytes([FORMAT]) + library.card.public_key + box


def unpack(library: Library, path: Path, kind: type[Sealed], magic: bytes = _MAGIC) -> tuple[Contact, Sealed]:
    head = len(magic) + 1 + 32
    try:
        data = path.read_bytes() if path.stat().st_size <= _LARGEST else b""
    except OSError as error:
        raise ObserverError(f"{path.name} cannot be read ({error.strerror}). Check the name and folder.") from error
    if not data.startswith(magic) or len(data) < head:
        raise Damaged(f"{path.name} is not a hand-over file, or it was cut off. Ask for it again.")
    refuse_newer(data[len(magic)], path.name)
    public_key = data[head - 32 : head]
    if public_key == library.card.public_key:
        raise ObserverError(f"You made {path.name} yourself. Give it to the person it is for.")
    sender = next((contact for contact in library.settings.contacts if contact.public_key == public_key), None)
    if sender is None:
        raise ObserverError(f"{path.name} is from someone you have not paired with. Add their code under Settings.")
    try:
        opened = Box(library.private_key, PublicKey(public_key)).decrypt(data[head:])
        return sender, msgpack.decode(opened, type=kind)
    except (CryptoError, DecodeError) as error:
        raise Damaged(
            f"{path.name} is damaged, cut off or meant for someone else. Ask {sender.name} to send it again."
        ) from error


def _borrow(session: Session, sender: Contact, package: Package, path: Path, today: date) -> None:
    assert package.analysis
    span = package.excerpt or (0, erasing.FOR_EVER)
    with session.changing() as connection:
        lapsed, loan = session.facts.words_expired, _renewed(session.facts, sender, package)
        session.change(details=package.facts.details, loan=loan, audio_expired=False, words_expired=False)
        if lapsed:
            session.change(arrived=today)
        session.add_entries(package.log)
        kept = erasing.analysis_without(session.analysis, [(-1, erasing.FOR_EVER) if lapsed else span])
        analysis, recodes = _joined(package.analysis, kept) if package.excerpt else package.analysis, session.recodes
        record = structs.replace(package.record or AnalysisRecord("hand-over"), origin="hand-over")
        session.keep_analysis(record, analysis)
        session.make_current(record.id)
        session.change(analysed=True)
        session.save_recodes((*recodes, *package.recodes))
        session.sound.take(connection, package.audio, span)
        session.sound.reload()
        session.sound.silence(connection, [*map(erasing.sound_of, session.erasures)])
        _note_arrival(session, sender, package, path)


def _renewed(facts: Facts, sender: Contact, package: Package) -> Loan:
    """The owner's latest hand-over sets the expiry, be it sooner or later."""
    loan = facts.loan or Loan(sender.id, package.expires)
    held = facts.loan and not facts.words_expired
    whole = package.excerpt is None or (held and not loan.excerpts)
    excerpts = () if whole or not package.excerpt else (*(loan.excerpts if held else ()), package.excerpt)
    if held and package.number < loan.sent:
        return structs.replace(loan, excerpts=excerpts)
    return structs.replace(loan, excerpts=excerpts, expires=package.expires, sent=package.number)


def _joined(arrived: Analysis, kept: Analysis) -> Analysis:
    lines = sorted((*kept.utterances, *arrived.utterances), key=lambda line: line.start)
    stretches = sorted((*kept.not_understood, *arrived.not_understood), key=lambda each: each.start)
    return replace(arrived, utterances=tuple(lines), not_understood=tuple(stretches))


def _note_arrival(session: Session, sender: Contact, package: Package, path: Path) -> None:
    session.note_copy(Copy("hand-over", f"from {sender.name}, in {path.resolve()}"))
    session.change(in_inbox=True, merged=(*session.facts.merged, package.id))
