"""The table of states, and the one writer that follows it. No Qt, and stand-ins for the engine and the microphone."""

import random
import threading
import time
from types import SimpleNamespace

import pytest
from library.made_up import PASSPHRASE, SECOND, FakeModels, analysis, details, tone

from mi_observer.observer_core.application import sessions
from mi_observer.observer_core.application.life import (
    CAPTURING,
    TRANSITIONS,
    UNDER_WAY,
    NotNow,
    State,
    Trigger,
    after,
    at_rest,
)
from mi_observer.observer_core.application.listeners import Listeners
from mi_observer.observer_core.application.live_workspace import LiveWorkspace
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.engine.messages import CodeText, Failed, Feed, Ready, Update
from mi_observer.observer_core.events import Coded
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.models.options import ModelOptions

STEPS = ["record", "pause", "stop", "swap", "fail", "cancel", "again", "delete", "reopen", *["work"] * 5]


class Source:
    recording = None

    def record(self, recording):
        self.recording = recording

    def pause(self):
        self.recording.mark_gap("paused")

    def stop(self):
        self.recording.close()

    close = stop


@pytest.fixture
def world(monkeypatch):
    """The engine works only when `work` is called, and fails a request while `failing` holds."""
    world = SimpleNamespace(failing=False, moves=[], writers=set(), workspace=None)

    def answer(request):
        if world.failing and isinstance(request, Feed | CodeText):
            return Failed("It failed.")
        if isinstance(request, CodeText):
            return Update(result=FakeModels().code(request.utterances, request.duration, request.target))
        if isinstance(request, Feed):
            return Update(tuple(map(Coded, analysis().utterances)), analysis() if request.at_end else None)
        return Update()

    def work():
        sent = []
        pipe = SimpleNamespace(send=sent.append, recv=lambda: answer(sent[-1]))
        (
            thread := threading.Thread(target=Engine._work, args=(world.workspace.engine, pipe, Ready({}, (), "")))
        ).start()
        thread.join()
        world.workspace.mailbox.deliver()

    def settle():
        deadline, workspace = time.monotonic() + 30, world.workspace
        while states(world) & UNDER_WAY or not all(task.done for task in workspace.queue.tasks):
            assert time.monotonic() < deadline
            work()

    def reopen():
        if world.workspace:
            world.workspace.close()
        world.workspace = LiveWorkspace(ModelOptions(), Listeners(), lambda: None)
        world.workspace.unlock_unasked(create=True)

    def move(self, life, trigger, store=None, real=sessions.Sessions.move):
        before = life.state
        real(self, life, trigger, store)
        world.moves.append((before, trigger))
        if life.session and life.reached not in UNDER_WAY | {State.DELETED}:
            assert at_rest(life.session.facts) is life.reached, "the file and the table disagree"

    def save(self, *arguments, real=Session.save_analysis, **more):
        world.writers.add(threading.current_thread())
        real(self, *arguments, **more)

    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    monkeypatch.setattr(sessions.Sessions, "move", move)
    monkeypatch.setattr(Session, "save_analysis", save)
    world.work, world.settle, world.reopen = work, settle, reopen
    reopen()
    yield world
    world.workspace.close()


def states(world):
    return {world.workspace.sessions.state_of(card) for card in world.workspace.library.cards()}


def record(world):
    world.workspace.stage.record(Source(), details(), own_voice=False)
    (live := world.workspace.stage.session).recording.append(tone(0.1))
    return live


def test_every_state_is_in_the_table_and_nothing_under_way_is_a_dead_end():
    assert set(TRANSITIONS) == set(State)
    assert {trigger for ways in TRANSITIONS.values() for trigger in ways} == set(Trigger)
    for state in UNDER_WAY:
        reached = {state}
        for _ in State:
            reached |= {to for each in reached for to in TRANSITIONS[each].values()}
        assert State.READY in reached
    with pytest.raises(NotNow, match="Recording"):
        after(State.RECORDING, Trigger.ANALYSE)


def test_a_recording_reaches_ready_with_no_timer_and_one_thread_writes(world):
    live = record(world)
    live.toggle_pause()
    live.toggle_pause()
    with pytest.raises(NotNow):
        world.workspace.sessions.analyse_again(live.saved)
    live.stop()
    world.settle()
    assert [state.name for state, _ in world.moves] == [
        *("RECORDING", "PAUSED", "RECORDING", "FINISHING", "LIVE_RESULTS", "IMPROVING")
    ]
    assert states(world) == {State.READY} and world.writers == {threading.current_thread()}


def test_an_unexpected_error_in_the_queue_fails_that_session_alone_and_it_is_due_again(world, monkeypatch):
    def next_analysis(session, *more, real=sessions.next_analysis):
        return {}["Bartholomew"] if session is first.saved else real(session, *more)

    with monkeypatch.context() as patch:
        patch.setattr(sessions, "next_analysis", next_analysis)
        first = record(world)
        record(world).stop()
        world.settle()
    passed, failed = sorted(task.status for task in world.workspace.queue.tasks)
    assert "KeyError" in failed and "Bartholomew" not in failed and passed == "Done"
    assert states(world) == {State.LIVE_RESULTS, State.READY}
    world.reopen()
    world.settle()
    assert states(world) == {State.READY}


@pytest.mark.parametrize("seed", range(6))
def test_whatever_is_done_in_whatever_order_every_kept_session_ends_ready(world, seed):
    chance, kept = random.Random(seed), set()
    for _ in range(60):
        workspace, live = world.workspace, world.workspace.stage.session
        match chance.choice(STEPS):
            case "record" if not (live and live.state in CAPTURING):
                kept.add(record(world).saved.id)
            case "pause" if live:
                live.toggle_pause()
            case "stop" if live:
                live.stop()
            case "swap" if live and live.can_swap:
                live.swap_roles()
            case "fail":
                world.failing = not world.failing
            case "cancel" if workspace.queue.tasks:
                workspace.queue.tasks[-1].cancelled = True
            case "again" if live and live.state is State.READY:
                workspace.sessions.analyse_again(live.saved)
            case "delete" if kept and chance.random() < 0.4:
                kept.remove(gone := min(kept))
                workspace.sessions.delete(gone)
            case "reopen" if chance.random() < 0.4:
                world.reopen()
            case _:
                world.work()
    assert not any("unexpected" in task.status for task in world.workspace.queue.tasks)
    world.failing = False
    world.reopen()
    world.settle()
    cards = world.workspace.library.cards()
    assert {card.facts.id for card in cards} == kept and states(world) <= {State.READY}
    assert all(card.duration == SECOND // 10 for card in cards) and world.writers <= {threading.current_thread()}
