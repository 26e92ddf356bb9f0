"""Every page, tab and dialog of the window, each shown in turn with a made-up session in it."""

from dataclasses import replace

from cohort.trainees import dropped, write_transcript, write_tree
from library.made_up import PASSPHRASE, SECOND, STEP, analysis, new_library, pair, record
from live.driving import start_recording
from PySide6.QtWidgets import QAbstractButton, QDialog, QFileDialog, QTabWidget
from week.stand_ins import press, settle

from mi_observer.app.diagnostics.view import DiagnosticsView
from mi_observer.app.pages import PAGES
from mi_observer.observer_core.application.first_run import STEPS
from mi_observer.observer_core.dialogue import Unheard
from mi_observer.observer_core.library.editor import Editor

PATIENCE = 30_000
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
    window = desk.open("tess")
    for name, shown in _stops(window, desk, qtbot, monkeypatch, tmp_path):
        settle(window)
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
    for view in ("glance", "hidden"):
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
