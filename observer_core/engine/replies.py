"""The engine's answers that need only the coder, and so are given before any speech model has been downloaded."""

from mi_observer.observer_core.coding.aiming import aimed_at
from mi_observer.observer_core.coding.likeness import Embed
from mi_observer.observer_core.coding.opinions import Forecasts, explain_last, forecast_after
from mi_observer.observer_core.drills.reading import read_reply, warm_up
from mi_observer.observer_core.engine.messages import ExplainLast, ForecastAfter, ReadReply, Request, Update


class CoderAnswers:
    def __init__(self, coder: Forecasts, embed: Embed) -> None:
        self._coder, self._embed = coder, embed
        warm_up(embed)

    def __call__(self, request: Request) -> Update:
        match request:
            case ExplainLast(utterances, target):
                return Update(explanation=explain_last(utterances, aimed_at(self._coder, target)[0]))
            case ForecastAfter(utterances, target):
                return Update(forecast=forecast_after(utterances, aimed_at(self._coder, target)[0]))
            case ReadReply(cue, reply):
                return Update(reading=read_reply(cue, reply, aimed_at(self._coder, cue.target)[0], self._embed))
        return Update()
