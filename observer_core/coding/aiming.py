"""Aim any coder at a target behaviour."""

from mi_observer.observer_core.coding.coder import Coder
from mi_observer.observer_core.coding.opinions import Forecasts


def aimed_at(coder: Forecasts, target: str) -> tuple[Forecasts, str]:
    """With the target that it then judges by, which is empty if it was not trained to read one."""
    if not isinstance(coder, Coder):
        return coder, ""
    aimed = coder.with_target(target)
    return aimed, aimed.target
