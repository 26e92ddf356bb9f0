"""How results are put into words, in the window and on the terminal alike."""

from collections.abc import Mapping

from mi_observer.observer_core.codes import CODE_NAMES, Code, Role
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.scores.summary import Score

ROLE_NAMES: dict[Role, str] = {"therapist": "Therapist", "client": "Client", "other": "Other"}


def code_words(utterance: Utterance, *, live: bool = False) -> str:
    if utterance.code is None:
        return ""
    if live and utterance.code == "MIN" and utterance.unsure:
        return "Unsure"
    name = "Procedural" if utterance.substantive is False else CODE_NAMES[utterance.code]
    return f"{name} (unsure)" if utterance.unsure else name


def forecast_words(forecast: Mapping[Code, float]) -> str:
    likeliest = sorted(forecast, key=forecast.__getitem__, reverse=True)[:3]
    return ", ".join(f"{CODE_NAMES[code]} {forecast[code]:.0%}" for code in likeliest)


def levels_words(score: Score) -> str:
    if score.levels is None:
        return ""
    fair, good = map(score.text, score.levels)
    return f"reference: fair {fair}, good {good}" + (f"; this is {score.band}" if score.band else "")
