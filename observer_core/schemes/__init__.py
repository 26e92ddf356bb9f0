"""The coding schemes. Each is one module, which holds all that is particular to it."""

from mi_observer.observer_core.schemes.misc import MISC
from mi_observer.observer_core.schemes.miti import MITI
from mi_observer.observer_core.schemes.scheme import Refinement, Scheme

__all__ = ["MISC", "MITI", "REFINEMENTS", "SCHEMES"]

REFINEMENTS: tuple[Refinement, ...] = (MITI,)
SCHEMES: dict[str, Scheme] = {scheme.name: scheme for scheme in (MISC, *REFINEMENTS)}
