"""Two simulated devices. Each sample's value is the moment when it was really taken."""

import numpy as np
import pytest

from mi_observer.observer_core.audio.track_aligner import CALL, MICROPHONE, TrackAligner

RATE = 16000


def device(track, seconds, block, *, drift=0.0, start=0.0, away=(0, 0), stalled=(0, 0)):
    random, arrival = np.random.default_rng(track), 0.0
    for first in range(0, int(seconds * RATE), block):
        moments = 1 + start + np.arange(first, first + block) / (RATE * (1 + drift))
        if not away[0] <= moments[-1] < away[1]:
            late = stalled[1] if stalled[0] <= moments[-1] < stalled[1] else moments[-1] + random.exponential(0.01)
            arrival = max(arrival, late)
            yield arrival, track, moments.astype(np.float32)


def joined(*devices):
    blocks, aligner = sorted((block for each in devices for block in each), key=lambda block: block[0]), TrackAligner()
    pieces = [aligner.add(track, samples, arrival) for arrival, track, samples in blocks]
    sound = np.concatenate([*pieces, aligner.flush()])
    for track in (MICROPHONE, CALL):
        given = np.concatenate([samples for _, whose, samples in blocks if whose == track])
        kept = sound[:, track][sound[:, track] > 0]
        assert np.array_equal(kept[np.diff(kept, prepend=0) != 0], given[np.diff(given, prepend=0) != 0])
    return sound


def furthest_apart(sound):
    both = sound[sound.all(axis=1)]
    return np.abs(both[:, 0] - both[:, 1]).max()


@pytest.mark.parametrize("drift", [-500e-6, 0, 500e-6])
def test_clocks_that_drift_stay_in_step_with_no_hole_and_no_loss(drift):
    sound = joined(device(MICROPHONE, 300, 800), device(CALL, 300, 1600, drift=drift, start=0.37))
    assert furthest_apart(sound) < 0.01  # left alone, it would reach 0.15
    assert sound[RATE:-RATE].all()


@pytest.mark.parametrize("away", [(10, 10.3), (10, 25)])
@pytest.mark.parametrize("track", [MICROPHONE, CALL])
def test_a_device_that_gives_nothing_for_a_while_leaves_silence_of_that_length(track, away):
    sound = joined(device(track, 40, 800, away=away), device(1 - track, 40, 1600))
    assert furthest_apart(sound) < 0.01
    assert (sound[:, track] == 0).sum() / RATE == pytest.approx(away[1] - away[0], abs=0.06)


@pytest.mark.parametrize("track", [MICROPHONE, CALL])
def test_sound_that_is_only_late_leaves_no_hole(track):
    sound = joined(device(track, 20, 800, stalled=(10, 10.8)), device(1 - track, 20, 1600))
    assert furthest_apart(sound) < 0.01 and sound[RATE:-RATE].all()


def test_after_a_long_stall_nothing_is_lost_and_the_tracks_meet_again():
    sound = joined(device(MICROPHONE, 30, 800), device(CALL, 30, 1600, stalled=(10, 14)))
    assert furthest_apart(sound[-10 * RATE :]) < 0.01


def test_the_microphone_is_not_held_back_by_a_call_that_gives_nothing():
    aligner = TrackAligner()
    settled = sum(len(aligner.add(track, samples, at)) for at, track, samples in device(MICROPHONE, 5, 800))
    assert settled > 3.8 * RATE
