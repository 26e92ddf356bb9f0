"""Bring files into the library."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Protocol

from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.audio.recording import MemoryRecording, Recording
from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.finding import Import
from mi_observer.observer_core.formats.preparing import Dialogue
from mi_observer.observer_core.formats.with_sound import aligned, from_tracks, mixed, on_recording
from mi_observer.observer_core.library.library import Library, new_facts
from mi_observer.observer_core.library.records import SessionDetails, encode
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.progress import Progress, no_progress
from mi_observer.observer_core.review.entries import Entry, Person


class Listens(Protocol):
    def hear(self, recording: Recording) -> Analysis: ...


@dataclass(frozen=True)
class Addition:
    item: Import
    dialogue: Dialogue | None  # the item's transcript, as the user confirmed it
    details: SessionDetails
    coded_by: str = ""  # whose codes the transcript holds
    therapist: str | None = None  # among tracks
    own_voice: bool = False  # the user says that they are its clinician

    @property
    def needs_hearing(self) -> bool:
        """Before it can be saved."""
        return bool(self.item.sounds and self.dialogue.needs_aligning if self.dialogue else self.item.tracks)


@dataclass(frozen=True)
class Added:
    session: Session
    is_new: bool
    message: str


def add(library: Library, addition: Addition, models: Listens, progress: Progress = no_progress) -> Added:
    """Saves it, to be analysed. A repeat adds only a coding that the session did not have."""
    files = [AudioFile(path) for path in addition.item.sounds]
    source, dialogue = _digest(addition), addition.dialogue
    if known := next((card for card in library.cards() if card.facts.source == source and not card.problem), None):
        session = library.open(known.facts.id)
        if dialogue and _has_other_roles(session, dialogue):
            raise ObserverError(
                f"{addition.item.name} is already in the library, as {session.id}, with other roles. "
                "Swap them in its review, under More, or delete it and add it again."
            )
        codes = session.add_entries(_coding(session, addition))
        return Added(session, False, "Already in the library" + f"; codes added: {codes}" * bool(codes))
    if addition.needs_hearing and dialogue:
        dialogue = aligned(dialogue, models.hear(_in_memory(files[0])))
    elif addition.needs_hearing:
        tracks = [(path, models.hear(_in_memory(AudioFile(path)))) for path in addition.item.tracks]
        dialogue = from_tracks(tracks, addition.therapist)

    def fill(session: Session) -> None:
        if files:
            session.sound.begin()
            for block in files[0] if len(files) == 1 else mixed(files):
                session.sound.append(block)
                progress("Saving", min(session.sound.length / (files[0].expected_length or session.sound.length), 1))
            session.sound.close()
            session.change(warnings=tuple(file.warning for file in files if file.warning))
        if dialogue:
            timed = on_recording(dialogue, session.sound.length) if files else dialogue
            analysis = timed.finished()
            modelled = tuple(map(_as_modelled, analysis.utterances))
            session.save_analysis(replace(analysis, utterances=modelled), analysed=dialogue.saved)
            session.add_entries(_coding(session, addition))

    facts = new_facts(
        addition.details, source=source, from_transcript=dialogue is not None, own_voice=addition.own_voice
    )
    return Added(library.create(facts, fill), True, "Saved")


def _has_other_roles(session: Session, dialogue: Dialogue) -> bool:
    def therapists(lines: Iterable[Utterance]) -> set[str]:
        return {line.text for line in lines if line.role == "therapist"}

    wanted = therapists(dialogue.utterances)
    held = session.analysis.utterances, [line.said for line in session.reviewed.lines]
    mostly_same = (2 * len(wanted & therapists(lines)) >= len(therapists(lines)) > 0 for lines in held)
    return bool(wanted) and not session.facts.words_expired and not any(mostly_same)


def _as_modelled(line: Utterance) -> Utterance:
    """In one of our own exports, a reviewed line's code is a person's, and goes to the log."""
    if not line.reviewed:
        return line
    code = max(line.probabilities, key=line.probabilities.__getitem__, default=None)
    return replace(line, code=code, reviewed=False, substantive=line.substantive if code == "MIA" else None)


def _coding(session: Session, addition: Addition) -> Iterator[Entry]:
    name = " ".join(addition.coded_by.split()) or addition.item.name
    author, coding = Person(f"imported:{name.casefold()}", name), addition.dialogue.coding if addition.dialogue else {}
    known = {(e.start, e.end): e for e in session.reviewed.of("code") if e.author.id == author.id}
    for line in session.analysis.utterances:
        if label := coding.get(line.id):
            number, earlier = None if label[1] is None else float(label[1]), known.get((line.start, line.end))
            if not earlier or (earlier.choice, earlier.number) != (label[0], number):
                yield Entry(
                    "code", author, session.next_order, line.start, line.end, line.speaker, label[0], "", number
                )


def _digest(addition: Addition) -> str:
    """Of the sound's bytes and the transcript's lines, so that names, folders and codes make no difference."""
    lines = addition.dialogue.utterances if addition.dialogue else ()
    digest = hashlib.sha256(encode([line.text.split() for line in lines]))
    for path in addition.item.sounds:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _in_memory(file: AudioFile) -> Recording:
    recording = MemoryRecording()
    for block in file:
        recording.append(block)
    recording.close()
    return recording


def file_date(item: Import) -> date:
    try:
        return date.fromtimestamp(item.files[0].stat().st_mtime)
    except OSError as error:
        raise ObserverError(f"{item.files[0].name} cannot be read ({error.strerror}). Check the folder.") from error
