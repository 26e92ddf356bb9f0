"""A trainee's week and her supervisor's, through two real windows on two libraries."""

import tempfile
import zipfile

import numpy as np
from library.made_up import PASSPHRASE, SCRIPT, SECOND, codes, likeness, texts, tone
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox
from week.stand_ins import form, items, named, page, pick, press, settle, tab, type_and_enter

from mi_observer.observer_core.audio.samples import to_pcm16


def set_up(window, name):
    settle(window)
    window.gate.name.setText(name)
    window.gate.passphrase.setText(PASSPHRASE)
    type_and_enter(window.gate.again, PASSPHRASE)
    form(window).confirm.click()  # the recovery key


def record(window, desk, qtbot):
    start = form(window)
    start.client.setText("KX-417")
    start.target.setText("drinking less")
    start.confirm.click()
    assert "consent" in start.problem.text()
    start.to_record.click()
    start.to_share.click()
    start.confirm.click()
    desk.card.speak(25)
    qtbot.waitUntil(lambda: len(window.live.dialogue.lines.utterances) == 12, timeout=30_000)
    window.live.pin_button.click()
    settle(window)
    window.live.stop_button.click()
    qtbot.waitUntil(lambda: "pass is done" in window.live.status.lag.text(), timeout=30_000)
    settle(window)


def take_in(window, desk, path):
    sessions = page(window, "Sessions")
    window.add_files([path])
    settle(window)
    return sessions


def readable_in(folder, secrets):
    contents = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    for path in folder.rglob("*.mibackup"):
        with zipfile.ZipFile(path) as archive:
            contents += map(archive.read, archive.namelist())
    return {secret for secret in secrets for content in contents if secret in content}


