"""What the coder says only when asked: a forecast, and the evidence for a code. The live path never calls these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

from mi_observer.observer_core.codes import Code
from mi_observer.observer_core.coding.coded import CodesUtterances, with_contexts
from mi_observer.observer_core.coding.encoding import HISTORY, Context
from mi_observer.observer_core.coding.evidence import evidence_for
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.errors import ObserverError

Forecast = dict[Code, float]
_LEAST_WEIGHT = 0.05
NO_FORECAST = (
    "This coder was trained without a forecast. Use another, or add one with `observer-train train --forecasts`."
)


class Forecasts(CodesUtterances, Protocol):
    def forecast(self, context: Context) -> Forecast | None: ...


@dataclass(frozen=True)
class Evidence:
    utterance: int  # an index in the list of utterances
    offset: int  # in that utterance's text, in characters
    word: str
    weight: float  # how far the code's probability falls when this word is deleted


@dataclass(frozen=True)
class Explanation:
    code: Code  # the coder's own, whatever the line carries
    probability: float
    evidence: list[Evidence]


def rows_in_context(utterances: Sequence[Utterance], row: int) -> list[int]:
    """What the coder sees of the lines up to `row`: a third voice is no part of it."""
    heard = (earlier for earlier in range(row, -1, -1) if utterances[earlier].role != "other")
    return sorted(islice(heard, HISTORY + 1))


def lines_in_context(utterances: Sequence[Utterance], row: int) -> list[Utterance]:
    return [utterances[each] for each in rows_in_context(utterances, row)]


def forecasts(utterances: Sequence[Utterance], coder: Forecasts) -> Iterator[Forecast]:
    """One for each utterance, from it and earlier ones. A third voice leaves the forecast as it stood."""
    latest = None
    for _, context in with_contexts(utterances):
        if context or not latest:
            latest = coder.forecast(context or [("client", "")])
        if latest is None:
            raise ObserverError(NO_FORECAST)
        yield latest


def explain(utterances: Sequence[Utterance], row: int, coder: CodesUtterances) -> list[Evidence]:
    """The evidence for the code that the line carries."""
    code = utterances[row].code
    return _evidence(code, utterances, row, coder) if code else []


def telling(evidence: Sequence[Evidence]) -> list[Evidence]:
    """What is worth showing to a person. A smaller fall is what words deleted at random would cause."""
    return [word for word in evidence if word.weight >= _LEAST_WEIGHT]


def explain_last(utterances: Sequence[Utterance], coder: CodesUtterances) -> Explanation:
    coding = coder.code([(line.role, line.text) for line in utterances])
    evidence = _evidence(coding.code, utterances, len(utterances) - 1, coder)
    return Explanation(coding.code, coding.probabilities[coding.code], evidence)


def forecast_after(utterances: Sequence[Utterance], coder: Forecasts) -> Forecast:
    if (forecast := coder.forecast([(line.role, line.text) for line in utterances])) is None:
        raise ObserverError(NO_FORECAST)
    return forecast


def _evidence(code: Code, utterances: Sequence[Utterance], row: int, coder: CodesUtterances) -> list[Evidence]:
    rows = rows_in_context(utterances, row)
    weights = evidence_for(code, [(utterances[each].role, utterances[each].text) for each in rows], coder)
    return [Evidence(rows[-1 - age], offset, word, weight) for (age, offset, word), weight in weights.items()]
