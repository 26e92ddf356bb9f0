"""One bad job fails alone. The engine's process is a stand-in that dies when it is told to."""

import multiprocessing
import queue
import threading
import time
from types import SimpleNamespace

import pytest
from library.made_up import FakeModels, analysis, tone

from mi_observer.observer_core.audio.recording import MemoryRecording
from mi_observer.observer_core.engine import process
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.engine.jobs import AudioJob, TextJob
from mi_observer.observer_core.engine.messages import CodeText, Failed, Feed, Ready, Update
from mi_observer.observer_core.models.options import ModelOptions

LINES, POISON = analysis().utterances[:2], 666


class Pipe:
    def __init__(self, world):
        self._world = world

    def send(self, request):
        self._request = request

    def recv(self):
        request = self._request
        if isinstance(request, CodeText) and request.duration == POISON:
            raise EOFError
        if isinstance(request, CodeText):
            return Update(result=FakeModels().code(request.utterances, request.duration))
        if isinstance(request, Feed):
            self._world.feeds.append(request)
            return Update(result=analysis() if request.at_end else None)
        return Update()


@pytest.fixture
def world(monkeypatch):
    world = SimpleNamespace(devices=[], statuses=[], feeds=[], kill=threading.Event(), answers=queue.SimpleQueue())

    def run(engine, options):
        world.devices.append(options.device)
        while not engine._closing.is_set():
            if world.kill.is_set():
                world.kill.clear()
                raise EOFError
            if not engine._work(Pipe(world), Ready({}, (), None)):
                time.sleep(0.002)

    def ask(duration=None):
        world.engine.submit(TextJob(LINES, duration, world.answers.put))
        return world.answers.get(timeout=30)

    monkeypatch.setattr(Engine, "_run", run)
    world.engine, world.ask = Engine(ModelOptions(), world.statuses.append), ask
    world.engine.start()
    yield world
    world.engine.close()


def kill(world):
    starts = len(world.devices)
    world.kill.set()
    while len(world.devices) == starts and not isinstance(world.statuses[-1], Failed):
        time.sleep(0.002)


def test_a_job_that_kills_the_engine_is_tried_on_the_cpu_and_then_fails_alone(world):
    for _ in range(2):
        assert "set aside" in world.ask(POISON).message
        assert world.ask().result
    assert world.devices == ["auto", "auto", "cpu", "auto", "auto", "cpu", "auto"]


def test_deaths_with_work_done_between_them_do_not_add_up(world):
    for _ in range(5):
        kill(world)
        assert world.ask().result
    for _ in range(3):
        kill(world)
    assert "keeps stopping" in world.statuses[-1].message


def test_a_listener_or_a_recording_that_raises_costs_only_its_own_job(world):
    broken = MemoryRecording()
    broken.read = lambda *_: {}["Bartholomew"]
    world.engine.submit(AudioJob(broken, world.answers.put, live=True))
    assert "KeyError" in (failure := world.answers.get(timeout=30)).message and "Bartholomew" not in repr(failure)
    world.engine.submit(TextJob(LINES, None, lambda _: 1 / 0))
    assert world.ask().result and len(world.devices) == 1


def test_a_finished_recording_is_heard_again_after_a_restart_only_for_a_swap(world):
    recording = MemoryRecording()
    recording.append(tone(1))
    recording.close()
    results = queue.SimpleQueue()
    world.engine.submit(job := AudioJob(recording, lambda update: update.result and results.put(update), live=True))
    results.get(timeout=30)
    kill(world)
    assert world.ask().result and results.empty() and len(world.feeds) == 1
    job.swap_roles()
    results.get(timeout=30)
    assert (len(world.feeds[-1].samples), world.feeds[-1].swap_roles) == (recording.length, True)


def test_the_process_answers_an_unexpected_error_without_its_message_and_goes_on(monkeypatch):
    def code(lines, _coder):
        if len(lines) == 1:
            raise ValueError(lines[0].text)
        return lines

    models = SimpleNamespace(names={}, warnings=(), why_not_gpu=None, coder=None)
    monkeypatch.setattr(process, "load_models", lambda *_, **__: models)
    monkeypatch.setattr(process, "code_utterances", code)
    monkeypatch.setattr(process.signal, "signal", lambda *_: None)
    pipe, far_end = multiprocessing.Pipe()
    (server := threading.Thread(target=process.serve, args=(far_end, ModelOptions()))).start()
    with pipe:
        assert isinstance(pipe.recv(), Ready)
        pipe.send(CodeText(LINES[:1], None))
        assert "ValueError" in (failure := pipe.recv()).trace and LINES[0].text not in repr(failure)
        pipe.send(CodeText(LINES, None))
        assert pipe.recv().result.utterances == LINES
    server.join()
