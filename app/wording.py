"""How results are put into words, in the window and on the terminal alike."""

from collections.abc import Mapping, Sequence

from mi_observer.observer_core.codes import Code, Role
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Unheard, Utterance
from mi_observer.observer_core.formats.not_understood import how_much_not_understood, length_words
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.schemes.scheme import Scheme
from mi_observer.observer_core.scores.summary import Score

ROLE_NAMES: dict[Role, str] = {"therapist": "Therapist", "client": "Client", "other": "Other"}


def is_withheld(utterance: Utterance, *, live: bool, scheme: Scheme = MISC) -> bool:
    """Nobody is told in mid-session that they were non-adherent, unless the model is sure."""
    return live and scheme.holds(scheme.non_adherent, utterance) and scheme.is_unsure(utterance)


def code_words(utterance: Utterance, *, live: bool = False, scheme: Scheme = MISC) -> str:
    scheme = scheme.for_role(utterance.role)
    if not (behaviour := scheme.behaviour_of(utterance)):
        return "No code" if utterance.code else ""
    if is_withheld(utterance, live=live, scheme=scheme):
        return "Unsure"
    return f"{behaviour.name} (unsure)" if scheme.is_unsure(utterance) else behaviour.name


def forecast_words(forecast: Mapping[Code, float]) -> str:
    likeliest = sorted(forecast, key=forecast.__getitem__, reverse=True)[:3]
    return ", ".join(f"{MISC.names[code]} {forecast[code]:.0%}" for code in likeliest)


def levels_words(score: Score) -> str:
    if score.levels is None:
        return ""
    fair, good = map(score.text, score.levels)
    return f"reference: fair {fair}, good {good}" + (f"; this is {score.band}" if score.band else "")


def unheard_words(stretch: Unheard) -> str:
    seconds = (stretch.end - stretch.start) / SAMPLE_RATE
    return f"Not understood: {length_words(seconds) if seconds >= 1 else 'under a second'} of speech"


def all_unheard_words(stretches: Sequence[Unheard]) -> str:
    """Empty if all was understood."""
    return how_much_not_understood(Analysis((), 0, {}, not_understood=tuple(stretches)))
