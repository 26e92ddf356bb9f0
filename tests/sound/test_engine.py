"""The real engine's process, with jobs as the window gives them."""

import queue
import time

import pytest
from live.driving import demo_samples

from mi_observer.observer_core.audio.recording import MemoryRecording
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.engine.jobs import AudioJob, LaterPassJob
from mi_observer.observer_core.engine.messages import Failed
from mi_observer.observer_core.models.options import ModelOptions


@pytest.fixture
def engine(voice_folder):
    started = Engine(ModelOptions(device="cpu"), lambda _: None)
    yield started
    started.close()


def submit(engine, samples, *, live, closed):
    recording, results = MemoryRecording(), queue.SimpleQueue()
    recording.append(samples)
    if closed:
        recording.close()

    def listen(update):
        if isinstance(update, Failed) or update.result:
            results.put(update)

    job = AudioJob(recording, listen, live=live)
    engine.submit(job)
    return job, results


def test_stop_while_behind_loses_nothing_and_the_better_pass_waits_its_turn(engine):
    speech = demo_samples(0, 22)
    later, later_results = submit(engine, speech, live=False, closed=True)
    live, live_results = submit(engine, speech[:80_000], live=True, closed=False)
    engine.start()
    deadline = time.monotonic() + 600
    while live.seconds_behind and time.monotonic() < deadline:
        time.sleep(0.2)
    time.sleep(1)
    assert (live.cursor, later.cursor) == (80_000, 0)

    live.recording.append(speech[80_000:])
    live.recording.close()
    first, second = (results.get(timeout=600).result for results in (live_results, later_results))
    for analysis in (first, second):
        assert analysis.duration == len(speech)
        assert "how many drinks" in " ".join(line.text for line in analysis.utterances).lower()
    assert "small.en" in second.models["speech"]

    engine.submit(LaterPassJob(second.utterances, second.duration, later_results.put, ""))
    assert all(line.code for line in later_results.get(timeout=600).result.utterances)
