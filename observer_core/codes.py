"""The roles, the eleven codes, and how MISC 2.5 folds into them."""

from typing import Literal

Role = Literal["therapist", "client", "other"]
Code = Literal["FA", "GI", "RES", "REC", "QUC", "QUO", "MIA", "MIN", "CHANGE", "SUSTAIN", "FN"]

THERAPIST_CODES: tuple[Code, ...] = ("FA", "GI", "RES", "REC", "QUC", "QUO", "MIA", "MIN")
CLIENT_CODES: tuple[Code, ...] = ("CHANGE", "SUSTAIN", "FN")
CODES: tuple[Code, ...] = THERAPIST_CODES + CLIENT_CODES
ROLE_CODES: dict[Role, tuple[Code, ...]] = {"therapist": THERAPIST_CODES, "client": CLIENT_CODES, "other": ()}

_RENAMED: dict[str, Code] = {"SR": "RES", "CR": "REC", "CQ": "QUC", "OQ": "QUO", "N": "FN"}
_SUBSTANTIVE = {"AF", "SU", "EC", "ADP", "RCP", "RF"}
_PROCEDURAL = {"FI", "ST"}
_NON_ADHERENT = {"CO", "DI", "WA", "ADW", "RCW"}
_CLIENT_KINDS = {"D", "A", "AB", "R", "N", "C", "AC", "TS", "O"}


def parse_code(label: str) -> tuple[Code, bool | None] | None:
    """Read one of our codes or MISC 2.5's as (code, is it substantive MIA); None if it is neither."""
    label = label.strip().upper()
    for code in CODES:
        if label == code:
            return code, None
    if label in _RENAMED:
        return _RENAMED[label], None
    if label in _SUBSTANTIVE | _PROCEDURAL:
        return "MIA", label in _SUBSTANTIVE
    if label in _NON_ADHERENT:
        return "MIN", None
    if label[:-1] in _CLIENT_KINDS and label[-1] in "+-":
        return ("CHANGE" if label[-1] == "+" else "SUSTAIN"), None
    return None
