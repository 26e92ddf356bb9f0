"""Where the library is, and how its key is kept: in the system keyring, or behind a passphrase."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs
from msgspec import DecodeError, Struct, convert, json, structs, to_builtins

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import keys
from mi_observer.observer_core.library.errors import NeedsRecoveryKey
from mi_observer.observer_core.library.records import FORMAT, encode, refuse_newer
from mi_observer.observer_core.writing import write

_SERVICE = "MI Observer"


class Header(Struct, frozen=True):
    format: int
    id: str  # derived from the key, so it tells the right key from another library's
    passphrase: keys.Wrapped | None = None  # None: the key is in the keyring
    check: str = ""  # of the rest, so that damage is not taken for a wrong passphrase or a newer format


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
            fields = json.decode(self._path.read_bytes(), type=dict[str, Any])
            if fields.get("check", _check_of(fields)) != _check_of(fields):
                return None
            refuse_newer(convert(fields.get("format"), int), "This library")
            return convert(fields, Header)
        except (FileNotFoundError, DecodeError, UnicodeDecodeError):
            return None

    def key(self, passphrase: str | None) -> bytes:
        if (header := self.header()) is None:
            raise NeedsRecoveryKey("The library's key file is lost or damaged. Open the app and use the recovery key.")
        if header.passphrase:
            return keys.unwrap(header.passphrase, passphrase or "")
        import keyring

        with suppress(keyring.errors.KeyringError):
            if code := keyring.get_password(_SERVICE, header.id):
                return keys.from_recovery_key(code)
        raise NeedsRecoveryKey("The system keyring did not give the library's key. Unlock it, or use the recovery key.")

    def keep(self, key: bytes, passphrase: str | None) -> None:
        """With no passphrase, in the keyring."""
        import keyring

        before = self.header()
        if passphrase is None:
            setattr(keyring.get_keyring(), "persist", "local machine")  # noqa: B010 (on Windows, it would roam)
            try:
                # Windows would otherwise let it follow a roaming profile to other computers.
                keyring.get_keyring().persist = "local machine"  # type: ignore[attr-defined]
                keyring.set_password(_SERVICE, id_of(key), keys.to_code(key))
            except keyring.errors.KeyringError as error:
                raise ObserverError("The system keyring would not keep the key. Choose a passphrase.") from error
        self._write(Header(FORMAT, id_of(key), None if passphrase is None else keys.wrap(key, passphrase)))
        if before and not before.passphrase and (passphrase is not None or before.id != id_of(key)):
            with suppress(keyring.errors.KeyringError):
                keyring.delete_password(_SERVICE, before.id)

    def bring_up_to_date(self, key: bytes) -> None:
        """An older release then refuses the library, and not its sessions one by one."""
        if (header := self.header()) and not header.check:
            self._write(Header(FORMAT, id_of(key), header.passphrase))

    def _write(self, header: Header) -> None:
        write(self._path, encode(structs.replace(header, check=_check_of(to_builtins(header)))))


def _check_of(fields: dict[str, Any]) -> str:
    return hashlib.sha256(encode({name: value for name, value in fields.items() if name != "check"})).hexdigest()[:16]
