from dataclasses import replace

import numpy as np
import pytest
from library.made_up import (
    PASSPHRASE,
    SECOND,
    FakeModels,
    codes,
    finish,
    likeness,
    new_library,
    pair,
    record,
    send,
    tone,
)
from live.driving import demo_samples, start_recording, write_wav
from PySide6.QtWidgets import QCheckBox
from week.stand_ins import form, page, settle, states

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import handover, voice
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.exporting import warnings_of

PATIENCE = 30_000
SYLLABLES = (np.arange(SECOND) // 4000 % 2).astype(np.float32)


@pytest.fixture(autouse=True)
def passphrase(monkeypatch, own_home):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)


def hold_session(desk, window, qtbot, during=lambda: None):
    start_recording(window)
    desk.card.speak(25)
    qtbot.waitUntil(lambda: len(window.live.dialogue.lines.utterances) == 12, timeout=PATIENCE)
    during()
    window.live.stop_button.click()
    qtbot.waitUntil(lambda: "etter pass" in window.live.status.lag.text(), timeout=PATIENCE)
    return window.live.session.saved


def wait_for_queue(window, qtbot):
    qtbot.waitUntil(lambda: all(task.done for task in window.workspace.queue.tasks), timeout=PATIENCE)


def test_the_better_pass_survives_closing_and_keeps_edits_pins_and_a_swap(desk, qtbot):
    desk.files_on, window = False, desk.open("tess")
    live = window.live
    session = hold_session(desk, window, qtbot, lambda: (live.pin_button.click(), live.swap_button.click()))
    assert "pending" in live.status.lag.text() and states(window) == ["Better pass pending"]
    assert "live results" in warnings_of(session)[0]
    Editor(session, window.workspace.library.me).set_code([1], "REC")
    roles = [line.said.role for line in session.reviewed.lines]
    assert roles[:2] == ["client", "therapist"]
    window.close()

    desk.files_on, window = True, desk.open("tess")
    qtbot.waitUntil(lambda: states(window) == ["Ready"], timeout=PATIENCE)
    session = window.workspace.library.open(session.id)
    assert session.analysis.models["speech"] == "large" and warnings_of(session) == []
    assert [line.said.role for line in session.reviewed.lines] == roles
    assert codes(session)[1] == "REC" and None not in codes(session) and len(session.reviewed.of("pin")) == 1


def test_a_swap_is_kept_if_the_app_closes_before_the_engine_has_acted_on_it(desk, qtbot):
    window = desk.open("tess")
    start_recording(window)
    desk.card.speak(9)
    qtbot.waitUntil(window.live.swap_button.isEnabled, timeout=PATIENCE)
    desk.engine_on = False
    window.live.swap_button.click()
    desk.card.speak(16)
    window.close()
    desk.engine_on, window = True, desk.open("tess")
    qtbot.waitUntil(lambda: states(window) == ["Ready"], timeout=PATIENCE)
    lines = window.workspace.library.open(window.workspace.listing.cards()[0].facts.id).analysis.utterances
    assert len(lines) == 12 and lines[-1].role == "client"


def test_a_swap_after_the_better_pass_brings_another(desk, qtbot):
    window = desk.open("tess")
    session = hold_session(desk, window, qtbot)
    qtbot.waitUntil(lambda: "is done" in window.live.status.lag.text(), timeout=PATIENCE)
    window.live.swap_button.click()
    qtbot.waitUntil(lambda: len(window.workspace.queue.tasks) == 2, timeout=PATIENCE)
    wait_for_queue(window, qtbot)
    assert (session.analysis.models["speech"], session.analysis.utterances[0].role) == ("large", "client")


def test_roles_that_only_half_match_a_swap_are_flagged(tmp_path):
    session = record(library := new_library(tmp_path))
    lines = tuple(replace(line, role="therapist") for line in session.analysis.utterances)
    session.save_analysis(replace(session.analysis, utterances=lines))
    session.change(swapped_live=True)
    finish(session, FakeModels(), again=True)
    assert "Check them" in session.analysis.warnings[0]
    library.close()


