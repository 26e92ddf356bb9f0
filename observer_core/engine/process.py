"""The engine's own process. It gets samples over a pipe, holds no key, and writes no session to disk."""

import signal
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection

from mi_observer.observer_core.coding.aiming import aimed_at
from mi_observer.observer_core.coding.coded import code_utterances
from mi_observer.observer_core.coding.later_pass import LaterPass
from mi_observer.observer_core.coding.opinions import explain_last, forecast_after
from mi_observer.observer_core.dialogue import Analysis
from mi_observer.observer_core.downloads.errors import NotDownloaded
from mi_observer.observer_core.engine.messages import (
    CodeText,
    ExplainLast,
    Failed,
    Feed,
    ForecastAfter,
    Forget,
    Loading,
    NoModels,
    Ready,
    Request,
    Update,
)
from mi_observer.observer_core.models.gpu import device_for
from mi_observer.observer_core.models.loading import Models, load_models
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.pipeline import Pipeline


def serve(pipe: Connection, options: ModelOptions) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the window decides when this ends
    with suppress(EOFError, ConnectionError):
        try:
            models = load_models(options, lambda *status: pipe.send(Loading(*status)), live=True)
        except NotDownloaded:
            pipe.send(NoModels(device_for(options.device)))
            return
        except Exception as error:
            pipe.send(Failed.of(error))
            return
        pipe.send(Ready(models.names, tuple(models.warnings), models.why_not_gpu))
        pipelines: dict[int, Pipeline] = {}
        passes: dict[int, LaterPass] = {}
        while True:
            request = pipe.recv()
            try:
                answer: Update | Failed = _answer(request, models, pipelines, passes)
            except Exception as error:  # that job fails, and the others go on
                answer = Failed.of(error)
            pipe.send(answer)


def _answer(request: Request, models: Models, pipelines: dict[int, Pipeline], passes: dict[int, LaterPass]) -> Update:
    match request:
        case Forget(job):
            pipelines.pop(job, None)
            passes.pop(job, None)
            return Update()
        case CodeText(utterances, duration, target, number):
            uncoded = Analysis(utterances, duration, {**models.names, "speech": "none", "voices": "none"})
            if number is not None:
                if number not in passes:
                    passes[number] = LaterPass(uncoded, models.coder, target)
                return Update(result=passes[number].step(), lines_coded=len(passes[number].coded))
            coder, aim = aimed_at(models.coder, target)
            return Update(result=replace(uncoded, utterances=tuple(code_utterances(utterances, coder)), target=aim))
        case ExplainLast(utterances, target):
            return Update(explanation=explain_last(utterances, aimed_at(models.coder, target)[0]))
        case ForecastAfter(utterances, target):
            return Update(forecast=forecast_after(utterances, aimed_at(models.coder, target)[0]))
        case Feed(job):
            if job not in pipelines:
                pipelines[job] = Pipeline(
                    models if request.live else models.suited(live=False), live=request.live, setting=request.setting
                )
            pipeline = pipelines[job]
            events = pipeline.feed(request.samples)
            if request.at_gap or request.at_end:
                events += pipeline.finish()
            if request.swap_roles:
                events += pipeline.swap_roles()
            result = pipeline.analysis() if request.at_end else None
            return Update(tuple(events), result, pipeline.provisional, pipeline.notices, pipeline.not_understood)
