"""Every control can be named by a screen reader and reached by the keyboard, and every page works with large text."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontInfo
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QScrollBar,
    QTabBar,
    QWidget,
)
from week.tour import SCREEN, tour

from mi_observer.app.pages import PAGES
from mi_observer.app.theme import apply_theme
from mi_observer.app.widgets import column, label

CONTROLS = QAbstractButton, QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QProgressBar
MADE_OF_PARTS = QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QMenu, QTabBar  # which Qt names itself


def own_widgets(top):
    def is_part(widget):
        parent = widget.parentWidget()
        return parent is not top and (isinstance(parent, MADE_OF_PARTS) or is_part(parent))

    shown = (each for each in top.findChildren(QWidget) if each.isVisible() and each.window() is top)
    return [each for each in shown if not isinstance(each, QScrollBar | QHeaderView) and not is_part(each)]


def name_of(widget):
    labels = (each.text() for each in widget.window().findChildren(QLabel) if each.buddy() is widget)
    return widget.accessibleName() or (widget.text() if isinstance(widget, QAbstractButton) else next(labels, ""))


def described(widget):
    return f"{type(widget).__name__} {(name_of(widget) or widget.property('text') or '')[:40]!r}"


def access_faults(top):
    for widget in own_widgets(top):
        takes_tab = bool(widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value)
        if isinstance(widget, CONTROLS) or (takes_tab and not isinstance(widget, QLabel)):
            if not re.search(r"\w\w", name_of(widget)):
                yield f"{described(widget)} in {type(widget.parentWidget()).__name__} has no name"
            if not (takes_tab or isinstance(widget, QProgressBar)):
                yield f"{described(widget)} cannot be reached with Tab"


def size_faults(top):
    if top.size().boundedTo(SCREEN) != top.size():
        yield f"it is {top.width()} by {top.height()}, which is larger than the screen"
    for widget in own_widgets(top):
        if isinstance(widget, QScrollArea) and widget.horizontalScrollBar().maximum():
            yield f"{described(widget)} scrolls sideways by {widget.horizontalScrollBar().maximum()}"
        elif isinstance(widget, QAbstractScrollArea):
            if widget.viewport().height() < widget.fontMetrics().height():
                yield f"{described(widget)} has no room for a line"
        elif isinstance(widget, QAbstractButton | QLabel | QLineEdit | QComboBox | QAbstractSpinBox):
            wraps, needed = isinstance(widget, QLabel) and widget.wordWrap(), widget.minimumSizeHint()
            height = widget.heightForWidth(widget.width()) if wraps else needed.height()
            too_narrow = isinstance(widget, QAbstractButton | QLabel) and widget.width() < needed.width() - 1
            outside = not widget.parentWidget().rect().adjusted(-2, -2, 2, 2).contains(widget.geometry())
            if widget.property("text") != "" and (too_narrow or widget.height() < height - 1 or outside):
                yield f"{described(widget)} is cut off"


@pytest.fixture
def large_text(qapp):
    usual, large = qapp.font(), QFont(qapp.font())
    large.setPixelSize(2 * QFontInfo(usual).pixelSize())
    qapp.setFont(large)
    yield
    qapp.setFont(usual)
    apply_theme(qapp)


def test_every_control_has_a_name_and_fits_at_twice_the_size(large_text, desk, qtbot, monkeypatch, tmp_path):
    seen, faults = [], []
    for name, shown in tour(desk, qtbot, monkeypatch, tmp_path):
        seen.append(name)
        faults += [f"{name}: {fault}" for fault in (*access_faults(shown), *size_faults(shown))]
    assert not faults, "\n".join(faults)
    assert set(seen) >= {*PAGES, "Review, Feedback", "Review, Hand over", "Sessions, Details and consent"}


def test_the_checks_notice_each_kind_of_fault(qtbot):
    qtbot.addWidget(top := QWidget())
    top.setLayout(column(QLineEdit(), QPushButton("⋯"), aloof := QPushButton("Play"), cut := label("Too long to fit")))
    aloof.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    cut.setFixedWidth(20)
    top.show()
    assert [fault.rpartition(" ")[2] for fault in access_faults(top)] == ["name", "name", "Tab"]
    assert list(size_faults(top)) == ["QLabel 'Too long to fit' is cut off"]
