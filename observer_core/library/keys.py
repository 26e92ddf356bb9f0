"""The library's key, and the keys that come from it. All of the cryptography is libsodium's."""

import base64
import binascii
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from msgspec import Struct
from nacl import encoding, exceptions, hash, pwhash, secret, utils

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.errors import WrongKey

SHORTEST_PASSPHRASE = 8
_COST = pwhash.argon2id.OPSLIMIT_MODERATE, pwhash.argon2id.MEMLIMIT_MODERATE
_CHECK = 3  # bytes that catch a typing mistake


class Wrapped(Struct, frozen=True):
    """The library's key behind a passphrase."""

    salt: bytes
    passes: int
    memory: int
    box: bytes


def new_key() -> bytes:
    return utils.random(32)


def derive(key: bytes, purpose: str, salt: bytes = b"") -> bytes:
    return hash.blake2b(b"", 32, key, salt, purpose.encode(), encoding.RawEncoder)


def seal(key: bytes, purpose: str, content: bytes) -> bytes:
    return bytes(secret.SecretBox(derive(key, purpose)).encrypt(content))


def unseal(candidates: Iterable[bytes], purpose: str, sealed: bytes) -> bytes | None:
    """None if it is damaged, or none of the keys fits."""
    for key in candidates:
        with suppress(exceptions.CryptoError):
            return secret.SecretBox(derive(key, purpose)).decrypt(sealed)
    return None


def wrap(key: bytes, passphrase: str) -> Wrapped:
    salt = utils.random(pwhash.argon2id.SALTBYTES)
    return Wrapped(salt, *_COST, bytes(_box(passphrase, salt, *_COST).encrypt(key)))


def unwrap(wrapped: Wrapped, passphrase: str) -> bytes:
    try:
        return _box(passphrase, wrapped.salt, wrapped.passes, wrapped.memory).decrypt(wrapped.box)
    except exceptions.CryptoError as error:
        raise WrongKey("That passphrase does not open this library. Try again, or use the recovery key.") from error


def to_code(data: bytes) -> str:
    """In groups that survive being written down or sent in an email."""
    letters = base64.b32encode(data + _checksum(data)).decode().rstrip("=")
    return "-".join(re.findall(".{1,4}", letters))


def from_code(code: str) -> bytes | None:
    letters = re.sub(r"[\W_]", "", code.upper(), flags=re.ASCII).translate(str.maketrans("018", "OIB"))
    try:
        data = base64.b32decode(letters + "=" * (-len(letters) % 8))
    except binascii.Error:
        return None
    return data[:-_CHECK] if data[-_CHECK:] == _checksum(data[:-_CHECK]) else None


def from_recovery_key(code: str) -> bytes:
    key = from_code(code)
    if key is None or len(key) != 32:
        raise WrongKey("That is not a recovery key. Check it for a typing mistake: it has 14 groups of 4.")
    return key


def _checksum(data: bytes) -> bytes:
    return hash.sha256(data, encoding.RawEncoder)[:_CHECK]


def _box(passphrase: str, salt: bytes, passes: int, memory: int) -> secret.SecretBox:
    typed = unicodedata.normalize("NFKC", passphrase).encode(errors="surrogateescape")  # keyboards differ on accents
    return secret.SecretBox(pwhash.argon2id.kdf(32, typed, salt, passes, memory))


def checked_passphrase(passphrase: str, again: str) -> str:
    if len(passphrase) < SHORTEST_PASSPHRASE:
        raise ObserverError(f"Choose a passphrase of at least {SHORTEST_PASSPHRASE} characters. A few words are best.")
    if passphrase != again:
        raise ObserverError("The two passphrases differ. Type them again.")
    return passphrase
