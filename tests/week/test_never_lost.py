import threading
from datetime import timedelta

import pytest
from cohort.trainees import dropped
from library.made_up import PASSPHRASE, SCRIPT, SECOND, analysis, codes, details, new_library, record, texts, tone
from live.driving import start_recording, write_wav
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
)
from week.stand_ins import form, named, page, pick, press, settle, states, tab, type_and_enter

from mi_observer import assets
from mi_observer.app.importing.preview import PreviewDialog
from mi_observer.observer_core.engine.messages import Failed
from mi_observer.observer_core.library import library as storage
from mi_observer.observer_core.library.library import new_facts
from mi_observer.observer_core.scores.summary import summarise

PATIENCE = 30_000


@pytest.fixture(autouse=True)
def passphrase(monkeypatch, own_home):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)


def test_the_demo_makes_no_library(desk, tmp_path):
    window = desk.open("tess")
    window.live.play(assets.DEMO)
    settle(window)
    assert window.stack.currentWidget() is window.live and "not saved" in window.live.state_text.text()
    window.close()
    assert not (tmp_path / "tess").exists()


def test_closing_while_recording_loses_nothing_and_the_analysis_finishes_next_time(desk, qtbot):
    desk.engine_on = False
    window = desk.open("tess")
    start_recording(window)
    desk.card.speak(9)
    window.close()
    desk.engine_on = True
    window = desk.open("tess")
    qtbot.waitUntil(lambda: states(window) == ["Ready"], timeout=PATIENCE)
    assert window.workspace.library.cards()[0].duration == 9 * SECOND


def test_the_next_session_starts_while_the_last_is_still_analysed(desk, qtbot):
    desk.engine_on = False
    window = desk.open("tess")
    for seconds in (5, 7):
        start_recording(window)
        desk.card.speak(seconds)
        window.live.stop_button.click()
        qtbot.waitUntil(window.live.record_button.isVisible)
    desk.engine_on = True
    qtbot.waitUntil(lambda: states(window) == ["Ready"] * 2, timeout=PATIENCE)
    assert [card.duration for card in window.workspace.library.cards()] == [7 * SECOND, 5 * SECOND]


def test_stop_and_discard_asks_first(desk, qtbot):
    window = desk.open("tess")
    start_recording(window)
    desk.card.speak(5)
    qtbot.waitUntil(lambda: bool(window.live.dialogue.lines.utterances), timeout=PATIENCE)
    desk.card.speak(3)
    window.live.discard_button.click()
    QTest.keyClick(form(window), Qt.Key.Key_Return)  # the safe answer is the default
    assert window.live.recording_now
    window.live.discard_button.click()
    form(window).confirm.click()
    settle(window)
    assert not list(window.workspace.access.folder.glob("sessions/*")) and not window.live.dialogue.lines.utterances
    assert "discarded" in window.live.notice.message.text()


def test_locking_when_idle_or_on_demand_never_stops_a_recording(desk, qtbot):
    window = desk.open("tess")
    start_recording(window)
    settle(window)
    window.link.activity.last -= 16 * 60
    qtbot.waitUntil(lambda: window.workspace.locked, timeout=PATIENCE)
    assert window.stack.currentWidget() is window.live
    window.lock_button.click()
    desk.card.speak(6)
    assert page(window, "Live") is window.gate
    window.stop_button.click()
    qtbot.waitUntil(lambda: "pass is done" in window.live.status.lag.text(), timeout=PATIENCE)
    type_and_enter(window.gate.passphrase, PASSPHRASE)
    assert (states(window), window.workspace.library.cards()[0].duration) == (["Ready"], 6 * SECOND)


def test_using_the_window_puts_off_the_lock(desk, qtbot):
    window = desk.open("tess")
    page(window, "Sessions")
    window.link.activity.last -= 14 * 60
    qtbot.keyClick(window.windowHandle(), "a")
    assert window.link.activity.idle_seconds() < 60


def test_a_second_window_lists_the_same_library(desk):
    page(first := desk.open("tess"), "Sessions")
    record(first.workspace.library, 1)
    assert states(desk.open("tess")) == ["Ready"]


