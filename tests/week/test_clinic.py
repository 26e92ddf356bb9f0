"""Judgements that need a decision, damage, the history, a new key, and commands beside an open window."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
from library.made_up import PASSPHRASE, SCRIPT, analysis, coded, codes, details, record
from live.driving import start_recording
from PySide6.QtWidgets import QLabel, QMessageBox
from week.stand_ins import form, items, named, page, press, settle, states, type_and_enter

from mi_observer.app.cli import main
from mi_observer.observer_core.library.errors import WrongKey
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.roles.swapping import swapped

PATIENCE = 30_000


@pytest.fixture
def window(desk, monkeypatch):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    page(window := desk.open("tess"), "Sessions")
    return window


def observer(*arguments):
    command = [sys.executable, "-m", "mi_observer.app.cli", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def flipped(heard, rows):
    lines = [coded(swapped([line])[0]) if row in rows else line for row, line in enumerate(heard.utterances)]
    return replace(heard, utterances=tuple(lines))


def analyse_again(window, qtbot):
    next(each for each in window.review.menu.actions() if each.text().startswith("Analyse again")).trigger()
    form(window).confirm.click()
    qtbot.waitUntil(lambda: window.workspace.queue.tasks[-1].done, timeout=PATIENCE)
    settle(window)


def test_a_new_hearing_with_every_role_flipped_follows_the_roles_that_a_person_coded(desk, window, qtbot):
    window.open_review((session := record(window.workspace.library)).id)
    press(window, 2, "4")
    desk.mishear = lambda heard, _: flipped(heard, range(12))
    analyse_again(window, qtbot)
    assert [record.origin for record in session.analyses] == ["import", "again"]
    assert codes(session)[:3] == ["QUO", "SUSTAIN", "QUO"] and not session.reviewed.misfits


def test_a_judgement_that_no_longer_fits_waits_for_a_decision(desk, window, qtbot):
    window.open_review((session := record(window.workspace.library)).id)
    press(window, 2, "4")
    press(window, 7, "1")
    desk.mishear = lambda heard, _: flipped(heard, (2, 7))
    analyse_again(window, qtbot)
    assert states(window) == ["Needs a decision"] and "until someone decides: 2" in window.review.notice.message.text()
    window.open_review(session.id)
    settle(window)
    misfits = window.review.check.misfits
    assert misfits.isVisible() and not misfits.keep_button.isEnabled()
    assert "chose Open question for a line that now has another role" in items(misfits.lines)[0]
    assert SCRIPT[2][2] in items(misfits.lines)[0]
    for decide in (misfits.keep_button, misfits.let_go_button):
        misfits.lines.setCurrentRow(0)
        decide.click()
        settle(window)
    said = [line.said for line in session.reviewed.lines]
    assert (said[2].role, said[2].code, said[7].role, said[7].reviewed) == ("therapist", "QUO", "client", False)
    assert not misfits.isVisible() and states(window) == ["Ready"]


def test_damage_is_told_and_the_other_sessions_still_open_and_are_backed_up(desk, window, qtbot, tmp_path):
    good, bad = (record(window.workspace.library, 1).id for _ in range(2))
    path = window.workspace.library.path_of(bad)
    path.write_bytes(path.read_bytes()[:5000])
    sessions = page(window, "Sessions")
    qtbot.waitUntil(sessions.damage.isVisible, timeout=PATIENCE)
    assert bad in sessions.damage.text() and sorted(states(window)) == ["Cannot be opened", "Ready"]
    window.open_review(bad)
    assert "damaged" in window.notice.message.text() and not window.review
    window.open_review(good)
    assert len(window.review.transcript.lines.utterances) == 12
    desk.choose(tmp_path / "b.mibackup")
    page(window, "Settings").back_up.click()
    qtbot.waitUntil(lambda: f"Not backed up, because they are damaged: {bad}" in window.notice.message.text())


def test_the_history_says_who_opened_exported_and_erased(desk, window, tmp_path, monkeypatch, capsys):
    window.workspace.preferences.change(name="Tess")
    window.open_review(session_id := record(window.workspace.library, 4).id)
    press(window, 1, "Del")
    form(window).confirm.click()
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Ok)
    desk.choose(tmp_path / "KX-417.csv")
    window.review.export.click()
    page(window, "Settings").history.click()
    shown = named(form(window), "History").toPlainText()
    assert [line.split(") ")[1].partition(" (KX-417 of ")[0] for line in shown.splitlines()] == [
        f"{action} {session_id}" for action in ("exported", "erased a passage of", "opened")
    ]
    assert shown.count("Tess") == 3
    assert main(["history", session_id, "--json"]) == 0
    printed = capsys.readouterr().out
    assert [each["action"] for each in json.loads(printed)][::2] == ["opened", "exported"] and "KX-417" not in printed


def test_a_new_recovery_key_replaces_the_old_from_the_window_or_a_command(window, qtbot, capsys):
    library = window.workspace.library
    session_id, old = record(library, 1).id, library.recovery_key
    page(window, "Settings").renew.click()
    named(asked := form(window), "Passphrase").setText("not it")
    asked.confirm.click()
    assert "does not open" in asked.problem.text() and library.recovery_key == old
    named(asked, "Passphrase").setText(PASSPHRASE)
    asked.confirm.click()
    qtbot.waitUntil(lambda: window.workspace.queue.tasks[-1].done, timeout=PATIENCE)
    shown = "".join(each.text() for each in form(window).findChildren(QLabel)).replace("\n", "-")
    second = library.recovery_key
    assert second in shown and second != old

    assert main(["new-recovery-key"]) == 0
    qtbot.waitUntil(lambda: window.stack.currentWidget() is window.gate, timeout=PATIENCE)
    assert "renewed elsewhere" in window.gate.notice.message.text()
    type_and_enter(window.gate.passphrase, PASSPHRASE)
    assert library.recovery_key == capsys.readouterr().out.strip() and library.open(session_id).analysis.utterances
    for key in (old, second):
        with pytest.raises(WrongKey):
            Library(library.folder).recover(key, PASSPHRASE)


def test_commands_work_beside_the_window_which_follows_them(desk, window, qtbot, tmp_path):
    library = window.workspace.library
    (earlier := library.start_recording(details())).sound.close()
    earlier.save_analysis(analysis())
    page(window, "Live")
    start_recording(window)
    desk.card.speak(3)
    recording = window.live.session.saved.id
    listed = {each["id"]: each["state"] for each in json.loads(observer("sessions", "--json").stdout)}
    assert listed == {earlier.id: "Ready", recording: "In progress elsewhere"}
    assert "another running copy" in observer("delete", recording, "--yes").stderr
    assert observer("export", earlier.id, tmp_path / "a.json").returncode == 0
    window.live.stop_button.click()
    qtbot.waitUntil(lambda: states(window) == ["Ready"] * 2, timeout=PATIENCE)

    table = page(window, "Sessions").table
    assert observer("delete", recording, "--yes").returncode == 0
    added = observer("add", tmp_path / "a.json", "--client", "KX-2").stdout.strip()
    qtbot.waitUntil(lambda: {card.facts.id for card in table.rows.cards} == {earlier.id, added}, timeout=PATIENCE)
    assert window.live.session is None and [copy.kind for copy in library.copies_of(earlier.id)] == ["export"]
