"""Practice in the library: one sealed file of replies, statements and assignments."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import date

from msgspec import Raw, Struct, json

from mi_observer.observer_core.drills.records import PracticeRecord
from mi_observer.observer_core.library import keys
from mi_observer.observer_core.library.errors import Damaged, MadeByNewer
from mi_observer.observer_core.library.keyholder import KeyHolder
from mi_observer.observer_core.library.records import FORMAT, encode, refuse_newer
from mi_observer.observer_core.writing import write

FILE = "practice.sealed"
_DAMAGED = "The record of practice is damaged. Restore a backup, or erase it under Practice. Sessions are not affected."


class _Stored(Struct):
    format: int
    record: Raw


def sealed(record: PracticeRecord, key: bytes) -> bytes:
    return keys.seal(key, "practice", encode(_Stored(FORMAT, Raw(encode(record)))))


def unsealed(content: bytes, library_keys: Sequence[bytes]) -> PracticeRecord:
    if not (opened := keys.unseal(library_keys, "practice", content)):
        raise Damaged(_DAMAGED)
    stored = json.decode(opened, type=_Stored)
    refuse_newer(stored.format, "The record of practice")
    return json.decode(stored.record, type=PracticeRecord)


def read(library: KeyHolder) -> PracticeRecord:
    library_keys = library.all_keys
    try:
        content = (library.folder / FILE).read_bytes()
    except FileNotFoundError:
        return PracticeRecord()
    except OSError as error:
        raise Damaged(f"The record of practice cannot be read ({error.strerror}). Check the disk.") from error
    return unsealed(content, library_keys).without(library.settings.practice_erased)


def change(library: KeyHolder, how: Callable[[PracticeRecord], PracticeRecord]) -> None:
    with library.exclusively():
        if (after := how(before := read(library))) != before:
            _save(library, after)


def add(library: KeyHolder, more: PracticeRecord) -> None:
    change(library, lambda record: record.updated(more))


def erase(library: KeyHolder, ids: Collection[str]) -> None:
    """The settings remember the ids, so that no restore brings them back."""
    with library.exclusively():
        left = read(library).without(ids)
        _save(library, left)
        library.configure(practice_erased=library.settings.practice_erased | set(ids))
    library.note("erased practice")


def erase_all(library: KeyHolder) -> None:
    """Works on a damaged record too."""
    with library.exclusively():
        try:
            erase(library, read(library).ids)
        except Damaged:
            _save(library, PracticeRecord())
            library.note("erased practice")


def expire(library: KeyHolder, today: date) -> None:
    change(library, lambda record: record.expired(today, library.settings.words_days))


def seal_again(library: KeyHolder) -> None:
    """Under the current key, if it is under an earlier one."""
    with library.exclusively(), suppress(FileNotFoundError, Damaged, MadeByNewer):
        if not keys.unseal([library.key], "practice", (library.folder / FILE).read_bytes()):
            _save(library, read(library))


def for_backup(library: KeyHolder, earlier: bytes) -> tuple[bytes, bool]:
    """With whether it is sound. If not, the earlier backup's copy is kept."""
    try:
        return sealed(read(library), library.key), True
    except (Damaged, MadeByNewer):
        return earlier, False


def restore(library: KeyHolder, content: bytes, backup_keys: Sequence[bytes], erased: frozenset[str]) -> None:
    """Adds what the library lacks, less all that it or the backup remembers as erased."""
    with library.exclusively():
        library.configure(practice_erased=library.settings.practice_erased | erased)
        old, here = unsealed(content, backup_keys), PracticeRecord()
        with suppress(Damaged):
            here = read(library)
        _save(library, old.updated(here).without(library.settings.practice_erased))


def _save(library: KeyHolder, record: PracticeRecord) -> None:
    write(library.folder / FILE, sealed(record, library.key))
