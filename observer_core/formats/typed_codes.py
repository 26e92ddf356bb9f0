"""Codes as people type them in a table."""

import re

from mi_observer.observer_core.codes import parse_code
from mi_observer.observer_core.formats.transcript import Label
from mi_observer.observer_core.schemes import MISC, SCHEMES


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


_BY_NAME = {_plain(name): code for code, name in MISC.names.items()}
_OF_ANY_SCHEME = {_plain(text) for scheme in SCHEMES.values() for pair in scheme.names.items() for text in pair}


def read_code(typed: str) -> Label | None:
    """By its letters or by its name."""
    return parse_code(typed) or parse_code(_BY_NAME.get(_plain(typed[:40]), ""))


def looks_like_a_code(typed: str) -> bool:
    """Also another scheme's, or the first of several. These cannot be used, but the user is to be told so."""
    first = re.split(r"[,;/(]", typed[:40])[0]
    return read_code(first) is not None or _plain(first) in _OF_ANY_SCHEME
