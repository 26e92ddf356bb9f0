"""Bring sessions back from a backup, without undoing anything that was done since."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Literal

from mi_observer.observer_core.library import history, keys, practice, settings
from mi_observer.observer_core.library.backup import BackupFile, checked_copy, note_backup
from mi_observer.observer_core.library.errors import Damaged, MadeByNewer, NeedsRecoveryKey, NoSuchSession, SessionBusy
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.salvage import salvage, take_work
from mi_observer.observer_core.library.settings import Settings
from mi_observer.observer_core.library.vault import id_of
from mi_observer.observer_core.progress import Progress, no_progress

Restoration = Literal["added", "mended in part", "already here", "damaged"]


@dataclass
class Restored:
    added: int = 0
    already_here: int = 0
    damaged: int = 0  # in the backup
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        damaged = [f"Damaged in the backup: {self.damaged}; try an older one."] * bool(self.damaged)
        return " ".join([f"Sessions restored: {self.added}. Already here: {self.already_here}.", *damaged, *self.notes])


def restore(
    library: Library, path: Path, recovery_key: str | None = None, progress: Progress = no_progress
) -> Restored:
    """Brings back sessions that are missing or damaged. A sound one only gains edits and comments that it lacks."""
    given = [keys.from_recovery_key(recovery_key)] if recovery_key else []
    with closing(BackupFile(path)) as backup:
        key, old = _key_and_settings(backup, [*given, *library.all_keys])
        backup_keys, ids = [key, *reversed(old.earlier_keys if old else ())], backup.session_ids
        notes = _take_settings(library, old, key) if old else ["The settings in the backup are damaged."]
        library.take_history(history.unsealed(backup.read(history.FILE), [key]))
        if backup.lists(practice.FILE):
            try:
                erased = old.practice_erased if old else frozenset()
                practice.restore(library, backup.read(practice.FILE), backup_keys, erased)
            except (Damaged, MadeByNewer):
                notes.append("The backup's record of practice could not be taken in.")
        outcomes = {}
        for done, session_id in enumerate(ids):
            progress("Restoring", done / len(ids))
            outcomes[session_id] = _bring_back(library, session_id, backup.session(session_id), backup_keys)
        if backup.may_hide_sessions:
            notes.append("The backup's list of files is damaged, so sessions may be missing. Try an older one too.")
    note_backup(library, path, tuple(ids))
    if partly := [each for each, outcome in outcomes.items() if outcome == "mended in part"]:
        notes.append(f"Edits made since the backup could not all be read in {', '.join(partly)}. Erasures still hold.")
    count = list(outcomes.values()).count
    return Restored(count("added") + len(partly), count("already here"), count("damaged"), tuple(notes))


def _key_and_settings(backup: BackupFile, candidates: Sequence[bytes]) -> tuple[bytes, Settings | None]:
    for key in candidates:
        old = settings.unseal(backup.read(settings.FILE), key)
        if old or (backup.manifest and backup.manifest.id == id_of(key)):
            return key, old
    raise NeedsRecoveryKey(
        "This backup is of another library, or of an earlier key. Give the recovery key that it had."
    )


def _bring_back(library: Library, session_id: str, content: bytes, backup_keys: Sequence[bytes]) -> Restoration:
    path, here = library.path_of(session_id), None
    try:
        here = library.open(session_id)
        if here.database.checked_bytes() == content:
            return "already here"
    except MadeByNewer:
        return "already here"
    except (Damaged, NoSuchSession):
        here = None
    with suppress(SessionBusy), library.drafting(session_id) as draft:
        if not (copy := checked_copy(draft, content, backup_keys, library.me.id)):
            return "damaged"
        copy.add_entries(library.settings.erasures.get(session_id, ()))
        if here:
            take_work(copy.database, here)
            return "already here"
        # A file that was never read whole is listed with made-up facts, and no analysis.
        listed = next((c.facts for c in library.indexed() if c.facts.id == session_id and c.facts.analysis_id), None)
        whole = not path.exists() or salvage(path, library.all_keys, copy, listed)
        copy.database.rekey(library.key)
        library.install(draft)
        library.note("restored", session_id)
        return "added" if whole else "mended in part"
    return "already here"


def _take_settings(library: Library, old: Settings, key: bytes) -> list[str]:
    """Before the sessions, so that the erasures are known. Returns what the user should be told about expiry."""
    for session_id, erasures in old.erasures.items():
        library.remember_erasures(session_id, erasures)
    is_new = library.settings.expiry_lost or not library.cards()
    with library.exclusively():
        now = library.settings
        contacts = {contact.id: contact for contact in (*old.contacts, *now.contacts)}
        backups = {backup.copy.where: backup for backup in (*old.backups, *now.backups)}
        library.configure(
            name=now.name or old.name,
            contacts=(*contacts.values(),),
            backups=(*backups.values(),),
            earlier_keys=now.earlier_keys or (old.earlier_keys if key == library.key else ()),
        )
    if now.audio_days or now.words_days:
        return []
    limits = {"audio": old.audio_days, "words": old.words_days}
    if not (times := " and ".join(f"{what} after {days} days" for what, days in limits.items() if days)):
        library.configure(expiry_lost=now.expiry_lost and old.expiry_lost)
        return []
    if not is_new:
        return [f"Expiry is off here. The backup had {times}."]
    in_doubt = old.trusted_date and old.trusted_date - timedelta(2)  # as after a break, so nothing more goes today
    library.configure(audio_days=old.audio_days, words_days=old.words_days, last_date=None, trusted_date=in_doubt)
    return [f"Expiry is on again from tomorrow: {times}."]