def test_a_folder_is_queued_can_be_cancelled_and_makes_no_duplicates(desk, qtbot, tmp_path):
    (folder := tmp_path / "files").mkdir()
    write_wav(folder / "one.wav", tone(5))
    write_wav(folder / "two.wav", tone(7))
    (folder / "broken.mp3").write_text("not sound")
    (folder / "typed.txt").write_text("\n".join(f"{who}: {text}" for who, _, text in SCRIPT))
    desk.engine_on = False
    window = desk.open("tess")
    dropped(window, qtbot, folder).confirm.click()
    qtbot.waitUntil(lambda: len(states(window)) == 3, timeout=PATIENCE)
    tasks, panel = {task.name: task for task in window.workspace.queue.tasks}, window.pages["Sessions"].queue
    qtbot.waitUntil(lambda: panel.list.count() == 4)
    panel.list.setCurrentRow(list(tasks).index("two.wav"))
    qtbot.waitUntil(panel.cancel.isEnabled)
    panel.cancel.click()
    desk.engine_on = True
    qtbot.waitUntil(lambda: all(task.done for task in tasks.values()), timeout=PATIENCE)
    settle(window)
    assert states(window) == ["Ready"] * 2 and "not a recording" in tasks["broken.mp3"].status
    dropped(window, qtbot, folder).confirm.click()
    qtbot.waitUntil(lambda: all(task.done for task in window.workspace.queue.tasks), timeout=PATIENCE)
    assert states(window) == ["Ready"] * 3

    window.open_review(next(card.facts.id for card in window.workspace.library.cards() if card.duration is None))
    press(window, 1, "Del")
    form(window).confirm.click()
    press(window, 0, "X", "3")
    assert "Bartholomew" not in "".join(texts(window.review.session)) and codes(window.review.session)[0] == "QUC"
    assert window.review.transcript.notes == {0: "Not MI, so not scored"}


def test_trouble_with_the_last_session_does_not_stop_the_next(desk, qtbot):
    desk.engine_on = False
    window = desk.open("tess")
    start_recording(window)
    desk.card.speak(5)
    first = window.live.session
    window.live.stop_button.click()
    qtbot.waitUntil(lambda: first.recording.closed, timeout=PATIENCE)
    start_recording(window)
    first.job.listener(Failed("That session is damaged."))
    desk.engine_on = True
    qtbot.waitUntil(lambda: "damaged" in window.live.notice.message.text(), timeout=PATIENCE)
    desk.card.speak(3)
    qtbot.waitUntil(lambda: window.live.session.recording.length == 3 * SECOND, timeout=PATIENCE)
    window.workspace.sessions.delete(first.saved.id)
    assert window.live.recording_now and states(window) == ["Recording"]


def test_a_failed_analysis_does_not_stop_the_recording(desk, qtbot):
    window = desk.open("tess")
    start_recording(window)
    session = window.live.session
    session.job.release()
    session.job.listener(Failed("A model could not be loaded."))
    desk.card.speak(3)
    qtbot.waitUntil(lambda: session.recording.length == 3 * SECOND, timeout=PATIENCE)
    assert window.live.recording_now and "Recording goes on" in window.live.notice.message.text()
    window.live.stop_button.click()
    qtbot.waitUntil(lambda: states(window) == ["Ready"], timeout=PATIENCE)


def test_every_control_has_a_name_that_a_screen_reader_can_say(desk, qtbot):
    window = desk.open("tess")
    start_recording(window)
    window.live.stop_button.click()
    for name in window.tabs:
        page(window, name)
    window.open_review(window.live.session.saved.id)
    kinds = (QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit)
    controls = [each for kind in kinds for each in window.findChildren(kind) if each.window() is window]
    assert len(controls) > 30
    assert [each for each in controls if not (each.accessibleName() or isinstance(each.parent(), kinds))] == []


