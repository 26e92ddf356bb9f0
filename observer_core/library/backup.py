"""A backup is a zip of the library's files, which are already encrypted. The key is not in it."""

import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

from msgspec import DecodeError, json

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import disk, keys, settings
from mi_observer.observer_core.library.library import SESSION_ID, Library
from mi_observer.observer_core.library.records import FORMAT, Copy, MadeByNewer, encode, refuse_newer
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.library.vault import Header, id_of
from mi_observer.observer_core.progress import Progress, no_progress
from mi_observer.observer_core.writing import replacing

SUFFIX = ".mibackup"
_MANIFEST = "backup.json"


class NeedsRecoveryKey(ObserverError):
    def __init__(self) -> None:
        super().__init__("This backup is of another library. Give that library's recovery key.")


@dataclass
class Restored:
    added: int = 0
    already_here: int = 0
    damaged: int = 0

    def __str__(self) -> str:
        damaged = f" Damaged in the backup: {self.damaged}; try an older one." if self.damaged else ""
        return f"Sessions restored: {self.added}. Already here, and left as they are: {self.already_here}.{damaged}"


def back_up(library: Library, path: Path, progress: Progress = no_progress) -> str:
    """Returns what to tell the user."""
    cards, key = library.cards(), library.key
    ids = [card.facts.id for card in cards if not card.problem]
    with replacing(path) as file, zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        archive.writestr(_MANIFEST, encode(Header(FORMAT, id_of(key))))
        archive.write(library.folder / settings.FILE, settings.FILE)
        for done, session_id in enumerate(ids):
            progress("Backing up", done / len(ids))
            database = library.open(session_id).database
            with database.lock:  # not in the middle of a write
                archive.write(database.path, f"sessions/{database.path.name}")
    _note(library, path, ids)
    left_out = f" Left out, because they cannot be opened: {len(cards) - len(ids)}." if len(ids) < len(cards) else ""
    return f"Sessions backed up: {len(ids)}. On another computer the backup opens with your recovery key.{left_out}"


def restore(
    library: Library, path: Path, recovery_key: str | None = None, progress: Progress = no_progress
) -> Restored:
    """Brings back sessions that are missing or damaged. A sound session is never overwritten."""
    key, restored = keys.from_recovery_key(recovery_key) if recovery_key else library.key, Restored()
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.decode(archive.read(_MANIFEST), type=Header)
            refuse_newer(manifest.format, path.name)
            if manifest.id != id_of(key):
                raise NeedsRecoveryKey
            names = {Path(name).stem: name for name in archive.namelist() if SESSION_ID.fullmatch(Path(name).stem)}
            for done, (session_id, name) in enumerate(names.items()):
                progress("Restoring", done / len(names))
                if _is_sound(library, session_id):
                    restored.already_here += 1
                elif _bring_back(library, session_id, archive, name, key):
                    restored.added += 1
                else:
                    restored.damaged += 1
            _restore_settings(library, settings.unseal(archive.read(settings.FILE), key))
    except (zipfile.BadZipFile, KeyError, DecodeError) as error:
        raise ObserverError(f"{path.name} is not a backup, or it was cut off. Copy it again or try another.") from error
    except OSError as error:
        raise ObserverError(f"{path.name} could not be restored ({error.strerror}). Check both disks.") from error
    _note(library, path, list(names))
    return restored


def _note(library: Library, path: Path, ids: list[str]) -> None:
    where = str(path.resolve())
    others = [backup for backup in library.settings.backups if backup.copy.where != where]
    library.configure(backups=(*others, settings.Backup(Copy("backup", where), frozenset(ids))))


def _is_sound(library: Library, session_id: str) -> bool:
    try:
        library.open(session_id).database.check_every_page()
    except MadeByNewer:
        return True
    except ObserverError:
        return False
    return True


def _bring_back(library: Library, session_id: str, archive: zipfile.ZipFile, name: str, key: bytes) -> bool:
    path = library.path_of(session_id)
    draft = path.with_suffix(disk.UNFINISHED)
    try:
        with archive.open(name) as source, replacing(draft) as file:
            shutil.copyfileobj(source, file)
        try:
            database = Session(draft, key).database
            database.check_every_page()
        except ObserverError:
            return False
        if key != library.key:
            database.move_to_library(library.key)
        database.close()
        library.release(session_id)
        disk.destroy(path.with_name(path.name + "-journal"))
        if path.exists():
            path.replace(path.with_suffix(".damaged"))  # it may hold later edits, so it goes only with the session
        draft.replace(path)
    except zipfile.BadZipFile:
        return False
    finally:
        disk.destroy(draft)
    return True


def _restore_settings(library: Library, old: settings.Settings | None) -> None:
    """Expiry times are left out: restoring must not set off a deletion."""
    if old:
        now = library.settings
        contacts = {contact.id: contact for contact in (*old.contacts, *now.contacts)}
        backups = {backup.copy.where: backup for backup in (*old.backups, *now.backups)}
        library.configure(name=now.name or old.name, contacts=(*contacts.values(),), backups=(*backups.values(),))
