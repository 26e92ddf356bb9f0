"""What is on the screen during a session, in each view."""

import pytest
from library.made_up import PASSPHRASE
from live.driving import start_recording
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel
from week.stand_ins import form, page, pick, settle, type_and_enter

from mi_observer.app.live import screen
from mi_observer.observer_core.audio import microphone

PATIENCE = 30_000


@pytest.fixture
def window(desk, monkeypatch):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    return desk.open("tess")


def talk(desk, window, qtbot):
    desk.card.speak(25)
    qtbot.waitUntil(lambda: len(window.live.dialogue.lines.utterances) == 12, timeout=PATIENCE)
    qtbot.wait(120)


def stop(window, qtbot):
    window.live.stop_button.click()
    qtbot.waitUntil(window.live.record_button.isVisible, timeout=PATIENCE)


def words_on(widget):
    return " ".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())


def test_a_real_session_asks_once_with_hidden_suggested_and_role_play_is_in_full(window, qtbot):
    live = window.live
    start_recording(window, view=None)
    assert live.screen_use.view == "hidden"
    stop(window, qtbot)
    start_recording(window, view=None, kind="Role-play")
    assert live.screen_use.view == "full" and not live.small.isVisible()
    stop(window, qtbot)
    pick(page(window, "Settings").live.view, "Glance: two figures in a small window")
    page(window, "Live").record_button.click()
    asked = form(window)
    assert not asked.view.isVisible()
    asked.to_record.click()
    asked.confirm.click()
    assert live.screen_use.view == "glance"


def test_hidden_shows_only_the_recording_sign_even_after_stop(desk, window, qtbot):
    live, desk.doubts = window.live, (True, ("A third voice was heard.",))
    start_recording(window, view="Hidden")
    talk(desk, window, qtbot)
    assert window.isMinimized() and words_on(live.small).strip() == "● Recording 0:25"
    assert not (live.dialogue.isVisible() or live.scores.isVisible())
    live.small.stop_button.click()
    qtbot.waitUntil(lambda: not live.small.isVisible())
    assert not window.isMinimized() and not live.dialogue.isVisible()
    live.results.uncover_button.click()
    assert live.dialogue.isVisible()


def test_glance_has_two_figures_on_top_and_its_own_controls(desk, window, qtbot):
    live, small = window.live, window.live.small
    start_recording(window)
    talk(desk, window, qtbot)
    live.switch.buttons["glance"].click()
    assert small.windowFlags() & Qt.WindowType.WindowStaysOnTopHint and small.width() < 320
    assert small.ratio.text() == live.scores.cards["reflection_to_question"].figure.text() != "–"
    assert small.share.text() == live.scores.talk_share.figure.text() == "58%"
    small.pin_button.click()
    small.pause_button.click()
    qtbot.waitUntil(lambda: "Paused" in words_on(small))
    assert "Pinned" in words_on(small) and len(live.session.saved.reviewed.of("pin")) == 1
    small.switch.buttons["full"].click()
    assert live.dialogue.isVisible() and not (small.isVisible() or window.isMinimized())


@pytest.mark.parametrize("view", ["Full", "Glance", "Hidden"])
def test_lost_sound_is_told_in_every_view_without_a_box(desk, window, qtbot, monkeypatch, view):
    live = window.live
    start_recording(window, view=view)
    settle(window)
    live.small.close()
    monkeypatch.setattr(microphone, "_DEAD_SECONDS", 0)
    desk.card.speak(1, loudness=0)
    shown = window if view == "Full" else live.small
    qtbot.waitUntil(lambda: "no sound" in words_on(shown))
    live.pin_button.click()
    settle(window)
    assert "no sound" in words_on(shown) and not QApplication.activeModalWidget()
    if view == "Full":
        window.showMinimized()
        qtbot.waitUntil(lambda: "no sound" in words_on(live.small))
    monkeypatch.setattr(microphone, "_DEAD_SECONDS", 8)
    desk.card.speak(1)
    qtbot.waitUntil(lambda: "no sound" not in words_on(window) + words_on(live.small))


def test_the_small_window_is_no_way_round_the_lock(desk, window, qtbot):
    live = window.live
    start_recording(window, view="Glance")
    window.lock_button.click()
    for view in ("glance", "full"):
        live.small.switch.buttons[view].click()
        assert live.screen_use.view == "hidden" and window.stack.currentWidget() is window.gate
    type_and_enter(window.gate.passphrase, PASSPHRASE)
    assert live.dialogue.isVisible() and live.recording_now


def test_early_guesses_are_marked_and_notices_come_and_go_quietly(desk, window, qtbot):
    live, desk.doubts = window.live, (True, ("A <b>third</b> voice was heard.",))
    start_recording(window)
    talk(desk, window, qtbot)
    assert "Provisional" in words_on(live) and "<b>third</b>" in words_on(live) and not live.notice.isVisible()
    assert live.dialogue.provisional and not live.scores.talk_share.figure.isEnabled()
    live.change_view("glance")
    assert "Provisional" in words_on(live.small) and "third" in words_on(live.small)
    desk.doubts = False, ()
    desk.card.speak(1)
    qtbot.waitUntil(lambda: "third" not in words_on(live.small))
    assert not live.dialogue.provisional and live.small.ratio.isEnabled()


def test_both_windows_ask_to_stay_out_of_screen_sharing_until_the_session_is_off_the_screen(window, qtbot, monkeypatch):
    asked = {}
    monkeypatch.setattr(screen, "exclude_from_sharing", asked.__setitem__)
    start_recording(window)
    stop(window, qtbot)
    assert asked == {window: True, window.live.small: True}
    page(window, "Sessions")
    qtbot.waitUntil(lambda: not any(asked.values()))


def test_the_microphones_label_stays_beside_its_box(window):
    name = window.live.picker.findChild(QLabel)
    assert window.live.picker.choices.x() - name.x() < name.sizeHint().width() + 16
