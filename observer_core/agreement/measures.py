"""What is compared for a whole session: each count, each score and each global rating."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.schemes.scheme import Scheme


@dataclass(frozen=True)
class SessionMeasure:
    key: str
    label: str
    kind: Literal["count", "score", "global"]
    role: Role = "therapist"
    is_percent: bool = False

    def text(self, value: float | None) -> str:
        if value is None:
            return "–"
        decimals = 0 if self.is_percent else 1 if self.kind == "count" else 2
        return f"{value:.{decimals}f}" + "%" * self.is_percent


@cache
def measures_of(scheme: Scheme) -> tuple[SessionMeasure, ...]:
    behaviours = scheme.behaviours
    return (
        *(SessionMeasure(code, name, "count", behaviours[code].role) for code, name in scheme.names.items()),
        *(
            SessionMeasure(key, formula.label, "score", behaviours[formula.top[0]].role, formula.is_percent)
            for key, formula in scheme.formulas.items()
        ),
        *(SessionMeasure(key, title, "global") for key, title in scheme.ratings.items()),
        *(SessionMeasure(f"{name.lower()}_global", f"{name} global", "global") for name in scheme.rating_means),
    )


def roles_of(scheme: Scheme) -> list[Role]:
    return list(dict.fromkeys(each.role for each in scheme.behaviours.values()))
