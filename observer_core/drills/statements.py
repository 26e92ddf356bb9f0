"""Things that made-up clients say, with example replies."""

import tomllib
from functools import cache
from typing import Literal

from msgspec import Struct, convert

from mi_observer import assets

Talk = Literal["change", "sustain", "both", "neutral"]
TALK: dict[Talk, str] = {"change": "Change talk", "sustain": "Sustain talk", "both": "Both", "neutral": "Neither"}
SETTINGS = {
    "addiction": "Alcohol, drugs and gambling",
    "family": "Parents and families",
    "mental-health": "Mental health",
    "primary-care": "Primary care",
    "probation": "Probation",
    "school": "School and college",
}


class Statement(Struct, frozen=True, omit_defaults=True):
    id: str
    says: str
    who: str = ""
    target: str = ""
    talk: Talk | None = None
    why: str = ""  # it is that kind of talk
    setting: str = ""
    author: str = ""  # empty for those that a model wrote
    simple: str = ""  # a reflection to deepen
    closed: str = ""  # a question to open
    advice: str = ""  # to ask permission for
    # The example replies.
    deeper: str = ""
    rolling: str = ""
    opened: str = ""
    asking: str = ""
    affirming: str = ""

    @property
    def fitting_words(self) -> tuple[str, ...]:
        """All that is known to be about this statement."""
        given = self.simple, self.closed, self.advice
        return tuple(filter(None, [*given, self.deeper, self.rolling, self.opened, self.asking, self.affirming]))


@cache
def shipped() -> dict[str, Statement]:
    return {
        fields["id"]: convert(fields | {"setting": setting}, Statement)
        for setting in SETTINGS
        for fields in tomllib.loads((assets.FOLDER / "drills" / f"{setting}.toml").read_text("utf-8"))["statements"]
    }
