"""The one definition of a volley, or turn: a person's speech, up to where the other person takes the floor."""

import re
from collections.abc import Sequence

from mi_observer.observer_core.coding.cutting import is_backchannel
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.schemes.misc import KEEP_GOING, QUESTIONS, REFLECTIONS

_YES = re.compile(r"\b(?:yes|yeah|yep)\b", re.IGNORECASE)


def volleys(lines: Sequence[Utterance]) -> list[list[int]]:
    """The places of each volley's lines. A third voice and a listener's passing "mm-hm" are in none, and end none."""
    found: list[list[int]] = []
    for place, line in enumerate(lines):
        latest = lines[found[-1][-1]] if found else None
        if line.role == "other" or (only_listens(line) and not (latest and _answers(line, latest))):
            continue
        if latest is None or latest.role != line.role or (line.takes_floor and line.role == "therapist"):
            found.append([])
        found[-1].append(place)
    return found


def only_listens(line: Utterance) -> bool:
    if line.takes_floor is not None:
        return not line.takes_floor
    if MITI.is_persons(line):
        return MITI.behaviour_of(line) is None and is_backchannel(line.text)
    return line.code in KEEP_GOING or is_backchannel(line.text)


def stand_in_word(line: Utterance) -> str:
    """A word that gives nothing away. With it in place of each of the line's words, the volleys stay as they are."""
    return "x" if not is_backchannel(line.text) else "yes" if _YES.search(line.text) else "mm"


def _answers(sound: Utterance, latest: Utterance) -> bool:
    """Any sound answers a question, and a yes answers a reflection, unless the speaker talked on over it."""
    if sound.role == latest.role or sound.end < latest.end or sound.takes_floor is False:
        return False
    # A person's MITI coding owes nothing to the model's MISC code.
    code = MITI.usual[MITI.key_of(latest)] if MITI.is_persons(latest) else latest.code
    asked = latest.text.endswith("?") or code in QUESTIONS
    return asked or (code in REFLECTIONS and _YES.search(sound.text) is not None)
