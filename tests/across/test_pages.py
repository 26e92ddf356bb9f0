import pytest
from across.worked_on import ANN, code_formally, modelled
from library.made_up import PASSPHRASE
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QLabel, QTabWidget, QWidget
from week.stand_ins import page, settle, type_and_enter

from mi_observer.app import theme
from mi_observer.app.manual.terms import explained
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.review.entries import Person

MARKUP = "<h1>Zed</h1>"


@pytest.fixture
def window(desk, library, monkeypatch):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    (window := desk.open("home")).workspace.unlock_unasked(create=True)
    return window


def read_as_markup(window):
    """Labels that may be rich text, and every tooltip, since none can be told to be plain."""
    for widget in window.findChildren(QWidget):
        yield widget.toolTip()
        if isinstance(widget, QLabel) and widget.textFormat() != Qt.TextFormat.PlainText:
            yield widget.property("text")
        if isinstance(widget, QAbstractItemView) and (model := widget.model()):
            cells = (model.index(row, column) for row in range(model.rowCount()) for column in range(12))
            yield from (cell.data(Qt.ItemDataRole.ToolTipRole) or "" for cell in cells if cell.isValid())


def open_history(window):
    (view := page(window, "Cohort")).table.selectRow(0)
    view.table.clicked.emit(view.table.currentIndex())
    return view.history


def test_peoples_text_is_never_drawn_as_markup(window, library, qtbot):
    session = modelled(library, client=MARKUP, clinician=MARKUP, target=MARKUP)
    for person, key in ((ANN, "Q"), (Person("b2b2", MARKUP), "SR")):
        editor = code_formally(session, person, key, MARKUP)
        editor.comment(0, MARKUP)
        editor.give_feedback("strengths", MARKUP)
        editor.set_goal(f"A complex reflection {MARKUP}")
    Editor(session, library.me).set_text(1, f"I {MARKUP} drink.")

    def agreement():
        window.go("Agreement", session_ids=[session.id])
        qtbot.waitUntil(lambda: window.pages["Agreement"].comparison is not None, timeout=30_000)

    seen = []
    for go in (
        lambda: open_history(window),
        lambda: window.go("Trends"),
        agreement,
        lambda: window.go("Formal coding", session_id=session.id, compare=True),
        lambda: window.open_review(session.id),
    ):
        go()
        for tabs in window.stack.currentWidget().findChildren(QTabWidget) or [None]:
            for place in range(tabs.count() if tabs else 1):
                tabs and tabs.setCurrentIndex(place)
                settle(window)
                seen += read_as_markup(window)
    assert any("&lt;h1&gt;Zed" in text for text in seen) and not [text for text in seen if MARKUP in text]


def test_a_line_found_in_the_cohort_goes_when_it_is_erased(window, library):
    session = modelled(library)
    type_and_enter((history := open_history(window)).search, "marmalade")
    assert "marmalade" in history.lines.item(0).text()
    window.open_review(session.id)
    window.review.review.erase([3])
    page(window, "Cohort")
    assert not history.found and "marmalade" not in history.lines.item(0).text()


def test_a_long_queue_does_not_have_the_pages_read_the_library_for_each_task(window, qtbot):
    heard, queue = [], window.workspace.queue
    window.link.sessions_changed.connect(lambda: heard.append(1))
    tasks = [queue.new("A file") for _ in range(60)]
    for task in tasks[:40]:
        queue.finish(task)
    assert not heard
    qtbot.waitUntil(lambda: bool(heard))
    for task in tasks[40:-1]:
        queue.finish(task)
    heard.clear()
    queue.finish(tasks[-1])
    assert heard


def test_glossary_links_follow_a_change_of_theme(qapp, qtbot):
    theme.apply_theme(qapp, theme.LIGHT)
    qtbot.addWidget(term := explained("Complex reflection"))
    term.show()
    term.grab()
    try:
        theme.apply_theme(qapp, theme.DARK)
        qapp.processEvents()
        picture = term.grab().toImage()
    finally:
        theme.apply_theme(qapp)
    lightest = max(
        picture.pixelColor(x, y).lightness() for x in range(picture.width()) for y in range(picture.height())
    )
    assert "href" in term.property("text") and lightest > 0.8 * QColor(theme.DARK.text).lightness()
