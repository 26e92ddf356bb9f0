"""A backup is a zip of the library's files, which are already encrypted. The key is not in it."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import DecodeError, Struct, json

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import history, practice, settings
from mi_observer.observer_core.library.errors import Damaged, MadeByNewer, NoSuchSession
from mi_observer.observer_core.library.library import SESSION_ID, Library
from mi_observer.observer_core.library.records import FORMAT, Copy, encode
from mi_observer.observer_core.library.session import SUFFIX as SESSION_SUFFIX
from mi_observer.observer_core.library.session import Session, opened_with
from mi_observer.observer_core.library.vault import id_of
from mi_observer.observer_core.progress import Progress, no_progress
from mi_observer.observer_core.writing import CannotWrite, check_output, replacing, write

SUFFIX = ".mibackup"
_MANIFEST = "backup.json"
_LONGEST_HEADER = 100  # bytes before each file in the zip


class Manifest(Struct, frozen=True):
    format: int
    id: str  # the library's
    sessions: tuple[str, ...] = ()  # so that one that has dropped out of the zip's own list is missed


@dataclass
class BackedUp:
    saved: list[str] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)  # in the library, and so not copied
    carried_over: list[str] = field(default_factory=list)  # of those, from the backup that was replaced
    practice_sound: bool = True

    def __str__(self) -> str:
        saved = f"Sessions backed up: {len(self.saved)}, all checked."
        saved += " The record of practice is damaged, and was not copied." * (not self.practice_sound)
        if not self.damaged:
            return f"{saved} On another computer the backup opens with your recovery key."
        kept = f" The earlier good copy is kept for {len(self.carried_over)}: restore this backup to mend them."
        advice = kept if self.carried_over else " Restore an earlier backup to mend them."
        return f"Not backed up, because they are damaged: {', '.join(self.damaged)}.{advice} {saved}"


class BackupFile:
    """One that exists, read so that damage to one part costs no other."""

    def __init__(self, path: Path) -> None:
        not_a_backup = Damaged(f"{path.name} is not a backup, or is damaged or cut off. Copy it again or try another.")
        try:
            path.open("rb").close()
        except OSError as error:
            raise ObserverError(f"{path.name} cannot be read ({error.strerror}). Check the name and disk.") from error
        try:
            self._archive = zipfile.ZipFile(path)
        except Exception as error:  # a damaged zip gives errors of half a dozen unrelated types
            raise not_a_backup from error
        self.manifest: Manifest | None = None
        with suppress(DecodeError):
            self.manifest = json.decode(self.read(_MANIFEST), type=Manifest)
        if not (self.manifest or self.read(settings.FILE)):
            self.close()
            raise not_a_backup
        if self.manifest and self.manifest.format > FORMAT:
            self.close()
            raise MadeByNewer(path.name)

    def close(self) -> None:
        self._archive.close()

    def read(self, name: str) -> bytes:
        """Empty if it is missing or damaged."""
        with suppress(Exception):
            return self._archive.read(name)
        return b""

    def lists(self, name: str) -> bool:
        return name in self._archive.namelist()

    def session(self, session_id: str) -> bytes:
        return self.read(_member(session_id))

    @property
    def session_ids(self) -> list[str]:
        if self.manifest and self.manifest.sessions:
            return [each for each in self.manifest.sessions if SESSION_ID.fullmatch(each)]
        return [each for name in self._archive.namelist() if SESSION_ID.fullmatch(each := Path(name).stem)]

    @property
    def may_hide_sessions(self) -> bool:
        """For a backup with no list of its own: damage to the zip's list garbles a name, or swallows the next ones."""
        if self.manifest and self.manifest.sessions:
            return False
        known = {_MANIFEST, settings.FILE, history.FILE, practice.FILE, *map(_member, self.session_ids)}
        parts = self._archive.infolist()
        unlisted = self._archive.start_dir - sum(part.compress_size + _LONGEST_HEADER for part in parts)
        return unlisted > 0 or any(part.filename not in known or part.comment for part in parts)


def back_up(library: Library, path: Path, progress: Progress = no_progress) -> BackedUp:
    """Every page is checked before it is copied, and the backup is read back before it replaces an earlier one."""
    check_output(path, lambda earlier: _is_backup_of(library, earlier))
    done = BackedUp()
    with replacing(path) as file, ExitStack() as closing_first:
        earlier = closing_first.enter_context(closing(BackupFile(path))) if _has_content(path) else None
        with zipfile.ZipFile(file, "w") as archive:
            for session_id, content in _sound_sessions(library, earlier, done, progress):
                archive.writestr(_member(session_id), content)
            ids = (*done.saved, *done.carried_over)
            archive.writestr(_MANIFEST, encode(Manifest(FORMAT, id_of(library.key), ids)))
            archive.writestr(settings.FILE, settings.seal(library.settings, library.key))
            archive.writestr(history.FILE, history.sealed(library.history(), library.key))
            practised, done.practice_sound = practice.for_backup(
                library, earlier.read(practice.FILE) if earlier else b""
            )
            archive.writestr(practice.FILE, practised)
        progress("Checking the backup", None)
        if zipfile.ZipFile(file).testzip():
            raise CannotWrite(f"{path.name} did not read back as it was written. Choose another disk.")
    note_backup(library, path, ids)
    library.note("backed up the library")
    return done


def note_backup(library: Library, path: Path, ids: tuple[str, ...]) -> None:
    where = str(path.resolve())
    with library.exclusively():
        others = [backup for backup in library.settings.backups if backup.copy.where != where]
        library.configure(backups=(*others, settings.Backup(Copy("backup", where), frozenset(ids))))


def checked_copy(draft: Path, content: bytes, library_keys: Sequence[bytes], holder: str = "") -> Session | None:
    """A session out of a backup, at `draft`. None if any page of it is damaged."""
    write(draft, content)
    with suppress(Damaged, MadeByNewer):
        database = opened_with(draft, library_keys)
        database.check_every_page()
        return Session(database, holder)
    return None


def _sound_sessions(
    library: Library, earlier: BackupFile | None, done: BackedUp, progress: Progress
) -> Iterator[tuple[str, bytes]]:
    ids = [card.facts.id for card in library.cards()]
    for number, session_id in enumerate(ids):
        progress("Backing up", number / len(ids))
        try:
            yield session_id, library.open(session_id).database.checked_bytes()
            done.saved.append(session_id)
        except NoSuchSession:
            continue
        except (Damaged, MadeByNewer):
            done.damaged.append(session_id)
            with library.drafting(session_id) as draft:
                if earlier and checked_copy(draft, content := earlier.session(session_id), library.all_keys):
                    yield session_id, content
                    done.carried_over.append(session_id)


def _is_backup_of(library: Library, path: Path) -> bool:
    """Another library's backup may be all that is left of that library."""
    with suppress(ObserverError), closing(BackupFile(path)) as backup:
        return bool(backup.manifest and backup.manifest.id in map(id_of, library.all_keys))
    return False


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _member(session_id: str) -> str:
    return f"sessions/{session_id}{SESSION_SUFFIX}"
