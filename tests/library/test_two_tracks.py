"""A call's two tracks stay apart and in step through all that the library does."""

import numpy as np
import pytest
from library.made_up import SECOND, FakeModels, analysis, details, likeness, new_library, pair, reopened, send, tone
from live.driving import demo_samples, write_wav

from mi_observer.observer_core.audio.recording import MemoryRecording
from mi_observer.observer_core.formats.finding import find_imports
from mi_observer.observer_core.library import backup, chunks
from mi_observer.observer_core.library.adding import Addition, add
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.restore import restore
from mi_observer.observer_core.review.player import at_speed

CALL = np.column_stack([tone(9), tone(9, 90 * SECOND)])


@pytest.fixture
def call(library):
    session = library.start_recording(details())
    for start in range(0, len(CALL), 7001):
        session.sound.append(CALL[start : start + 7001])
        if start == 7 * 7001:
            session.sound.mark_gap("paused")
    assert np.abs(session.sound.read(0, len(CALL)) - CALL).max() < 1e-4
    session.sound.close()
    session.save_analysis(analysis())
    return session


def holds(sound, start=0, end=9 * SECOND):
    heard = sound.read(start, end - start)
    return all(likeness(heard[:, track], CALL[start:end, track]) > 0.98 for track in (0, 1))


def test_a_call_comes_back_from_the_disk_and_from_a_backup(library, call, tmp_path):
    backup.back_up(library, tmp_path / "b.mibackup")
    again = reopened(library)
    sound = again.open(call.id).sound
    assert holds(sound) and sound.length == len(CALL) and sound.gaps[0].position == 8 * 7001
    again.delete(call.id)
    restore(again, tmp_path / "b.mibackup")
    assert holds(again.open(call.id).sound)
    again.close()


def test_erasing_and_expiry_take_both_tracks(library, call):
    Editor(call, library.me).erase([1])
    assert np.abs(call.sound.read(2 * SECOND + 400, SECOND)).max() < 1e-3 and holds(call.sound, 4 * SECOND)
    call.expire_audio()
    assert call.sound.length == 0 and not call.database.rows("SELECT * FROM audio")


def test_excerpts_and_then_the_whole_are_handed_over(library, call, tmp_path):
    pair(library, sam := new_library(tmp_path / "sam", "Sam"))
    theirs = send(library, call, sam, tmp_path / "1.mihandover", (3 * SECOND, 5 * SECOND))
    assert holds(theirs.sound, 3 * SECOND, 5 * SECOND)
    assert np.abs(theirs.sound.read(0, 3 * SECOND - 400)).max() < 0.02
    assert holds(send(library, call, sam, tmp_path / "2.mihandover").sound)
    sam.close()


def test_one_person_does_not_leak_into_the_others_track_and_an_hour_fits_in_30_megabytes():
    speech = demo_samples(1, 3)
    one_sided = chunks.expand(chunks.compress(np.column_stack([speech, 0 * speech])), len(speech))
    assert likeness(one_sided[:, 0], speech) > 0.95 and np.abs(one_sided[:, 1]).max() < 1e-4
    assert 1800 * len(chunks.compress(np.column_stack([speech, speech[::-1]]))) < 28e6


def test_replay_mixes_the_two():
    recording = MemoryRecording()
    recording.append(CALL)
    played = np.abs(np.fft.rfft(np.concatenate(list(at_speed(recording, 0, 1.0)))[:SECOND]))
    assert min(played[195:210].max(), played[555:570].max()) > 50 * played[300:500].max()


def test_an_imported_file_with_a_person_in_each_channel_keeps_two_tracks(library, tmp_path):
    speech = demo_samples(0, 24)
    turns = np.arange(len(speech)) // (4 * SECOND) % 2
    path = write_wav(tmp_path / "call.wav", np.column_stack([speech * turns, speech * (1 - turns)]))
    session = add(library, Addition(find_imports([path]).imports[0], None, details()), FakeModels()).session
    assert session.sound.read(0, session.sound.length).shape == (len(speech), 2) and not session.own_call
