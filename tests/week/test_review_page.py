"""The review page: what it leads with, which line a key acts on, and the marks that a recording leaves."""

import pytest
from library.made_up import PASSPHRASE, SECOND, analysis, codes, record
from live.driving import start_recording
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton
from week.stand_ins import press, settle, tab

from mi_observer.app.live.score_panel import ScorePanel
from mi_observer.observer_core.application.sample import sample_analysis

PATIENCE = 30_000


@pytest.fixture
def window(desk, monkeypatch):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    return desk.open("tess")


@pytest.fixture
def review(window):
    window.workspace.unlock_unasked(create=True)
    (session := record(window.workspace.library, 96)).save_analysis(analysis(4))
    window.open_review(session.id)
    press(window, 0)
    return window.review


def reviewed_rows(review):
    return [row for row, line in enumerate(review.session.reviewed.lines) if line.said.reviewed]


def test_it_opens_with_few_buttons_and_tabs_and_one_that_stands_out(review):
    shown = [each for each in review.findChildren(QPushButton) if each.isVisible()]
    assert len([each for each in shown if not review.tabs.isAncestorOf(each)]) <= 7
    assert len([each for each in shown if each.property("kind") == "primary"]) <= 1
    assert sum(map(review.tabs.isTabVisible, range(review.tabs.count()))) <= 3


def test_a_key_acts_on_the_line_that_check_highlights_wherever_the_focus_is(window, review):
    listing = tab(window, review.check).lines
    listing.setFocus()
    for _ in range(3):
        QTest.keyClick(listing, Qt.Key.Key_Down)
    chosen = listing.rows[listing.currentRow()]
    assert chosen == review.transcript.row > 0
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_1)
    settle(window)
    assert reviewed_rows(review) == [chosen]
    following = listing.rows[listing.currentRow()]
    assert following == review.transcript.row != chosen
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    assert reviewed_rows(review) == sorted([chosen, following])


def test_check_never_highlights_another_line_than_the_transcript_does(window, review):
    listing = tab(window, review.check).lines
    for row in range(len(review.session.reviewed.lines)):
        review.transcript.go_to(row)
        assert [listing.rows[listing.row(item)] for item in listing.selectedItems()] == [row] * (row in listing.rows)


def test_playing_on_does_not_move_a_key_to_a_line_that_is_not_highlighted(window, review):
    before = codes(review.session)
    review.transcript.go_to(2)
    for playing in range(2, 40):
        review.transcript.follow(playing)
        assert (
            review.transcript.viewport()
            .rect()
            .intersects(review.transcript.visualRect(review.transcript.currentIndex()))
        )
    (highlighted,) = review.transcript.rows
    QTest.keyClick(review.transcript, Qt.Key.Key_Return)
    assert reviewed_rows(review) == [highlighted] and codes(review.session) == before


def test_pins_and_pauses_leave_a_mark_live_and_in_the_review(desk, window, qtbot):
    live = window.live
    start_recording(window)
    for seconds, control in ((5, live.pin_button), (4, live.pause_button)):
        length = live.session.recording.length + seconds * SECOND
        desk.card.speak(seconds)
        qtbot.waitUntil(lambda length=length: live.session.recording.length >= length, timeout=PATIENCE)
        control.click()
    qtbot.waitUntil(lambda: live.dialogue.notes == {2: "◆ Pinned at 0:05", 3: "‖ Paused at 0:09"}, timeout=PATIENCE)
    live.stop_button.click()
    qtbot.waitUntil(lambda: live.review_button.isVisible() and live.session.result is not None, timeout=PATIENCE)
    live.review_button.click()
    settle(window)
    assert window.review.transcript.notes == {2: "◆ Pinned", 3: "‖ Paused at 0:09"}
    assert window.review.transport.timeline.breaks == [9 * SECOND]


def test_the_live_levels_are_there_before_the_first_line_and_the_figure_soon_joins_them(qtbot):
    qtbot.addWidget(panel := ScorePanel())
    card = next(iter(panel.cards.values()))
    assert "fair 1.0, good 2.0" in card.detail.text() and not card.levels.isHidden()
    panel.show_scores(sample_analysis().utterances[:10])
    assert card.levels.score.value is not None and card.levels.score.range


def test_the_microphone_is_not_mentioned_while_the_demo_plays(window, qtbot):
    window.live.play_demo()
    qtbot.waitUntil(lambda: window.live.session is not None and not window.live.picker.isVisible(), timeout=PATIENCE)
    window.live.stop_button.click()
    qtbot.waitUntil(window.live.picker.isVisible, timeout=PATIENCE)
