"""The schemes' hues as colours, in the window and in reports."""

from typing import NamedTuple

from mi_observer.observer_core.schemes.scheme import Hue


class Ink(NamedTuple):
    on_light: str
    on_dark: str


INKS: dict[Hue, Ink] = {
    "grey": Ink("#586273", "#a3adba"),
    "brown": Ink("#6b5b3e", "#d0bd98"),
    "green": Ink("#2f7233", "#9bd39e"),
    "teal": Ink("#00695c", "#5fd3c0"),
    "indigo": Ink("#4a56a6", "#b0b9f5"),
    "blue": Ink("#0b62b0", "#7fbdf7"),
    "purple": Ink("#7440a3", "#d2a9f5"),
    "red": Ink("#b3261e", "#ff9a90"),
    "pink": Ink("#a32a72", "#f7a0d0"),
    "orange": Ink("#975200", "#f2b567"),
}
