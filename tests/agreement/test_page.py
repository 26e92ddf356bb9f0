import pytest
from agreement.coded import ANN, BEN, CY, code, exchanges
from library.made_up import PASSPHRASE
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog
from week.stand_ins import form, settle

from mi_observer.observer_core.library.editor import Editor

PATIENCE = 60_000


@pytest.fixture
def window(desk, monkeypatch):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    window = desk.open("Sam")
    window.go("Sessions")
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)
    return window


def compared(window, qtbot):
    page = window.stack.currentWidget()
    qtbot.waitUntil(lambda: page.comparison is not None, timeout=PATIENCE)
    settle(window)
    return page


def test_a_supervisor_compares_hears_settles_and_exports(window, desk, qtbot, monkeypatch, tmp_path):
    window.go("Agreement")
    assert "Nobody has coded" in window.pages["Agreement"].waiting.text()
    library = window.workspace.library
    session = exchanges(library, 4, sound=True)
    for person, keys, empathy in ((ANN, "Q CR CR SR", 4), (BEN, "Q SR SR SR", 4), (CY, "Q CR CR SR", 3)):
        code(session, person, keys, empathy=empathy)
    window.link.open_page("Agreement", session_ids=[session.id])
    page = compared(window, qtbot)
    assert (
        page.title.text() == "MITI 4.2.1: 3 coders on 1 session" and "needs two sessions" in page.measures.remark.text()
    )

    page.tabs.setCurrentWidget(page.calibration)
    assert [row[0] for row in page.calibration.table.texts.rows] == ["Ben", "Cy"]
    page.calibration.see_lines.click()
    page.lines.confusion.table.setCurrentCell(5, 4)
    page.lines.open_cell.click()
    settling = page.settling
    assert [each.row for each in settling.listed] == [
        2,
        4,
    ] and "You miss your mornings." in settling.chosen.words.text()
    QTest.keyClick(QApplication.focusWidget(), "h")
    qtbot.waitUntil(lambda: bool(desk.card.played), timeout=PATIENCE)
    QTest.keyClicks(QApplication.focusWidget(), "65")
    assert not page.in_use and [each.settled for each in settling.listed] == ["CR", "SR"]
    QTest.keySequence(QApplication.focusWidget(), "Ctrl+Z")
    assert [line.coder for line in session.reviewed.lines[2:5:2]] == ["Consensus", "Ann"]

    Editor(session, ANN).split(0, 2)
    QTest.keyClicks(QApplication.focusWidget(), "6")
    assert "have changed" in page.notice.message.text() and len(session.reviewed.of("miti")) == 13
    page = compared(window, qtbot)

    page.choosing.coder_list.item(1).setCheckState(Qt.CheckState.Unchecked)
    assert list(compared(window, qtbot).comparison.names.values()) == ["Ann", "Cy"]
    desk.choose(tmp_path / "figures.xlsx")
    page.export.click()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    page.study.click()
    form(window).confirm.click()
    qtbot.waitUntil(lambda: "Wrote lines.csv" in window.notice.message.text(), timeout=PATIENCE)
    assert (tmp_path / "figures.xlsx").exists() and "mornings" not in (tmp_path / "lines.csv").read_text()


def test_codes_go_to_cacti_and_come_from_it_in_the_review(window, desk, qtbot, tmp_path):
    library = window.workspace.library
    code(first := exchanges(library, 3), ANN, "Q CR SR")
    second = exchanges(library, 3, day=2)
    code(second, BEN, "Q CR CR")
    desk.choose(tmp_path / "ann.casaa")
    for session, action in ((first, "Export codes for CACTI…"), (second, "Add codes from a file…")):
        window.open_review(session.id)
        next(each for each in window.review.menu.actions() if each.text() == action).trigger()
        form(window).confirm.click()
    assert window.review.notice.message.text() == "Added for Ann. Codes: 3."
    window.review.tabs.setCurrentWidget(panel := window.review.agreement)
    settle(window)
    assert panel.confusion.kappa.text() == "Kappa 0.50"
    panel.more.click()
    assert [each.id for each in compared(window, qtbot).comparison.sessions] == [second.id]
