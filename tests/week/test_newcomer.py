"""The first minutes, on a computer with no library and no models."""

import tempfile

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from week.stand_ins import press, settle

from mi_observer.observer_core.application.first_run import step_due
from mi_observer.observer_core.application.sample import sample_analysis
from mi_observer.observer_core.coding.folder import SETTINGS, SHIPPED, WEIGHTS, fingerprint
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.engine.messages import NoModels


@pytest.fixture
def window(desk, monkeypatch, tmp_path):
    monkeypatch.setattr(Engine, "_run", lambda engine, _: engine._on_status(NoModels("cpu")))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    window = desk.open("tess")
    window.open_set_up(step_due())
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)
    settle(window)
    return window


def test_one_key_opens_the_sample_which_plays_and_exports_and_leaves_nothing(desk, window, qtbot, tmp_path):
    steps = window.stack.currentWidget()
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Space)
    settle(window)
    review = window.review
    assert len(review.transcript.lines.utterances) > 30 and window.workspace.locked
    press(window, 2, "P", "H")
    qtbot.waitUntil(lambda: len(desk.card.played) > 2)
    review.review.workspace.sharing.export(review.session, report := tmp_path / "report.html", overwrite=False)
    assert "ruin your liver" in report.read_text(encoding="utf-8")
    review.back.click()
    assert window.stack.currentWidget() is steps and steps.step == "Privacy"
    assert {path.name for path in tmp_path.rglob("*")} == {"report.html", "tess", "first-run"}


def test_the_sample_is_the_shipped_coders_work():
    version = fingerprint(SHIPPED / WEIGHTS, SHIPPED / SETTINGS)
    assert version in sample_analysis().models["coder"], "run packaging/make_sample.py"
