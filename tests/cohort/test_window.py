from datetime import date

from cohort.trainees import dropped, keep, session_of, skill, write_transcript, write_tree
from library.made_up import PASSPHRASE
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox
from week.stand_ins import page, pick, settle, states

from mi_observer.app.cohort.import_table import FIELDS
from mi_observer.app.importing.preview import PreviewDialog
from mi_observer.observer_core.application import cohort_import
from mi_observer.observer_core.library.waiting import lists_in

PATIENCE = 120_000


def supervisor(desk, monkeypatch):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    page(window := desk.open("sam"), "Sessions")
    return window


def filed(window):
    return sorted((each.facts.details.clinician, each.facts.details.date) for each in window.workspace.library.cards())


def wait_for_import(window, qtbot):
    qtbot.waitUntil(lambda: "Sessions added" in window.notice.message.text(), timeout=PATIENCE)


def click(view, row, column=0):
    place = view.visualRect(view.model().index(row, column)).center()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)


def test_24_files_in_12_folders_come_in_with_one_confirmation_across_a_restart(desk, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(cohort_import, "_AT_ONCE", 5)
    expected, desk.engine_on = write_tree(tree := tmp_path / "Cohort 2024"), False
    (tree / "Jo Marsh" / "2024-06-20.docx").write_bytes(b"PK\3\4 cut off")
    window = supervisor(desk, monkeypatch)
    dialog = dropped(window, qtbot, tree)
    assert (dialog.title.text(), dialog.counts.text()) == ("25 files of 12 trainees", "Cannot be added: 1.")
    assert dialog.confirm.text() == "Add 24 sessions"
    dialog.confirm.click()
    qtbot.waitUntil(lambda: len(states(window)) == 5, timeout=PATIENCE)
    qtbot.waitUntil(lambda: window.pages["Cohort"].working.text().startswith("1 of 25"), timeout=PATIENCE)
    window.close()

    desk.engine_on = True
    wait_for_import(window := supervisor(desk, monkeypatch), qtbot)
    assert window.notice.message.text().startswith("Sessions added: 24. Failed: 1.\nJo Marsh/2024-06-20.docx: ")
    qtbot.waitUntil(lambda: states(window) == ["Ready"] * 24, timeout=PATIENCE)
    assert filed(window) == expected and not lists_in(window.workspace.library.folder)
    dialog = dropped(window, qtbot, tree)
    assert "already in or repeated: 24" in dialog.counts.text() and not dialog.confirm.isEnabled()


def test_doubtful_rows_come_first_and_are_put_right_in_the_table(desk, qtbot, tmp_path, monkeypatch):
    tree = tmp_path / "Cohort"
    for number, path in enumerate(["Ann Lee/2024-03-25", "Bo Ek/03-04-2024", "Bo Ek/03-05-2024", "2024-03-27"]):
        write_transcript(tree / f"{path}.txt", number)
    (tree / "Ann Lee" / "2024-04-25.txt").write_text("Hello there.\n\nHello.\n\nHow have you been?\n\nNot so well.")
    window = supervisor(desk, monkeypatch)
    dialog = dropped(window, qtbot, tree)
    table = dialog.table
    assert [row.verdict for row in table.rows.sessions] == ["Unsettled", "Doubtful", "Doubtful", "Doubtful", "Ready"]
    dialog.check.click()
    (preview,) = dialog.findChildren(PreviewDialog)
    pick(preview.first_speaker, "Client")
    preview.confirm.click()
    pick(dialog.order, "Month first")
    assert table.current.path == "2024-03-27.txt" and dialog.right.isVisible()
    table.setCurrentIndex(table.rows.index(0, FIELDS.index("trainee")))
    QTest.keyClick(table, Qt.Key.Key_F2)
    QTest.keyClicks(editor := table.focusWidget(), "Cy Oz")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    settle(window)
    assert dialog.isVisible() and dialog.counts.text() == "Nothing needs a look."
    QTest.keyClick(table, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    wait_for_import(window, qtbot)
    days = [("Ann Lee", 3, 25), ("Ann Lee", 4, 25), ("Bo Ek", 3, 4), ("Bo Ek", 3, 5), ("Cy Oz", 3, 27)]
    assert filed(window) == [(name, date(2024, *day)) for name, *day in days]
    latest = window.workspace.sessions.open(window.workspace.library.cards()[0].facts.id)
    assert latest.analysis.utterances[0].role == "client"


def test_the_page_sorts_filters_exports_and_reaches_a_line_in_two_clicks(desk, qtbot, tmp_path, monkeypatch):
    window = supervisor(desk, monkeypatch)
    levels = {"Ann": [0.9], "<b>Bo</b>": [0.1, 0.1], "Cy": [0.2]}
    kept = {
        (name, week): keep(window.workspace.library, name, week, session_of(skill(level, 24), sure=1))
        for name in levels
        for week, level in enumerate(levels[name])
    }
    view = page(window, "Cohort")
    table = view.table

    def names():
        return [each.name for each in table.rows.trainees]

    assert names() == ["<b>Bo</b>", "Cy", "Ann"] and "&lt;b&gt;" in table.rows.index(0, 0).data(
        Qt.ItemDataRole.ToolTipRole
    )
    click(table, 0)
    settle(window)
    click(view.history.sessions, 1)
    assert window.review.session.id == kept["<b>Bo</b>", 0].id
    window.review.back.click()
    settle(window)
    assert window.stack.currentWidget() is view and view.history.isVisible()
    view.history.search.setText("for 17 weeks")
    view.history.search.returnPressed.emit()
    settle(window)
    click(view.history.lines, 0)
    assert window.review.session.id == kept["<b>Bo</b>", 1].id
    assert window.review.transcript.current.text == "It has been so for 17 weeks."
    window.review.back.click()

    table.horizontalHeader().setSortIndicator(3, Qt.SortOrder.DescendingOrder)
    assert names() == ["Ann", "Cy", "<b>Bo</b>"] and table.chosen.name == "<b>Bo</b>"
    pick(view.who, "Needing attention")
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Ok)
    desk.choose(path := tmp_path / "cohort.csv")
    view.export.click()
    assert [line.split(",")[0] for line in path.read_text("utf-8-sig").splitlines()[1:]] == ['"Cy"', '"<b>Bo</b>"']
    view.search.setText("cy")
    assert names() == ["Cy"] and not view.history.isVisible()
    click(table, 0)
    view.history.plots.click()
    assert window.pages["Trends"].clinician.currentData() == "Cy"
