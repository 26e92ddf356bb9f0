"""Where the library is, and how its key is kept: in the system keyring, or behind a passphrase."""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs
from msgspec import DecodeError, Struct, json

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import keys
from mi_observer.observer_core.library.records import FORMAT, encode, refuse_newer
from mi_observer.observer_core.writing import replacing

_SERVICE = "MI Observer"


class _Version(Struct):
    format: int


class Header(Struct, frozen=True):
    format: int
    id: str  # derived from the key, so it tells the right key from another library's
    passphrase: keys.Wrapped | None = None  # None: the key is in the keyring


def library_folder() -> Path:
    home = os.environ.get("OBSERVER_HOME") or platformdirs.user_data_dir("mi-observer", appauthor=False)
    return Path(home).expanduser() / "library"


def given_passphrase() -> str | None:
    return os.environ.get("OBSERVER_PASSPHRASE") or None


def id_of(key: bytes) -> str:
    return keys.derive(key, "library id")[:16].hex()


def has_keyring() -> bool:
    import keyring

    return bool(keyring.get_keyring().priority >= 1)  # the library's own mark of a backend fit for secrets


class Vault:
    def __init__(self, folder: Path) -> None:
        self.folder, self._path = folder, folder / "library.json"

    @property
    def exists(self) -> bool:
        return self._path.exists() or any(self.folder.glob("sessions/*.session"))

    def header(self) -> Header | None:
        """None if it is lost or damaged, when the recovery key is the way in."""
        try:
            stored = self._path.read_bytes()
            refuse_newer(json.decode(stored, type=_Version).format, "This library")
            return json.decode(stored, type=Header)
        except (FileNotFoundError, DecodeError):
            return None

    def key(self, passphrase: str | None) -> bytes:
        if (header := self.header()) is None:
            raise ObserverError("The library's key file is lost or damaged. Open the app and use the recovery key.")
        if header.passphrase:
            return keys.unwrap(header.passphrase, passphrase or "")
        import keyring

        with suppress(keyring.errors.KeyringError):
            if code := keyring.get_password(_SERVICE, header.id):
                return keys.from_recovery_key(code)
        raise ObserverError("The system keyring did not give the library's key. Unlock it, or use the recovery key.")

    def keep(self, key: bytes, passphrase: str | None) -> None:
        """With no passphrase, in the keyring."""
        import keyring

        before = self.header()
        if passphrase is None:
            setattr(keyring.get_keyring(), "persist", "local machine")  # noqa: B010 (on Windows, it would roam)
            try:
                keyring.set_password(_SERVICE, id_of(key), keys.to_code(key))
            except keyring.errors.KeyringError as error:
                raise ObserverError("The system keyring would not keep the key. Choose a passphrase.") from error
        with replacing(self._path) as file:
            file.write(encode(Header(FORMAT, id_of(key), None if passphrase is None else keys.wrap(key, passphrase))))
        if passphrase is not None and before and not before.passphrase:
            with suppress(keyring.errors.KeyringError):
                keyring.delete_password(_SERVICE, before.id)
