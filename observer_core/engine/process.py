"""The engine's own process. It gets samples over a pipe, holds no key, and writes no session to disk."""

import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection

from mi_observer.observer_core.coding.aiming import aimed_at
from mi_observer.observer_core.coding.coded import code_utterances
from mi_observer.observer_core.coding.later_pass import LaterPass
from mi_observer.observer_core.coding.likeness import load_likeness
from mi_observer.observer_core.dialogue import Analysis
from mi_observer.observer_core.downloads.errors import NotDownloaded
from mi_observer.observer_core.engine.messages import (
    CodeText,
    Failed,
    Feed,
    Forget,
    HearReply,
    Loading,
    NoModels,
    Ready,
    Request,
    Update,
)
from mi_observer.observer_core.engine.replies import CoderAnswers
from mi_observer.observer_core.models.gpu import device_for
from mi_observer.observer_core.models.loading import Models, load_coder_alone, load_models
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.pipeline import Pipeline
from mi_observer.observer_core.progress import Progress
from mi_observer.observer_core.speech.one_reply import words_in


def serve(pipe: Connection, options: ModelOptions) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the window decides when this ends
    with suppress(EOFError, ConnectionError):
        try:
            status, answer_to = _loaded(options, lambda *status: pipe.send(Loading(*status)))
        except Exception as error:
            pipe.send(Failed.of(error))
            return
        pipe.send(status)
        while answer_to:
            request = pipe.recv()
            try:
                answer: Update | Failed = answer_to(request)
            except Exception as error:  # that job fails, and the others go on
                answer = Failed.of(error)
            pipe.send(answer)


def _loaded(options: ModelOptions, progress: Progress) -> tuple[Ready | NoModels, Callable[[Request], Update] | None]:
    try:
        models, embed = load_models(options, progress, live=True), load_likeness()
    except NotDownloaded:
        coder = load_coder_alone(options, progress)
        answers = CoderAnswers(coder, load_likeness()) if coder else None
        return NoModels(device_for(options.device), bool(coder)), answers
    ready = Ready(models.names, tuple(models.warnings), models.why_not_gpu)
    return ready, partial(_answer, models, CoderAnswers(models.coder, embed), {}, {})


def _answer(
    models: Models,
    by_the_coder: CoderAnswers,
    pipelines: dict[int, Pipeline],
    passes: dict[int, LaterPass],
    request: Request,
) -> Update:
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
        case HearReply(samples):
            return Update(words=words_in(samples, models.speech, models.multilingual))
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
    return by_the_coder(request)
