"""Speech that was not understood, lines that a person adds, and a better pass that is worse."""

from dataclasses import replace

import numpy as np
import pytest
from library.made_up import PASSPHRASE, SCRIPT, SECOND, STEP, analysis, codes, likeness, record, texts, tone
from live.driving import start_recording
from PySide6.QtCore import Qt, QTime
from PySide6.QtTest import QTest
from week.stand_ins import form, items, pick, press, settle, states, type_and_enter

from mi_observer.app import terminal
from mi_observer.observer_core.dialogue import Unheard

PATIENCE = 30_000
STRETCH = Unheard(2 * STEP, 4 * STEP - SECOND // 4)  # the third and fourth lines


def with_stretch(heard):
    lines = tuple(line for line in heard.utterances if not STRETCH.start <= line.start < STRETCH.end)
    return replace(heard, utterances=lines, not_understood=(STRETCH,) * (heard.duration >= STRETCH.end))


def click(listing, button):
    place = listing.painter.buttons(listing.visualRect(listing.lines.index_of(STRETCH)))[button]
    QTest.mouseClick(listing.viewport(), Qt.MouseButton.LeftButton, pos=place.center())


@pytest.fixture
def window(desk, monkeypatch):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    return desk.open("tess")


@pytest.fixture
def review(window):
    window.workspace.unlock_unasked(create=True)
    (session := record(window.workspace.library)).save_analysis(with_stretch(analysis()))
    window.open_review(session.id)
    settle(window)
    return window.review


def test_live_it_is_shown_in_its_place_and_plays_only_while_nothing_is_recorded(desk, window, qtbot):
    live, desk.mishear = window.live, lambda heard, _live: with_stretch(heard)
    start_recording(window)
    desk.card.speak(11)
    qtbot.waitUntil(lambda: live.dialogue.lines.places == [0, 1, STRETCH, 2], timeout=PATIENCE)
    assert "4 seconds, in 1 place" in live.results.notes.text()
    spoken = live.dialogue.lines.index(2).data(Qt.ItemDataRole.AccessibleTextRole)
    assert spoken == "0:04. Not understood: 4 seconds of speech. Pause to play."
    click(live.dialogue, 0)
    assert "Pause or stop first" in live.notice.message.text() and not desk.card.played

    live.pause_button.click()
    click(live.dialogue, 0)
    qtbot.waitUntil(lambda: len(desk.card.played) > 3, timeout=PATIENCE)
    assert live.dialogue.playing == STRETCH
    live.resume_button.click()
    assert live.stage.replaying is None
    played = np.concatenate(desk.card.played)
    assert abs(np.abs(np.fft.rfft(played)).argmax() * SECOND / len(played) - 217) < 5  # the tone's pitch at 0:04
    assert likeness(live.session.recording.read(0, 11 * SECOND), tone(11)) > 0.99


def test_in_review_it_plays_and_takes_each_persons_words(desk, window, review, qtbot):
    lines = review.transcript
    assert "4 seconds, in 1 place" in review.unheard.text()
    review.unheard.click()
    assert lines.stretch == STRETCH
    press(window, STRETCH, "2")
    assert "Press Enter" in review.notice.message.text() and not review.session.reviewed.of("code")
    click(lines, 0)
    qtbot.waitUntil(lambda: lines.playing == STRETCH, timeout=PATIENCE)
    review.transport.player.pause()
    review.transport.player.position = STRETCH.end  # as when it has been played to its end
    qtbot.waitUntil(lambda: review.transport.player.position == STRETCH.start, timeout=PATIENCE)
    click(lines, 0)

    click(lines, 1)
    asked = form(window)
    assert not review.transport.player.playing and asked.role.currentText() == "Therapist"
    type_and_enter(asked.words, " ")
    assert asked.problem.isVisible()
    for seconds, problem in ((3, "must end after"), (59, "after the end")):
        asked.end.setTime(QTime(0, 0, seconds))
        type_and_enter(asked.words, "Well.")
        assert problem in asked.problem.text()
    asked.end.setTime(QTime(0, 0, 6))
    type_and_enter(asked.words, SCRIPT[2][2])
    settle(window)
    assert lines.row == 2 and lines.lines.places[3] == Unheard(3 * STEP, STRETCH.end)
    press(window, lines.lines.places[3], "Return")
    assert form(window).role.currentText() == "Client"
    type_and_enter(form(window).words, SCRIPT[3][2])
    qtbot.waitUntil(lambda: codes(review.session) == [code for _, code, _ in SCRIPT], timeout=PATIENCE)
    assert texts(review.session) == [text for *_, text in SCRIPT] and not review.unheard.isVisible()
    press(window, 0, "Ctrl+Z", "Ctrl+Z")
    assert lines.lines.places[2] == STRETCH and len(texts(review.session)) == 10


def test_a_line_is_added_at_the_playhead_and_keys_after_a_stretch_reach_the_right_line(window, review):
    press(window, 5, "1")
    assert (texts(review.session)[5], codes(review.session)[5]) == (SCRIPT[7][2], "RES")
    review.transport.player.position = at = 8 * STEP - SECOND // 8
    QTest.keyClick(review.transcript, "i")
    pick(form(window).role, "Client")
    type_and_enter(form(window).words, "It does.")
    settle(window)
    added = review.session.reviewed.lines[review.transcript.row].said
    assert (added.text, added.role, added.start) == ("It does.", "client", at)
    assert texts(review.session)[5:8] == [SCRIPT[7][2], "It does.", SCRIPT[8][2]]


def test_a_better_pass_keeps_what_it_missed_and_the_live_text_can_be_brought_back(desk, window, qtbot):
    def mishear(heard, live):
        if live:
            return heard
        lines = [replace(line, text=line.text.replace("fence", "hedge")) for line in heard.utterances]
        return replace(heard, utterances=(*lines[:1], *lines[4:]))

    desk.mishear = mishear
    start_recording(window)
    desk.card.speak(25)
    window.live.stop_button.click()
    qtbot.waitUntil(lambda: states(window) == ["Ready"], timeout=PATIENCE)
    window.live.review_button.click()
    session, said = window.review.session, [text for *_, text in SCRIPT]
    assert texts(session) == [text.replace("fence", "hedge") for text in said]
    assert "3 of the lines are as they were heard live" in window.review.notice.message.text()
    press(window, 2, "4")
    for chosen, word in (("The live text", "fence"), ("The better pass", "hedge")):
        next(action for action in window.review.menu.actions() if "live text" in action.text()).trigger()
        asked = form(window)
        assert items(asked.list)[asked.list.currentRow()].startswith(f"{chosen}\n")
        asked.confirm.click()
        assert word in window.review.transcript.lines.utterances[8].text
        assert codes(session)[2] == "QUO" and states(window) == ["Ready"]


def test_the_terminal_shows_it_in_its_place_and_says_how_much(capsys):
    terminal.print_dialogue(heard := with_stretch(analysis()), [], [])
    terminal.print_scores(heard)
    printed = capsys.readouterr().out.splitlines()
    assert printed[2].split(maxsplit=1) == ["0:04", "[Not understood: 4 seconds of speech]"]
    assert printed[-1].endswith("4 seconds, in 1 place. At 0:04.")
