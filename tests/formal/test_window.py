"""A formal coding in the real window, by keyboard alone."""

import pytest
from formal.test_form import text_of
from formal.worked import CODE_OF, ROUND, ROUND_COUNTS, captions, every_count, session_of
from library.made_up import PASSPHRASE, SECOND, new_library, record
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QProgressDialog
from week.stand_ins import settle

from mi_observer.app.formal.coding_step import KEYS
from mi_observer.app.formal.view import FormalView
from mi_observer.app.library.details_form import DetailsForm
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.review.entries import Person
from mi_observer.observer_core.schemes import MITI


class Keyboard:
    def __init__(self, window):
        self.window = window

    @property
    def focus(self):
        """Without a window manager, nothing gives a dialog the keys, or hands them back."""
        front = QApplication.activeModalWidget() or self.window
        for _ in range(100):
            if QApplication.activeWindow() is front:
                break
            front.activateWindow()
            QApplication.processEvents()
        return QApplication.focusWidget() or front

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(self.focus, key)

    def type(self, text):
        QTest.keyClicks(self.focus, text)

    def tab_to(self, name):
        for _ in range(60):
            if name in (self.focus.accessibleName(), isinstance(self.focus, QAbstractButton) and self.focus.text()):
                return
            self.press("Tab")
        raise AssertionError(f"Tab never reaches {name}")

    def push(self, name):
        self.tab_to(name)
        self.press("Space")

    def when_asked(self, answer):
        """For a dialog that holds up whatever opened it."""

        def look():
            dialog = QApplication.activeModalWidget()
            if not dialog or isinstance(dialog, QProgressDialog):
                QTimer.singleShot(10, self.window, look)
                return
            try:
                self.push(answer)
            except AssertionError:
                dialog.reject()
                raise

        QTimer.singleShot(0, self.window, look)


@pytest.fixture
def keys(desk, qtbot, tmp_path):
    new_library(tmp_path / "sam" / "library", "Sam").close()
    made = Keyboard(desk.open("sam"))
    made.press("Ctrl+2")
    qtbot.waitUntil(made.window.gate.isVisible, timeout=60_000)
    settle(made.window)
    made.type(PASSPHRASE)
    made.press("Return")
    settle(made.window)
    return made


def all_words(page):
    lines = page.coding.lines.lines
    roles = Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole
    listed = [lines.data(lines.index(place), role) for place in range(lines.rowCount()) for role in roles]
    return listed, [each.text() for each in page.findChildren(QLabel)]


def test_from_import_to_the_finished_form(keys, desk, qtbot, tmp_path):
    window = keys.window
    (transcript := tmp_path / "session.vtt").write_text(captions(ROUND * 3), encoding="utf-8")
    desk.choose(transcript)
    keys.when_asked("Import")
    keys.press("Ctrl+O")
    qtbot.waitUntil(lambda: isinstance(QApplication.activeModalWidget(), DetailsForm), timeout=60_000)
    keys.tab_to("Clinician")
    keys.press("Ctrl+A")
    keys.type("Tess")
    keys.press("Return")
    qtbot.waitUntil(lambda: any(card.facts.analysed for card in window.workspace.library.cards()), timeout=60_000)
    settle(window)
    keys.push("MITI coding")
    settle(window)
    page = window.visit

    keys.press("Down", "Return")
    assert "Name the change" in page.notice.message.text()
    keys.type("drinking less")
    keys.tab_to("Begins at")
    keys.type("12:00")
    keys.press("Return")
    assert "between 0:00 and 9:59" in page.notice.message.text()
    keys.press("Ctrl+A")
    keys.type("0:00")
    keys.press("Return")
    settle(window)
    assert keys.focus is page.coding.lines

    keys.press("0", "Ctrl+Z")  # a slip
    for _ in range(page.formal.coding.lines):
        keys.press(KEYS[CODE_OF[page.coding.lines.current.text]])
    assert {code: int(each.text()) for code, each in page.coding.counts.items()} == every_count(ROUND_COUNTS, 2)
    keys.press("N")
    keys.type("Three at once.")
    keys.press("Return", "Return")
    keys.type("Try one.")
    keys.press("Ctrl+Return")
    settle(window)

    keys.press("Ctrl+Return", "2", "3", "1", "Up", "4", "5")
    keys.type("Stays with her.")
    settle(window)
    keys.press("Ctrl+Return")
    settle(window)
    keys.press("Return")
    settle(window)
    assert page.formal.coding.finished and keys.focus is page.form.save
    desk.choose(form := tmp_path / "form.pdf")
    keys.when_asked("Choose where…")
    keys.press("Space")
    text = text_of(form)
    for words in ("Sam, supervisor", "Method Blind", "Partnership 4 of 5", "Question (Q) 12", "Stays with her."):
        assert words in text
    assert page.formal.session.reviewed.threads[0][0].text == "Three at once.\n\nTry one."


def test_blind_the_page_is_the_same_whatever_the_model_and_others_said(keys):
    window, seen = keys.window, []
    for miti_head in (False, True):
        session = session_of(window.workspace.library, ROUND[:12], miti_head=miti_head)
        if miti_head:
            (ana := Editor(session, Person("ana", "Ana"))).set_key([0, 1, 2], MITI, "AF")
            ana.rate("empathy", 5)
            ana.comment(1, "Well put.")
            ana.give_feedback("notes", "Warm.")
        window.go("Formal coding", session_id=session.id)
        settle(window)
        keys.press("Return", "4")
        window.open_review(session.id)  # which leads back here, at the next line
        settle(window)
        page = window.visit
        assert isinstance(page, FormalView) and page.coding.lines.row == 1
        for step in ("Alt+3", "Alt+4", "Alt+1", "Alt+2"):
            keys.press(step)
            settle(window)
            seen.append((page.steps.currentIndex(), page.grab().toImage(), all_words(page)))
    assert [each[0] for each in seen[:4]] == [2, 2, 0, 1]
    assert seen[:4] == seen[4:]


def test_the_sound_waits_for_each_volley_to_be_coded(keys, qtbot):
    window = keys.window
    window.go("Formal coding", session_id=record(window.workspace.library).id)
    settle(window)
    keys.press("Return", ".", ".", ".", ".", "Space")
    page = window.visit
    player, listening = page.review.player, page.coding.listening
    qtbot.waitUntil(lambda: listening.waiting, timeout=30_000)
    stopped = player.position
    assert not player.playing and stopped >= 2 * SECOND and page.coding.lines.row == 0
    keys.press("4")
    assert player.playing and player.position >= stopped and page.coding.lines.row == 2
