"""Every page, tab and dialog of the window, each shown in turn with a made-up session in it."""

from dataclasses import replace
from typing import get_args

from agreement.coded import ANN, BEN, CY, code, exchanges
from cohort.trainees import dropped, write_transcript, write_tree
from library.made_up import PASSPHRASE, SECOND, STEP, analysis, new_library, pair, record
from live.driving import start_recording
from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QTabWidget
from week.stand_ins import press, settle, type_and_enter

from mi_observer.app.diagnostics.view import DiagnosticsView
from mi_observer.app.drills.assigning import assign_drills
from mi_observer.app.drills.own_statements import OwnStatements
from mi_observer.app.pages import PAGES
from mi_observer.observer_core.application.first_run import STEPS
from mi_observer.observer_core.dialogue import Unheard
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.records import View

PATIENCE, SCREEN = 30_000, QSize(1280, 720)
UNHEARD = Unheard(3 * STEP, 4 * STEP - SECOND // 4)


def mishear(heard, _live=False):
    lines = tuple(line for line in heard.utterances if line.start != UNHEARD.start)
    return replace(heard, utterances=lines, not_understood=(UNHEARD,) * (heard.duration >= UNHEARD.end))


def tour(desk, qtbot, monkeypatch, tmp_path):
    """Yields a name, and the window or dialog that is then on show."""
    for asking in ("getSaveFileName", "getOpenFileName", "getOpenFileNames"):
        monkeypatch.setattr(QFileDialog, asking, lambda *_: ("", ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: "")
    monkeypatch.setattr(QDialog, "exec", lambda dialog: dialog.open() or 0)
    monkeypatch.setattr(DiagnosticsView, "check", lambda _: None)
    monkeypatch.setattr(QScreen, "availableSize", lambda _: SCREEN)
    window = desk.open("tess")
    for name, shown in _stops(window, desk, qtbot, monkeypatch, tmp_path):
        settle(window)
        for _ in range(12):  # a change of size climbs one widget at a time
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        yield name, shown


def _stops(window, desk, qtbot, monkeypatch, tmp_path):
    for step in STEPS:
        window.open_set_up(step)
        yield f"Set-up, {step}", window
    window.open_help("Check this computer")
    yield "Check this computer", window
    window.open_manual()
    yield from _dialogs(window, "Help")
    window.go("Sessions")
    yield "The gate", window
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    window.workspace.unlock_unasked(create=True)
    yield from _live(window, desk, qtbot)
    library = window.workspace.library
    library.configure(name="Tess")
    pair(library, new_library(tmp_path / "supervisor", "Sam"))
    (session := record(library)).save_analysis(mishear(analysis()))
    Editor(session, library.me).comment(0, "A good way to begin.")
    for name, page in PAGES.items():
        window.go(name, **({"session_id": session.id} if page.under else {}))
        yield from _whole(window, name)
    yield from _cohort(window, qtbot, tmp_path / "Cohort")
    yield from _drills(window, qtbot)
    yield from _formal_coding(window, record(library, client="MITI", scheme="miti"))
    yield from _agreement(window, qtbot, library)
    window.open_review(session.id)
    yield from _whole(window, "Review")
    for text in [action.text() for action in window.review.menu.actions()]:
        if text.endswith("…"):
            window.open_review(session.id)
            next(each for each in window.review.menu.actions() if each.text() == text).trigger()
            yield from _dialogs(window, "Review")
    window.open_review(session.id)
    for key in "WRNESI":
        press(window, 6, key)
        yield from _dialogs(window, f"Review, key {key}")
    window.open_review(session.id, blind=True)
    yield "Review, blind", window


def _cohort(window, qtbot, folder):
    window.go("Cohort")
    (table := window.pages["Cohort"].table).selectRow(0)
    table.clicked.emit(table.currentIndex())
    yield "Cohort, a trainee", window
    write_tree(folder, 1)
    write_transcript(folder / "Bo Ek" / "03-04-2024.txt", 2)
    dropped(window, qtbot, folder)
    yield from _dialogs(window, "Sessions")


def _drills(window, qtbot):
    window.go("Practice", drill="deepen")
    view = window.pages["Practice"].shown
    with qtbot.waitSignal(view.reply.answered, timeout=PATIENCE):
        type_and_enter(view.reply.field, "You have to stop.")
    view.example_button.click()
    yield "Practice, feedback", window
    window.go("Practice", drill="spot")
    view = window.pages["Practice"].shown
    yield "Practice, choosing", window
    while not view.round.finished:
        view.choices["change"].click()
        view.next_button.click()
    yield "Practice, finished", window
    window.pages["Practice"].show_list()
    for dialog in (OwnStatements, lambda *given: assign_drills(*given, print)):
        dialog(window, window.pages["Practice"].practice).open()
        yield from _dialogs(window, "Practice")


def _formal_coding(window, session):
    window.go("Formal coding", session_id=session.id)
    (view := window.visit).sample.begin.click()
    yield from _whole(window, "Formal coding")
    view.formal.finish("none")
    window.go("Formal coding", session_id=session.id)
    yield from _whole(window, "Formal coding, finished")
    window.open_review(session.id)
    yield from _whole(window, "Review, MITI")


def _agreement(window, qtbot, library):
    sessions = [exchanges(library, 4, day=day) for day in (1, 2)]
    for session in sessions:
        for person, keys in ((ANN, "Q CR CR SR"), (BEN, "Q SR SR SR"), (CY, "Q CR CR SR")):
            code(session, person, keys, empathy=4)
    window.go("Agreement", session_ids=[session.id for session in sessions])
    qtbot.waitUntil(lambda: window.pages["Agreement"].comparison is not None, timeout=PATIENCE)
    yield from _whole(window, "Agreement, compared")


def _live(window, desk, qtbot):
    live, desk.mishear = window.live, mishear
    window.go("Live")
    yield "Live", window
    live.record_button.click()
    yield from _dialogs(window, "Live")
    start_recording(window)
    desk.card.speak(25)
    qtbot.waitUntil(lambda: len(live.dialogue.lines.utterances) == 11, timeout=PATIENCE)
    live.pin_button.click()
    live.pause_button.click()
    yield "Live, paused", window
    live.discard_button.click()
    yield from _dialogs(window, "Live")
    for view in sorted(set(get_args(View)) - {"full"}):
        live.change_view(view)
        yield f"Live, {view}", live.small
    live.change_view("full")
    live.stop_button.click()
    qtbot.waitUntil(live.record_button.isVisible, timeout=PATIENCE)


def _whole(window, name):
    """The page, each of its tabs, and whatever its buttons with three dots open."""
    yield name, window
    page = window.stack.currentWidget()
    for tabs in page.findChildren(QTabWidget):
        for place in range(tabs.count()):
            if tabs.isVisible() and tabs.isTabEnabled(place):
                tabs.setCurrentIndex(place)
                yield f"{name}, {tabs.tabText(place)}", window
    for each in page.findChildren(QAbstractButton):
        if window.stack.currentWidget() is page and each.isVisible() and each.text().endswith("…"):
            each.click()
            yield from _dialogs(window, name)


def _dialogs(window, name):
    settle(window)
    for dialog in [each for each in window.findChildren(QDialog) if each.isVisible()]:
        yield f"{name}, {dialog.windowTitle()}", dialog
        dialog.reject()
