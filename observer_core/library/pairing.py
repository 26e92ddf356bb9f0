"""Two people pair once, by giving each other a code. It holds a name and a public key, and is no secret."""

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import keys
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.settings import Contact

_KEY = 32


def pairing_code(library: Library) -> str:
    return keys.to_code(library.card.public_key + library.card.name.encode())


def pair(library: Library, code: str) -> Contact:
    data = keys.from_code(code)
    if data is None or len(data) <= _KEY:
        raise ObserverError("That is not a whole pairing code. Ask for it again, and paste all of it.")
    contact = Contact(data[_KEY:].decode(errors="replace"), data[:_KEY])
    if contact.id == library.card.id:
        raise ObserverError("That is your own pairing code. Paste the one that the other person gave you.")
    with library.exclusively():
        library.configure(contacts=(*_others(library, contact), contact))
    return contact


def unpair(library: Library, contact: Contact) -> None:
    with library.exclusively():
        library.configure(contacts=_others(library, contact))


def _others(library: Library, contact: Contact) -> tuple[Contact, ...]:
    return tuple(other for other in library.settings.contacts if other.id != contact.id)
