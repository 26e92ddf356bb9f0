"""Bring files into the library."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Protocol

from msgspec import structs

from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.audio.recording import MemoryRecording, Recording
from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.annotations.marks import MarkedCoding
from mi_observer.observer_core.formats.finding import Import
from mi_observer.observer_core.formats.preparing import Dialogue
from mi_observer.observer_core.formats.with_sound import aligned, from_tracks, mixed, on_recording
from mi_observer.observer_core.library.analyses import AnalysisRecord, words_digest
from mi_observer.observer_core.library.chunks import silenced
from mi_observer.observer_core.library.coded_files import add_codes
from mi_observer.observer_core.library.errors import WordsExpired
from mi_observer.observer_core.library.imported_codes import as_modelled, coding_entries, left_out_entries, places_of
from mi_observer.observer_core.library.library import Library, new_facts
from mi_observer.observer_core.library.records import Facts, SessionDetails, encode
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.progress import Progress, no_progress
from mi_observer.observer_core.review.erasing import sound_of
from mi_observer.observer_core.setting import Setting


class Listens(Protocol):
    def hear(self, recording: Recording, setting: Setting | None = None) -> Analysis: ...


@dataclass(frozen=True)
class Addition:
    item: Import
    dialogue: Dialogue | None  # the item's transcript, as the user confirmed it
    details: SessionDetails
    coded_by: str = ""  # whose codes the transcript holds
    therapist: str | None = None  # among tracks
    own_voice: bool = False  # the user says that they are its clinician
    stated: frozenset[str] = frozenset()  # the details that the user gave, where they could be taken for defaults
    joins: str = ""  # the id or the source of a session whose words these nearly are
    marked: Sequence[MarkedCoding] = ()  # codes with no words, for the session that it `joins`
    in_a_batch: bool = False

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
    """Saves it, to be analysed. A repeat adds what the session lacks: a coding, new details, or what has expired."""
    listed = [card.facts for card in library.every_card(trust_index=addition.in_a_batch) if not card.problem]
    joined = [facts for facts in listed if addition.joins in (facts.id, facts.source)] if addition.joins else []
    if addition.marked:
        return _add_marks(library, addition, joined)
    files, dialogue = [AudioFile(path) for path in addition.item.sounds], addition.dialogue
    source, words = source_digest(addition.item, dialogue), words_digest(dialogue.utterances) if dialogue else ""
    same = [facts for facts in listed if facts.source == source]
    same = same or ([facts for facts in listed if facts.source_words == words] if words and not files else [])
    if known := max(same or joined, key=lambda facts: facts.when, default=None):
        session = library.open(known.id)
        if revived := known.source == source and (known.words_expired or bool(files and known.audio_expired)):
            with library.claim(known.id):
                session.change(arrived=library.today)
                _fill(session, addition, files, models, progress)
        return Added(session, False, _repeat(session, addition) + "; what had expired is back" * revived)
    tables = tuple(filter(None, [table_digest(addition.item, dialogue)]))
    facts = new_facts(addition.details, source=source, source_words=words, own_voice=addition.own_voice, tables=tables)
    return Added(library.create(facts, lambda new: _fill(new, addition, files, models, progress)), True, "Saved")


def _add_marks(library: Library, addition: Addition, joined: Sequence[Facts]) -> Added:
    if not joined:
        raise ObserverError("The session that it belongs to did not come in. Add that first.")
    session, name = library.open(joined[0].id), addition.item.name
    with session.changing():
        notes = add_codes(session, addition.marked, name, addition.coded_by)
        session.change(tables=(*dict.fromkeys([*session.facts.tables, codes_digest(name, addition.marked)]),))
    return Added(session, False, " ".join(notes))


def _fill(session: Session, addition: Addition, files: list[AudioFile], models: Listens, progress: Progress) -> None:
    """A new session, or what has expired of an old one."""
    needs_words, dialogue = session.facts.words_expired or not session.analyses, addition.dialogue
    if needs_words and addition.needs_hearing and dialogue:
        dialogue = aligned(dialogue, models.hear(_in_memory(files[0]), Setting(words_only=True)))
    elif needs_words and addition.needs_hearing:
        tracks = [
            (path, models.hear(_in_memory(AudioFile(path)), Setting(words_only=True))) for path in addition.item.tracks
        ]
        dialogue = from_tracks(tracks, addition.therapist)
    if files:
        _save_sound(session, files, progress)
    if not needs_words:
        return
    with session.changing():
        session.change(words_expired=False, analysed=False, from_transcript=dialogue is not None)
        session.keep_analysis(draft := AnalysisRecord("draft"), Analysis((), session.sound.length, {}))
        session.make_current(draft.id)
        if dialogue:
            analysis = (on_recording(dialogue, session.sound.length) if files else dialogue).finished()
            lines = analysis.utterances
            session.save_analysis(replace(analysis, utterances=tuple(map(as_modelled, lines))), analysed=dialogue.saved)
            if not session.log:
                session.add_step([*left_out_entries(lines, addition.item.name)])
                _add_codings(session, addition, {line.id: line for line in lines})


def _save_sound(session: Session, files: list[AudioFile], progress: Progress) -> None:
    sound, erased = session.sound, [*map(sound_of, session.erasures)]
    session.expire_audio()  # whatever an attempt that was cut short has left
    sound.begin()
    try:
        for block in files[0] if len(files) == 1 else mixed(files):
            sound.append(silenced(block, sound.length, erased))
            progress("Saving", min(sound.length / (files[0].expected_length or sound.length), 1))
        sound.close()
    finally:
        sound.forget()
    session.change(audio_expired=False, warnings=tuple(file.warning for file in files if file.warning))


def _repeat(session: Session, addition: Addition) -> str:
    notes, given = ["Already in the library"], structs.asdict(addition.details)
    with session.changing():
        if addition.dialogue:
            notes += _join(session, addition, addition.dialogue)
            if (table := table_digest(addition.item, addition.dialogue)) and table not in session.facts.tables:
                session.change(tables=(*session.facts.tables, table))
        held = session.facts.details
        changes = {name: given[name] for name in (*addition.stated, "client", "target") if given[name]}
        changes |= {name: getattr(held, name) or given[name] for name in ("consent_to_record", "consent_to_share")}
        if (details := structs.replace(held, **changes)) != held:
            session.change(details=details)
            notes.append("details brought up to date")
    return "; ".join(notes)


def _join(session: Session, addition: Addition, dialogue: Dialogue) -> list[str]:
    already = f"{addition.item.name} is already in the library, as {session.id}"
    if session.facts.words_expired:
        raise WordsExpired(f"{already}, but its words have expired. Add the files that it was made from first.")
    for lines in ([line.said for line in session.reviewed.lines], session.analysis.utterances):
        if (places := places_of(dialogue.utterances, lines)) is not None:
            added = _add_codings(session, addition, places)
            lost = sum(row not in places for coding in dialogue.code_columns.values() for row in coding)
            return [f"codes added: {added}"] * bool(added) + [f"codes whose lines are gone: {lost}"] * bool(lost)
    raise ObserverError(
        f"{already}, with other roles. Swap them in its review, under Session, or delete it and add it again."
    )


def _add_codings(session: Session, addition: Addition, places: Mapping[int, Utterance]) -> int:
    if not addition.dialogue:
        return 0
    entries = coding_entries(session.reviewed, places, addition.dialogue, addition.coded_by, addition.item.name)
    session.add_step(entries)
    return len(entries)


def source_digest(item: Import, dialogue: Dialogue | None) -> str:
    """Of the sound's bytes and the transcript's lines, so that names, folders and codes make no difference."""
    lines = dialogue.utterances if dialogue else ()
    digest = hashlib.sha256(encode([line.text.split() for line in lines]))
    for path in item.sounds:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def table_digest(item: Import, dialogue: Dialogue | None) -> str:
    """Of a file's name and people's codes in it. Empty if it has none."""
    codings = (dialogue.codings, dialogue.miti) if dialogue else ()
    return codes_digest(item.name, codings) if any(codings) else ""


def codes_digest(name: str, codings: Sequence[object]) -> str:
    return hashlib.sha256(ascii((name, codings)).encode()).hexdigest()[:16]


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
