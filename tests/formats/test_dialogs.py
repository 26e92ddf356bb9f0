import threading
from functools import partial

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from mi_observer.app.importing import preview as previewing
from mi_observer.app.importing.dropping import DropTarget
from mi_observer.app.importing.exporting import export_for_research, export_session
from mi_observer.app.importing.preview import PreviewDialog
from mi_observer.observer_core.api import Details, Observer
from mi_observer.observer_core.application.importing import Preview
from mi_observer.observer_core.formats.export import FORMATS, export, export_research

OK, CANCEL = QMessageBox.StandardButton.Ok, QMessageBox.StandardButton.Cancel


@pytest.fixture
def preview(qtbot):
    def preview(path):
        qtbot.addWidget(dialog := PreviewDialog(Preview(path)))
        dialog.show()
        return dialog

    return preview


@pytest.fixture
def user(qapp, monkeypatch):
    """Types this name in the file dialog, and gives these answers. Returns what the message boxes said."""

    def user(path, *answers):
        told, replies = [], iter(answers)
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *asked: (str(path), asked[-1].split(";;")[0]))
        monkeypatch.setattr(QMessageBox, "exec", lambda box: told.append(box.text()) or next(replies))
        return told

    return user


def test_the_preview_shows_roles_that_can_be_swapped(preview, typed):
    dialog = preview(typed)
    assert dialog.lines.item(0, 2).text() == "Therapist"
    dialog.swap.click()
    assert dialog.lines.item(0, 2).text() == "Client"
    assert dialog.preview.dialogue.utterances[0].role == "client"


def test_a_toss_up_cannot_be_imported_until_it_is_settled(preview, write):
    dialog = preview(write("a.txt", "A: <b>Hello.</b>\nB: <b>Hello.</b>"))
    assert not dialog.confirm.isEnabled()
    dialog.role_boxes["A"].setCurrentText("Client")
    dialog.role_boxes["B"].setCurrentText("Therapist")
    assert dialog.confirm.isEnabled()
    assert dialog.lines.item(1, dialog.lines.columnCount() - 1).text() == "<b>Hello.</b>"


def test_columns_can_be_chosen(preview, talk, write):
    dialog = preview(
        write("a.csv", "a,b,c\n" + "".join(f'{"xy"[n // 3]},{"yx"[n % 2]},"{t}"\n' for n, (_, t) in enumerate(talk)))
    )
    assert not dialog.confirm.isEnabled()
    dialog.column_boxes["text"].setCurrentText("3. c")
    dialog.column_boxes["speaker"].setCurrentText("2. b")
    assert list(dialog.role_boxes) == ["y", "x"]
    assert dialog.preview.dialogue.utterances[-1].text == "But I want to be there for my daughter."


def test_the_preview_shows_what_was_set_aside(preview, typed, write):
    dialog = preview(write("a.txt", "Week 3\n" + typed.read_text("utf-8").replace("The quiet.", "(Sighs.) The quiet.")))
    assert dialog.tabs.tabText(1) == "Set aside (2)"
    assert [dialog.aside.passages.item(1, place).text() for place in range(3)] == ["7", "Note", "(Sighs.)"]
    assert (
        dialog.aside.counts.text()
        == "Words that are not coded: 6 in names and labels, 2 in titles and headers, 1 in notes."
    )


@pytest.mark.parametrize("waits", [True, False])
def test_the_window_goes_on_while_a_slow_file_is_read_and_it_can_be_skipped(waits, typed, qapp, monkeypatch):
    may_finish = threading.Event()
    monkeypatch.setattr(previewing, "Preview", lambda path: may_finish.wait() and Preview(path))
    monkeypatch.setattr(PreviewDialog, "exec", lambda _: PreviewDialog.DialogCode.Accepted)
    QTimer.singleShot(0, may_finish.set if waits else lambda: qapp.activeModalWidget().reject())
    assert bool(previewing.confirm_transcript(typed)) == waits
    may_finish.set()


def test_names_that_look_swapped_must_be_settled(preview, talk, write):
    dialog = preview(
        write("a.txt", "".join(f"{'Client' if r == 'therapist' else 'Therapist'}: {t}\n" for r, t in talk))
    )
    assert "look swapped" in dialog.message.text() and not dialog.confirm.isEnabled()
    dialog.role_boxes["Client"].setCurrentText("Therapist")
    dialog.role_boxes["Therapist"].setCurrentText("Client")
    assert dialog.confirm.isEnabled() and not dialog.message.text()


def test_unnamed_lines_can_take_turns(preview, write):
    dialog = preview(write("a.txt", "I am tired.\nYou need rest."))
    assert dialog.preview.dialogue is None
    dialog.first_speaker.setCurrentText("Client")
    assert [line.role for line in dialog.preview.dialogue.utterances] == ["client", "therapist"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # older Qt has no other way to make the event
def test_dropped_files_are_passed_on(qtbot, typed):
    qtbot.addWidget(widget := QWidget())
    DropTarget(widget, (dropped := []).extend)
    (data := QMimeData()).setUrls([QUrl.fromLocalFile(typed)])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(
            QPoint(), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        )
        QApplication.sendEvent(widget, event)
    qtbot.waitUntil(lambda: dropped == [typed])


def test_an_export_warns_first_and_asks_before_replacing(user, talk, write, fake_coder):
    analysis, path = Observer().code(talk), write("report.pdf", "")
    to_file = partial(export, analysis=analysis, overwrite=True)
    told = user(path.with_suffix(""), OK, CANCEL)
    assert export_session(None, FORMATS, to_file) is None
    assert "not encrypted" in told[0]
    assert "Replace it?" in told[1]
    assert path.read_text() == ""
    user(path.with_suffix(""), OK, OK)
    assert export_session(None, FORMATS, to_file) == path
    assert path.read_bytes().startswith(b"%PDF")


def test_a_research_export_leaves_names_out_and_a_failure_is_shown(user, talk, tmp_path, fake_coder):
    sessions = [(Observer().code(talk), Details(clinician="Ann"))]

    def to_file(path, identified):
        export_research(path, sessions, identified=identified)

    user(tmp_path / "a", OK)
    assert b"Ann" not in export_for_research(None, to_file).read_bytes()
    told = user(tmp_path / "gone" / "a.csv", OK, OK)
    assert export_for_research(None, to_file) is None
    assert "Cannot write" in told[1]
