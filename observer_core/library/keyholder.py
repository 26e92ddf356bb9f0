"""The library's key while it is unlocked, and what is sealed directly with it: the settings and the history."""

import getpass
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from datetime import date
from pathlib import Path
from typing import Any

from msgspec import structs
from nacl.public import PrivateKey

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import history, keys
from mi_observer.observer_core.library.errors import Locked, WrongKey
from mi_observer.observer_core.library.history import Action, Happening
from mi_observer.observer_core.library.locks import Locks
from mi_observer.observer_core.library.session import SUFFIX, opened_with
from mi_observer.observer_core.library.settings import Contact, Settings, SettingsFiles
from mi_observer.observer_core.library.vault import Vault, id_of
from mi_observer.observer_core.log import note_failure
from mi_observer.observer_core.review.entries import Person
from mi_observer.observer_core.writing import CannotWrite

_SETTINGS_LOST = (
    "The library's settings were lost, so nothing expires. Sessions are safe. "
    "Restore a backup, or apply the expiry times again under Settings."
)


class KeyHolder:
    """It starts locked. Every method may be called from any thread."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.vault = folder, Vault(folder)
        self.vault.header()  # a newer library is refused before anything is written
        self._locks, self._files = Locks(folder), SettingsFiles(folder)
        self._key: bytes | None = None
        self._settings, self._settings_stamp = Settings(), self._files.stamp()

    @property
    def locked(self) -> bool:
        return self._key is None

    @property
    def key(self) -> bytes:
        if (key := self._key) is None:
            raise Locked
        return key

    @property
    def all_keys(self) -> tuple[bytes, ...]:
        """The current one, and then back to the first."""
        earlier = self.settings.earlier_keys
        return self.key, *reversed(earlier)

    @property
    def recovery_key(self) -> str:
        return keys.to_code(self.key)

    @property
    def private_key(self) -> PrivateKey:
        """From the first key, so that pairings and authorship outlast a renewal."""
        return PrivateKey(keys.derive(self.all_keys[-1], "identity"))

    @property
    def card(self) -> Contact:
        return Contact(self.settings.name or "Unnamed", bytes(self.private_key.public_key))

    @property
    def me(self) -> Person:
        card = self.card
        return Person(card.id, card.name)

    @property
    def settings(self) -> Settings:
        """As any process last left them. The defaults while it is locked."""
        if self._key and self._files.stamp() != self._settings_stamp:
            with self.exclusively():
                self._read_settings()
        return self._settings

    @property
    def warning(self) -> str | None:
        return _SETTINGS_LOST if self.settings.expiry_lost and self._session_files() else None

    def exclusively(self) -> AbstractContextManager[None]:
        """For a change to the settings that rests on what they were."""
        return self._locks.exclusively()

    def configure(self, **changes: Any) -> None:
        if changes.keys() & {"audio_days", "words_days"}:
            changes["expiry_lost"] = False
        with self.exclusively():
            self._read_settings()
            self._save(structs.replace(self._settings, **changes))

    def set_up(self, passphrase: str | None, name: str = "") -> None:
        """With no passphrase, the key goes in the system keyring."""
        with self.exclusively():
            if self.vault.exists:
                raise ObserverError("There is already a library here. Unlock it with its passphrase or recovery key.")
            key = keys.new_key()
            self._files.save(Settings(name, last_date=date.today(), trusted_date=date.today()), key)
            self.vault.keep(key, passphrase)
            self._start(key)

    def set_up_unkept(self, name: str) -> None:
        """For a library that is thrown away after use: its key is only ever in memory."""
        self._files.save(Settings(name, last_date=date.today(), trusted_date=date.today()), key := keys.new_key())
        self._start(key)

    def unlock(self, passphrase: str | None) -> None:
        self._start(self.vault.key(passphrase))

    def recover(self, recovery_key: str, passphrase: str | None) -> None:
        """For a forgotten passphrase, a lost key file or a new computer. It sets how the key is kept from now on."""
        if not self._fits(key := keys.from_recovery_key(recovery_key)):
            raise WrongKey("That recovery key belongs to another library, or has been replaced. Use the latest one.")
        self.vault.keep(key, passphrase)
        self._start(key)
        self.configure(recovery_key_kept=True)

    def lock(self) -> None:
        self._key, self._settings = None, Settings()

    def note(self, action: Action, session_id: str = "", who: str = "") -> None:
        self.note_each(action, [session_id], who)

    def note_each(self, action: Action, session_ids: Sequence[str], who: str = "") -> None:
        """A full disk must not stop someone from reading a session, or from deleting one to make room."""
        try:
            with self.exclusively():
                who = who or self._user()
                history.append(self.folder, [Happening(who, action, each) for each in session_ids], self.key)
        except (OSError, CannotWrite, Locked) as error:
            note_failure("The history could not be written", error)

    def history(self, session_id: str | None = None) -> list[Happening]:
        """Oldest first."""
        return [each for each in history.read(self.folder, self.all_keys) if session_id in (None, each.session_id)]

    def take_history(self, happenings: Sequence[Happening]) -> None:
        with self.exclusively():
            history.rewrite(self.folder, self.all_keys, happenings)

    def _replace_key(self, passphrase: str | None) -> None:
        if self.vault.key(passphrase) != self.key:
            raise Locked("The recovery key was renewed elsewhere. Unlock the library again.")
        header, key = self.vault.header(), keys.new_key()
        with self.exclusively():
            earlier = (*self.settings.earlier_keys, self.key)
            renewed = structs.replace(self.settings, earlier_keys=earlier, recovery_key_kept=False)
            self._files.save_spare(renewed, key)
            self.vault.keep(key, passphrase if header and header.passphrase else None)
            self._key, self._settings = key, renewed
            self._seal_again()

    def _seal_again(self) -> None:
        """The two copies of the settings agree only once all of this is done."""
        self.take_history([])
        self._save(self._settings)

    def _user(self) -> str:
        with suppress(OSError, KeyError, ImportError):  # an account with no name
            return f"{self.card.name} ({getpass.getuser()})"
        return self.card.name

    def _session_files(self) -> list[Path]:
        return list(self.folder.glob(f"sessions/*{SUFFIX}"))

    def _fits(self, key: bytes) -> bool:
        """Format 1's key file had no check, so a wrong id there may be damage."""
        header, files = self.vault.header(), self._session_files()
        if header and (header.check or header.id == id_of(key)):
            return header.id == id_of(key)
        return not (header or files) or self._files.read(key) is not None or any(_opens(file, key) for file in files)

    def _start(self, key: bytes) -> None:
        with self.exclusively():
            self._key, self._settings = key, Settings(expiry_lost=True)
            self._read_settings()
            with suppress(CannotWrite):  # mended at a later unlock
                self.vault.bring_up_to_date(key)
                if not self._files.agree:
                    self._seal_again()

    def _read_settings(self) -> None:
        stamp, stored = self._files.stamp(), self._files.read(self.key)
        if not stored and (header := self.vault.header()) and header.check and header.id != id_of(self.key):
            self._key, self._settings = None, Settings()
            raise Locked("The recovery key was renewed elsewhere. Unlock the library again.")
        self._settings, self._settings_stamp = stored or self._settings, stamp

    def _save(self, settings: Settings) -> None:
        self._files.save(settings, self.key)
        self._settings, self._settings_stamp = settings, self._files.stamp()


def _opens(path: Path, key: bytes) -> bool:
    with suppress(ObserverError):
        return bool(opened_with(path, [key]))
    return False
