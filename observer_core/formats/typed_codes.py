"""Codes as people type them in a table."""

import re
from collections.abc import Iterable

from mi_observer.observer_core.codes import THERAPIST_CODES, parse_code
from mi_observer.observer_core.formats.transcript import Label
from mi_observer.observer_core.schemes import MISC, MITI
from mi_observer.observer_core.schemes.misc import ADHERENT
from mi_observer.observer_core.schemes.scheme import NO_CODE

_LONGEST = 200  # characters in a cell of codes


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


_BY_NAME = {_plain(name): code for code, name in MISC.names.items()}
_KINDS = {"miasubstantive": True, "miaprocedural": False}
_MITI_SPELLINGS = {
    "GI": "giveinformation information info",
    "PERSUADE": "persuasion pers",
    "PWP": "pw persuadewith persuadewpermission persuadewp persuasionwithpermission",
    "Q": "questions",
    "SR": "reflectionsimple",
    "CR": "reflectioncomplex",
    "AF": "affirmation aff",
    "SEEK": "sc seeking seekcollaboration",
    "EMPHASIZE": "ea emph emphasise emphasizeautonomy emphasiseautonomy emphasizingautonomy",
    "CONFRONT": "con conf confrontation",
    NO_CODE: "nc nocode notcoded uncoded",
}
_MITI_KEYS = {
    _plain(spelling): key
    for key, others in _MITI_SPELLINGS.items()
    for spelling in (key, MITI.names.get(key, key), *others.split())
}
_FROM_MISC = {"RES": "SR", "REC": "CR", "QUO": "Q", "QUC": "Q"}
# As CACTI's users mark which way a question or reflection leans, and talk about a second behaviour.
_LEANING = re.compile(r"(?i)(?:(?<=^[SC]R)|(?<=^[OC]Q)|(?<=^RE[SC]))(?:\+/-|[+0-])?(?:_m)?$|(?<=[+-])_m$")


def read_code(typed: str) -> Label | None:
    """One of MISC's, by its letters or by its name."""
    name = _plain(typed[:40])
    if name in _KINDS:
        return ADHERENT, _KINDS[name]
    return parse_code(_LEANING.sub("", typed[:40].strip())) or parse_code(_BY_NAME.get(name, ""))


def written_code(key: str) -> str:
    """Of either scheme, so that it reads back as it was."""
    return "NC" if key == NO_CODE else f"{ADHERENT}-{key}" if f"mia{key}" in _KINDS else key


def read_miti(typed: str) -> str | None:
    """Its key. Some MITI coders still tell open questions from closed."""
    label = read_code(typed)
    return _MITI_KEYS.get(_plain(typed[:40])) or (label and _FROM_MISC.get(label[0]))


def codes_in(typed: str) -> list[str]:
    """A row that is a whole volley may have several, as in "CR, Q". What is not all codes stays whole."""
    if not _is_a_code(typed) and len(typed) <= _LONGEST:
        for between in (r"[,;&\n]|\band\b", r"[,;&/+\n]|\band\b", r"[,;&\s]"):
            parts = [part.strip() for part in re.split(between, typed) if part.strip()]
            if parts and all(map(_is_a_code, parts)):
                return parts
    return [typed]


def looks_like_a_code(typed: str) -> bool:
    """Also with a remark after it. That cannot be used, but the user is to be told so."""
    first = re.split(r"[,;/(]", codes_in(typed)[0][:40])[0]
    return _is_a_code(first) and _plain(first) not in (NO_CODE, "info", "information", "questions")


def are_miti(cells: Iterable[str], heading: str = "") -> bool:
    """By the codes that only one scheme has. The heading settles a column that has both kinds, or neither."""
    codes = [code for typed in cells for code in codes_in(typed)]
    miti = sum(read_miti(code) not in (None, NO_CODE) and not read_code(code) for code in codes)
    labels = (read_code(code) for code in codes if _plain(code) not in _MITI_KEYS)
    misc = sum(label[0] in THERAPIST_CODES for label in labels if label)
    if "miti" in heading.casefold():
        return bool(miti or not misc)
    return miti > misc and not (misc and "misc" in heading.casefold())


def _is_a_code(typed: str) -> bool:
    return len(typed) <= 40 and bool(read_code(typed) or read_miti(typed))
