"""The network's outputs for one utterance: where each head's lie, and what they come to."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mi_observer.observer_core.codes import CODES, ROLE_CODES, THERAPIST_CODES, Code, Role
from mi_observer.observer_core.coding.folder import FOLLOWS, RATINGS, CoderSettings
from mi_observer.observer_core.schemes import MITI, REFINEMENTS
from mi_observer.observer_core.schemes.misc import ADHERENT, NEUTRAL, NON_ADHERENT, misc_key
from mi_observer.observer_core.schemes.scheme import NO_CODE, Refinement

Logits = NDArray[np.float32]
MASKED = -10_000.0  # the logit of what cannot be
SUBSTANTIVE = len(CODES)  # where its logit lies, just after the codes'
FORECAST = "forecast"
_USUALLY_ON_TARGET = 0.6  # the network has allowed for this much doubt already
_SIZES = {FOLLOWS: 1, RATINGS: len(MITI.ratings), **{scheme.name: len(scheme.keys) for scheme in REFINEMENTS}}


@dataclass(frozen=True)
class Coding:
    """The fields of an utterance that the coder fills in."""

    code: Code
    probabilities: dict[Code, float]
    substantive: bool | None
    unsure: bool
    by_scheme: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    follows: float | None = None
    impressions: Mapping[str, tuple[float, float]] = field(default_factory=dict)


def places(settings: CoderSettings) -> dict[str, slice]:
    """Of the outputs that follow the substantive one: the two forecasts', and then each further head's."""
    sizes = {FORECAST: 2 * len(THERAPIST_CODES) * settings.forecasts, **{name: _SIZES[name] for name in settings.heads}}
    ends = np.cumsum([SUBSTANTIVE + 1, *sizes.values()]).tolist()
    return {name: slice(*ends[number : number + 2]) for number, name in enumerate(sizes)}


def foresee(logits: Logits, settings: CoderSettings) -> dict[Code, float]:
    calibrated = np.array(settings.forecast_weights) @ logits[places(settings)[FORECAST]].reshape(2, -1)
    return dict(zip(THERAPIST_CODES, _softmax(calibrated), strict=True))


def decide(
    logits: Logits, role: Role, settings: CoderSettings, *, on_target: float = 1.0, echo: float | None = None
) -> Coding:
    """`on_target` and `echo` are from `subjects.py`."""
    calibrated = [
        float(logits[CODES.index(c)]) / settings.temperature + settings.offsets.get(c, 0) for c in ROLE_CODES[role]
    ]
    probabilities = dict(zip(ROLE_CODES[role], _softmax(calibrated), strict=True))
    if role == "client" and (kept := on_target / _USUALLY_ON_TARGET) < 1:  # talk of other changes is neutral
        probabilities = {code: kept * p + (1 - kept) * (code == NEUTRAL) for code, p in probabilities.items()}
    code = max(probabilities, key=probabilities.__getitem__)
    unsure = probabilities[code] < (settings.min_likely_from if code == NON_ADHERENT else settings.unsure_below)
    substantive = bool(logits[SUBSTANTIVE] > 0) if code == ADHERENT else None
    if role != "therapist" or not settings.heads:
        return Coding(code, probabilities, substantive, unsure)
    heads = {name: logits[place] for name, place in places(settings).items()}
    by_key: dict[str, float] = {each: chance for each, chance in probabilities.items() if each != ADHERENT}
    for kind, share in zip((True, False), _softmax([logits[SUBSTANTIVE], 0]), strict=True):
        by_key[misc_key(ADHERENT, kind)] = probabilities[ADHERENT] * share
    by_scheme = {each.name: _refined(each, by_key, heads[each.name]) for each in REFINEMENTS if each.name in heads}
    follows = _follows(float(heads[FOLLOWS][0]), echo, settings) if FOLLOWS in heads else None
    impressions = {
        name: (fit.slope * float(value) + fit.shift, fit.error)
        for name, value in zip(MITI.ratings, heads.get(RATINGS, ()), strict=False)
        if (fit := settings.rating_fits.get(name))  # without one, nobody knows how far off it is
    }
    return Coding(code, probabilities, substantive, unsure, by_scheme, follows, impressions)


def _follows(logit: float, echo: float | None, settings: CoderSettings) -> float:
    if settings.follows_fit and echo is not None:
        logit = float(np.dot(settings.follows_fit, (logit, echo, 1)))
    return _softmax([logit, 0])[0]


def _refined(scheme: Refinement, by_key: Mapping[str, float], logits: Logits) -> dict[str, float]:
    """The head shares each base behaviour's probability among the choices that go with it."""
    chances = dict.fromkeys(scheme.keys, 0.0)
    for base, chance in by_key.items():
        choices = scheme.choices.get(base, (NO_CODE,))
        for key, share in zip(choices, _softmax([logits[scheme.keys.index(key)] for key in choices]), strict=True):
            chances[key] += chance * share
    return chances


def _softmax(logits: ArrayLike) -> list[float]:
    values = np.asarray(logits, float)
    weights = np.exp(values - values.max())
    return list(map(float, weights / weights.sum()))