def test_the_week(desk, qtbot, tmp_path, monkeypatch, capfd):
    for name in ("TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    # Tuesday: Tess records.
    tess = desk.open("tess")
    tess.live.record_button.click()
    set_up(tess, "Tess")
    record(tess, desk, qtbot)
    tess.close()

    # Thursday: she unlocks, listens, and corrects from the keyboard.
    tess = desk.open("tess")
    page(tess, "Sessions")
    type_and_enter(tess.gate.passphrase, "not my passphrase")
    assert "does not open" in tess.gate.notice.message.text()
    type_and_enter(tess.gate.passphrase, PASSPHRASE)
    tess.pages["Sessions"].search.setText("bartholomew")
    tess.pages["Sessions"].buttons["Open"].click()
    settle(tess)
    review, session = tess.review, tess.review.session
    timeline = review.transport.timeline
    QTest.mouseClick(timeline, Qt.MouseButton.LeftButton, pos=QPoint(round(timeline.x_of(13 * SECOND)), 30))
    start = review.transport.player.position
    qtbot.waitUntil(lambda: review.transcript.playing == 7, timeout=20_000)
    review.transport.play_button.click()
    assert abs(start - 13 * SECOND) < SECOND // 2
    played = np.concatenate(desk.card.played)[: SECOND // 2]
    assert abs(np.abs(np.fft.rfft(played)).argmax() * 2 - 253) < 4  # the tone's pitch at that moment
    review.scores.so_far.click()
    assert review.scores.cards["percent_adherent"].figure.text() == "–"
    review.scores.so_far.click()
    assert review.scores.cards["percent_adherent"].figure.text() == "0%"
    review.scores.cards["percent_open_questions"].link.click()
    assert review.scores.lines.rows == [0, 2, 4, 5]
    press(tess, 0, "Return")
    press(tess, 2, "4", "Ctrl+Z")
    assert codes(session)[2] == "QUC"
    press(tess, 11, "S")
    QTest.keyClick(named(form(tess), "Split"), Qt.Key.Key_Return)
    press(tess, 11, "7")
    press(tess, 3, "E")
    type_and_enter(named(form(tess), "Edit text"), "Most evenings, after the quince factory closes.")
    press(tess, 4, "M", "Ctrl+Z", "C", "T")
    press(tess, 8, "A")
    press(tess, 9, "N")
    type_and_enter(named(form(tess), "Comment"), "Was I too <b>pushy</b>?")
    qtbot.waitUntil(lambda: None not in codes(session), timeout=20_000)
    assert texts(session)[11:] == ["That took thought.", "Walking helps people sleep."]
    assert codes(session)[11] == "MIA"
    assert not {0, 11} & set(tab(tess, review.check).lines.rows)

    # She pairs with Sam, and hands it over.
    sam = desk.open("sam")
    sam.tabs["Settings"].click()
    set_up(sam, "Sam")
    for one, other in ((tess, sam), (sam, tess)):
        code = page(other, "Settings").own_code.text()
        type_and_enter(page(one, "Settings").their_code, code)
    page(tess, "Sessions").buttons["Hand over…"].click()
    desk.choose(there := tmp_path / "there.mihandover")
    form(tess).confirm.click()
    tess.pages["Sessions"].buttons["Open"].click()
    press(tess, 7, "1")  # meanwhile

    # Friday: Sam codes blind, compares, listens to the moments, and gives feedback.
    inbox = take_in(sam, desk, there)
    assert inbox.inbox.text() == "Inbox (1)"
    inbox.buttons["Code blind"].click()
    settle(sam)
    review = sam.review
    assert not any(line.code for line in review.transcript.lines.utterances) and not review.tabs.isVisible()
    press(sam, 0, *"423334121")
    review.finish_blind.click()
    settle(sam)
    assert (review.agreement.confusion.result.lines, review.agreement.confusion.result.blind) == (5, 5)
    assert review.agreement.confusion.kappa.text() == "Kappa 0.69"
    assert any("Pinned by Tess" in item for item in items(tab(sam, review.moments).lines))
    tab(sam, review.comments).lines.setCurrentRow(0)
    type_and_enter(review.comments.reply, "A little. Ask permission first.")
    feedback = tab(sam, review.feedback)
    for box, rating in zip(feedback.ratings.values(), "3445", strict=True):
        pick(box, rating)
    QTest.keyClicks(feedback.texts["strengths"], "A warm opening")
    QTest.keyClicks(feedback.goal, "Reflect her change talk")
    pick(feedback.measure, "Change talk reflected")
    feedback.target.setValue(30)
    review.send.click()
    desk.choose(back := tmp_path / "back.mihandover")
    form(sam).confirm.click()

    # Monday: it comes back, twice, and nothing is lost on the line that both changed.
    take_in(tess, desk, back)
    log = dict(session.log)
    take_in(tess, desk, back).buttons["Open"].click()
    settle(tess)
    review = tess.review
    assert session.log == log
    assert "Sam: A warm opening" in review.feedback.others["strengths"].text()
    assert "Relational: 4.5" in review.feedback.means.text()
    assert review.transcript.notes[7] == "Tess chose Simple reflection" and codes(session)[7] == "REC"
    assert tab(tess, review.check).lines.rows[0] == 7
    assert "pushy</b>?\n↳ Sam: A little." in items(tab(tess, review.comments).lines)[0]
    assert likeness(session.sound.read(0, 20 * SECOND), tone(20)) > 0.99

    # Tuesday again: the goal is shown before her next session, and checked after it.
    page(tess, "Live").record_button.click()
    assert "Reflect her change talk" in form(tess).goal.text()
    record(tess, desk, qtbot)
    assert "33% (likely 0% to 50%; about 1 of 3 turns with change talk). Too uncertain" in tess.live.goal.text()
    plots = page(tess, "Trends").plots
    assert "25%; likely" in plots["percent_open_questions"].accessibleDescription()
    assert [point.figure.value for point in plots["percent_open_questions"].points] == [50, 25]
    desk.choose(tmp_path / "week.mibackup")
    page(tess, "Settings").back_up.click()
    qtbot.waitUntil(lambda: tess.workspace.queue.tasks[-1].status.startswith("Sessions backed up: 2"), timeout=20_000)

    # Nothing that was written can be read.
    words = {word for *_, text in SCRIPT for word in text.split() if len(word) > 7} | {"KX-417", "quince", "pushy<"}
    secrets = {word.encode(encoding) for word in words for encoding in ("utf-8", "utf-16-le")}
    sound = tone(1)[4000:4016]
    secrets |= {b"OpusHead", b"SQLite format", to_pcm16(sound), sound.tobytes()}
    (tmp_path / "terminal.txt").write_text("".join(capfd.readouterr()))
    assert len(list(tmp_path.rglob("*.session"))) == 3
    assert readable_in(tmp_path, secrets) == set()

    # An export can, which shows that the scan would have found it.
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Ok)
    desk.choose(report := tmp_path / "report.html")
    tess.open_review(session.id)
    tess.review.export.click()
    assert b"quince" in readable_in(tmp_path, secrets)
    assert all(part in report.read_text() for part in ("A warm opening", "Reflect her change talk", "Ask permission"))
    page(tess, "Sessions").table.selectRow(1)
    tess.pages["Sessions"].buttons["Delete…"].click()
    warning = form(tess).fields.itemAt(0).widget().text()
    assert all(path in warning for path in ("there.mihandover", "week.mibackup", "report.html"))
    form(tess).confirm.click()
    assert len(tess.pages["Sessions"].table.rows.cards) == 1
