"""Hearing a call on Windows, with stand-ins for soundcard."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

from mi_observer.observer_core.audio import loopback, windows_outputs


class Output:
    """Its samples count upwards, in packets of 10 ms."""

    def __init__(self):
        self.due = self.given = 0

    def _capture_available_frames(self):
        return 160 * (self.due - self.given >= 160)

    def record(self):
        self.given += 160
        return np.arange(self.given - 159, self.given + 1, dtype=np.float32).repeat(2).reshape(-1, 2)


@pytest.mark.parametrize(("for_calls", "heard"), [("headset", ["speakers", "headset"]), ("speakers", ["speakers"])])
def test_both_default_outputs_are_heard_unless_one_is_chosen(monkeypatch, for_calls, heard):
    outputs = [SimpleNamespace(id=name) for name in ("screen", "speakers", "headset")]
    soundcard = SimpleNamespace(all_speakers=lambda: outputs, default_speaker=lambda: outputs[1])
    monkeypatch.setattr(loopback, "sys", SimpleNamespace(**vars(sys) | {"platform": "win32"}))
    monkeypatch.setattr(windows_outputs, "default_for_calls", lambda _: for_calls)
    assert loopback._to_hear(soundcard, loopback.USUAL_OUTPUT) == heard
    assert loopback._to_hear(soundcard, "screen") == ["screen"] and not loopback._to_hear(soundcard, "gone")


@pytest.mark.parametrize("drift", [-500e-6, 0, 500e-6])
def test_a_call_on_the_second_output_is_whole_and_prompt_whatever_its_clock(drift):
    headset, speakers = Output(), SimpleNamespace(record=lambda count: np.zeros((count, 2), np.float32))
    mix, blocks = windows_outputs.Mix([speakers, headset]), []
    for _ in range(3000):
        headset.due += 1600 * (1 + drift)
        blocks.append(mix.record(1600)[:, 0])
    heard = np.concatenate(blocks)
    kept = heard[heard > 0]
    assert (np.diff(kept) > 0).all() and len(kept) > 0.999 * headset.due and headset.due - kept[-1] < 1800


def test_a_second_output_that_gives_nothing_holds_nothing_up():
    speakers = SimpleNamespace(record=lambda count: np.ones((count, 2), np.float32))
    assert windows_outputs.Mix([speakers, Output()]).record(1600).tolist() == [[1]] * 1600
