"""The coding schemes. Each is one module, which holds all that is particular to it."""

from collections.abc import Sequence

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes.misc import MISC
from mi_observer.observer_core.schemes.miti import MITI
from mi_observer.observer_core.schemes.scheme import Refinement, Scheme

__all__ = ["MISC", "MITI", "REFINEMENTS", "SCHEMES", "scheme_for"]

REFINEMENTS: tuple[Refinement, ...] = (MITI,)
SCHEMES: dict[str, Scheme] = {scheme.name: scheme for scheme in (MISC, *REFINEMENTS)}


def scheme_for(name: str, lines: Sequence[Utterance]) -> Scheme:
    """The one of that name, unless the lines were coded by a coder that lacks it."""
    scheme = SCHEMES.get(name, MISC)
    lacking = not scheme.can_score(lines) and any(line.code and scheme.for_role(line.role) is scheme for line in lines)
    return MISC if lacking else scheme
