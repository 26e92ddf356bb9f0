"""Getting into the library, and locking it again."""

from collections.abc import Callable
from typing import Literal

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import keys, voice
from mi_observer.observer_core.library.cloud import cloud_warning
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.library.vault import Vault, given_passphrase, has_keyring, library_folder

WayIn = Literal["set up", "passphrase", "keyring", "recover"]
TypedTwice = tuple[str, str]


class Access:
    def __init__(self) -> None:
        self.folder = library_folder()
        self.problem: str | None = None  # why the library did not open by itself
        self.enrolled: Samples | None = None  # kept through a lock, as the sessions in the queue are
        self._library: Library | None = None
        self._prompt_only = False

    @property
    def library(self) -> Library:
        """Made on first use, so that someone who only tries the demo leaves nothing on the disk."""
        self._library = self._library or Library(self.folder)
        return self._library

    @property
    def locked(self) -> bool:
        return self._library is None or self._library.locked

    @property
    def in_use(self) -> list[Session]:
        return self._library.in_use() if self._library else []

    @property
    def way_in(self) -> WayIn:
        vault = Vault(self.folder)
        if header := vault.header():
            return "passphrase" if header.passphrase else "keyring"
        return "recover" if vault.exists else "set up"

    @property
    def is_there(self) -> bool:
        """There is a library, or OBSERVER_PASSPHRASE makes one."""
        return bool(given_passphrase()) or self.way_in != "set up"

    @property
    def has_keyring(self) -> bool:
        return has_keyring()

    @property
    def cloud_warning(self) -> str | None:
        return cloud_warning(self.folder)

    def set_up(self, name: str, passphrase: TypedTwice | None) -> None:
        """Here and below, with no passphrase the key goes in the system keyring."""
        if not name.strip():
            raise ObserverError("Enter your name. It goes with your edits and comments.")
        self.library.set_up(_checked(passphrase), name.strip())

    def recover(self, recovery_key: str, passphrase: TypedTwice | None) -> None:
        self.library.recover(recovery_key, _checked(passphrase))

    def unlock(self, passphrase: str | None) -> None:
        self.library.unlock(passphrase)

    def unlock_unasked(self, *, create: bool = False) -> bool:
        """Whether it has just been unlocked, by the keyring or OBSERVER_PASSPHRASE. Never after a lock."""
        if not self.locked or self._prompt_only:
            return False
        self.problem, passphrase = None, given_passphrase()
        try:
            if (way := self.way_in) == "keyring" or (way == "passphrase" and passphrase):
                self.library.unlock(passphrase)
            elif way == "set up" and create and passphrase:
                self.library.set_up(passphrase)
        except ObserverError as error:
            self.problem = str(error)
        return not self.locked

    def unlock_by_asking(self, ask: Callable[[str], str], *, create: bool) -> bool:
        """For a terminal, where `ask` reads a secret. Returns whether a new library was made."""
        passphrase = given_passphrase()
        if (way := self.way_in) != "set up":
            self.library.unlock(self.passphrase_by(ask))
        elif not create:
            raise ObserverError("There is no library yet. Add a session with `observer add FILE`, or open the app.")
        elif passphrase or self.has_keyring:
            self.library.set_up(passphrase)
        else:
            self.library.set_up(_checked((ask("Choose a passphrase for the new library: "), ask("And again: "))))
        return way == "set up"

    def passphrase_by(self, ask: Callable[[str], str]) -> str | None:
        """None if the library has none."""
        return given_passphrase() or ask("Passphrase: ") if self.way_in == "passphrase" else None

    def change_passphrase(self, passphrase: TypedTwice) -> None:
        self.library.vault.keep(self.library.key, _checked(passphrase))

    def note_voice(self) -> None:
        self.enrolled = voice.enrolled(self.library)

    def voice_for(self, session: Session) -> Samples | None:
        return self.enrolled if session.facts.own_voice else None

    def lock(self) -> None:
        self._prompt_only = True
        self.library.lock()

    def close(self) -> None:
        self._prompt_only = True
        if self._library:
            self._library.close()


def _checked(passphrase: TypedTwice | None) -> str | None:
    return keys.checked_passphrase(*passphrase) if passphrase else None