def test_a_cancelled_better_pass_leaves_the_live_results_and_does_not_come_back(desk, qtbot):
    desk.files_on, window = False, desk.open("tess")
    session = hold_session(desk, window, qtbot)
    panel = page(window, "Sessions").queue
    qtbot.waitUntil(panel.isVisible)
    panel.cancel_all.click()
    wait_for_queue(window, qtbot)
    window.workspace.do_chores()
    assert states(window) == ["Ready"] and session.analysis.models["speech"] == "small"
    assert len(window.workspace.queue.tasks) == 1


def test_a_voice_is_enrolled_used_only_for_ones_own_sessions_and_removed(desk, qtbot, tmp_path):
    window = desk.open("tess")
    enrolment = page(window, "Settings").enrolment
    enrolment.record_button.click()
    desk.card.speak(10, loudness=1e-4)
    qtbot.waitUntil(lambda: "Too little speech" in enrolment.notice.message.text(), timeout=PATIENCE)
    assert not window.workspace.library.settings.voice
    enrolment.record_button.click()
    desk.card.speak(10, loudness=SYLLABLES)
    qtbot.waitUntil(enrolment.remove_button.isVisible, timeout=PATIENCE)
    assert not desk.card.listeners

    page(window, "Live")
    hold_session(desk, window, qtbot, lambda: window.lock(keep_live_view=True))
    wait_for_queue(window, qtbot)
    assert [feed.live for feed in desk.first_feeds] == [True, False]
    assert all(likeness(feed.setting.enrolled[:SECOND], tone(1) * SYLLABLES) > 0.9 for feed in desk.first_feeds)
    window.close()

    window = desk.open("tess")
    for seconds, mine in ((3, False), (4, True)):
        window.add_files([write_wav(tmp_path / f"{seconds}.wav", tone(seconds))])
        asked = form(window)
        next(box for box in asked.findChildren(QCheckBox) if "my voice" in box.text()).setChecked(mine)
        asked.confirm.click()
        wait_for_queue(window, qtbot)
        assert (desk.first_feeds[-1].setting.enrolled is not None) == mine
    page(window, "Live").record_button.click()
    assert form(window).own_voice.isChecked()
    form(window).clinician.setText("Someone else")
    assert not form(window).own_voice.isChecked()
    form(window).reject()
    page(window, "Settings").enrolment.remove_button.click()
    assert window.workspace.access.enrolled is None and not window.workspace.library.settings.voice


def test_enrolment_stops_when_left_and_never_listens_to_a_session(desk):
    window = desk.open("tess")
    enrolment = page(window, "Settings").enrolment
    enrolment.record_button.click()
    page(window, "Sessions")
    assert not desk.card.listeners
    page(window, "Live")
    start_recording(window)
    page(window, "Settings").enrolment.record_button.click()
    settle(window)
    assert "being recorded" in enrolment.notice.message.text() and len(desk.card.listeners) == 1


def test_speech_is_enrolled_but_not_silence_or_noise_and_it_is_never_handed_over(tmp_path):
    tess, sam = new_library(tmp_path / "tess"), new_library(tmp_path / "sam", "Sam")
    hiss = np.random.default_rng(0).normal(0, 0.05, 10 * SECOND).astype(np.float32)
    for sound in (hiss[:0], 0 * hiss, hiss, tone(10), np.pad(demo_samples(0, 2), (0, 8 * SECOND))):
        with pytest.raises(ObserverError, match="Too little speech"):
            voice.enrol(tess, sound)
    voice.enrol(tess, demo_samples(0, 10) / 10 + hiss / 100)
    pair(tess, sam)
    session = record(tess, 2)
    session.change(own_voice=True)
    assert not send(tess, session, sam, path := tmp_path / f"s{handover.SUFFIX}").facts.own_voice
    assert voice.enrolled(sam) is None and path.stat().st_size < len(tess.settings.voice)
    assert not any(b"OpusHead" in each.read_bytes() for each in tmp_path.rglob("*") if each.is_file())
    tess.close()
    sam.close()