def test_a_dropped_coded_table_and_its_recording_become_one_session(desk, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(PreviewDialog, "exec", lambda _: PreviewDialog.DialogCode.Accepted)
    (table := tmp_path / "coded.csv").write_text(
        "speaker,code,text\n" + "\n".join('{},{},"{}"'.format(*r) for r in SCRIPT)
    )
    window, dropped = desk.open("tess"), QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(path) for path in (table, write_wav(tmp_path / "tuesday.wav", tone(24)))])
    how = Qt.DropAction.CopyAction, dropped, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent(QPointF(9, 9), *how), QDropEvent(QPointF(9, 9), *how)):
        QApplication.sendEvent(window, event)
    asked = form(window)
    next(box for box in asked.findChildren(QCheckBox) if "one session" in box.text()).click()
    type_and_enter(named(asked, "Coded by"), "Ann")
    qtbot.waitUntil(lambda: states(window) == ["Ready"], timeout=PATIENCE)
    page(window, "Sessions").buttons["Open"].click()
    agreement = tab(window, window.review.agreement)
    assert (agreement.confusion.first.currentText(), agreement.confusion.kappa.text()) == ("Ann", "Kappa 1.00")
    assert window.review.session.sound.length == 24 * SECOND


def test_settings_restore_a_backup_and_expire_sessions(desk, qtbot, tmp_path):
    window = desk.open("tess")
    settings, library = page(window, "Settings"), window.workspace.library
    session_id = record(library, 2).id
    desk.choose(tmp_path / "b.mibackup")
    settings.back_up.click()
    qtbot.waitUntil(lambda: window.workspace.queue.tasks[-1].done, timeout=PATIENCE)
    window.workspace.sessions.delete(session_id)
    settings.restore.click()
    form(window).confirm.click()
    qtbot.waitUntil(lambda: window.workspace.queue.tasks[-1].done, timeout=PATIENCE)
    session = library.open(session_id)
    session.change(created=session.facts.created - timedelta(40))
    before = summarise(session.reviewed.scored(), timed=True)["utterance"].scores["percent_open_questions"]
    settings.words_days.setValue(30)
    settings.apply_expiry.click()
    form(window).confirm.click()
    assert states(window) == ["Scores only"]
    window.open_review(session_id)
    settle(window)
    for place in range(window.review.tabs.count()):
        tab(window, window.review.tabs.widget(place))
    card = window.review.scores.cards["percent_open_questions"]
    assert (card.figure.text(), card.range.text(), before.value) == (before.value_text, before.range_text, 25)
    assert card.detail.text().startswith(before.counts_text)


def test_a_sample_is_scored_and_edits_outlast_a_new_analysis(desk, qtbot):
    window = desk.open("tess")
    page(window, "Sessions")
    session = record(window.workspace.library)
    session.save_analysis(analysis(repeats=75))
    window.open_review(session.id)
    press(window, 2, "4")
    pick(tab(window, window.review.scores).sample, "20 minutes from the playhead")
    settle(window)
    assert "0 of 600 lines" in window.review.scores.basis.text()
    window.review.menu.actions()[-1].trigger()
    form(window).confirm.click()
    qtbot.waitUntil(lambda: session.analysis.models["speech"] == "large", timeout=PATIENCE)
    assert codes(session)[2] == window.review.transcript.lines.utterances[2].code == "QUO"


def test_a_lost_index_is_rebuilt_off_the_windows_thread_and_the_chores_follow(desk, qtbot, tmp_path, monkeypatch):
    library = new_library(tmp_path / "tess" / "library")
    library.start_recording(details()).sound.close()
    for _ in range(19):
        library.create(new_facts(details()), lambda session: session.save_analysis(analysis()))
    library.close()
    readers, go_on, card_of = [], threading.Event(), storage.card_of

    def read(session):
        readers.append(threading.current_thread())
        return card_of(session)

    monkeypatch.setattr(storage, "card_of", read)
    window = desk.open("tess", demo=True)
    window.workspace.queue.run("Other work", lambda _: go_on.wait(30) and "Done")
    table = page(window, "Sessions").table
    assert len(table.rows.cards) == readers.count(threading.main_thread()) == 5
    go_on.set()
    qtbot.waitUntil(lambda: [card.facts.analysed for card in table.rows.cards] == [True] * 20, timeout=PATIENCE)
    assert sum(reader is not threading.main_thread() for reader in readers) >= 15
