"""The coding schemes. Each is one module, which holds all that is particular to it."""

from collections.abc import Sequence
from dataclasses import replace

from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.schemes.misc import MISC
from mi_observer.observer_core.schemes.miti import MITI
from mi_observer.observer_core.schemes.scheme import Refinement, Scheme

__all__ = ["MISC", "MITI", "REFINEMENTS", "SCHEMES", "in_scheme", "lacking_words", "scheme_for", "scheme_named"]

REFINEMENTS: tuple[Refinement, ...] = (MITI,)
SCHEMES: dict[str, Scheme] = {scheme.name: scheme for scheme in (MISC, *REFINEMENTS)}


def scheme_named(name: str) -> Scheme:
    if name not in SCHEMES:
        raise ObserverError(f"There is no scheme called {name!r}. Choose {' or '.join(SCHEMES)}.")
    return SCHEMES[name]


def scheme_for(name: str, lines: Sequence[Utterance]) -> Scheme:
    """The one of that name, unless the lines were coded by a coder that lacks it."""
    scheme = SCHEMES.get(name, MISC)
    lacking = not scheme.can_score(lines) and any(line.code and scheme.for_role(line.role) is scheme for line in lines)
    return MISC if lacking else scheme


def lacking_words(name: str) -> str:
    title = SCHEMES[name].title if name in SCHEMES else name
    return f"The model that coded this session gave no {title} codes, so {MISC.title} is shown."


def in_scheme(analysis: Analysis, name: str | None) -> Analysis:
    """With no name, it keeps its own."""
    wanted = scheme_named(name or analysis.scheme)
    shown = scheme_for(wanted.name, analysis.utterances)
    return replace(analysis, scheme=shown.name).warned(None if shown is wanted else lacking_words(wanted.name))
