"""Ask where to export, after saying that the file will not be encrypted."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QFileDialog, QMessageBox, QWidget

from mi_observer.observer_core.application.sharing import Sharing
from mi_observer.observer_core.errors import ObserverError

_Button = QMessageBox.StandardButton


def export_session(
    parent: QWidget | None, formats: Mapping[str, str], write: Callable[[Path], object], name: str = "MI feedback"
) -> Path | None:
    """The file that was written, or None if the user thought better of it or was shown why it failed."""
    if not _agrees(parent, f"{Sharing.NOT_ENCRYPTED}\n\nThis one will hold the client's words.", "Choose where…"):
        return None
    return save_as(parent, name, formats, write)


def export_cohort(parent: QWidget | None, formats: Mapping[str, str], write: Callable[[Path], None]) -> Path | None:
    text = f"{Sharing.NOT_ENCRYPTED}\n\nThis one will hold trainees' names and scores, and nothing of their clients."
    return save_as(parent, "MI cohort", formats, write) if _agrees(parent, text, "Choose where…") else None


def export_for_research(parent: QWidget | None, write: Callable[[Path, bool], None]) -> Path | None:
    """`write` is told whether the rows may say whose sessions they are."""
    names = QCheckBox("Include client codes, names, dates and target behaviours")
    text = f"{Sharing.NOT_ENCRYPTED}\n\nThis one will hold a row of scores for each session, and none of the words."
    chosen: list[bool] = [False]
    names.toggled.connect(chosen.append)
    if not _agrees(parent, text, "Choose where…", names):
        return None
    return save_as(parent, "MI sessions", Sharing.SCORE_FORMATS, lambda path: write(path, chosen[-1]))


def save_as(
    parent: QWidget | None, name: str, formats: Mapping[str, str], write: Callable[[Path], object]
) -> Path | None:
    filters = {f"{title} (*{kind})": kind for kind, title in formats.items()}
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    typed, chosen = QFileDialog.getSaveFileName(parent, "Export", str(folder / name), ";;".join(filters))
    if not typed:
        return None
    path = Path(typed)
    if path.suffix.lower() not in formats:
        path = path.with_name(path.name + filters.get(chosen, next(iter(formats))))
        # The file dialog asked only about the name as it was typed.
        if path.exists() and not _agrees(parent, f"{path.name} already exists. Replace it?", "Replace"):
            return None
    QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    try:
        write(path)
    except ObserverError as error:
        problem = str(error)
    else:
        return path
    finally:
        QGuiApplication.restoreOverrideCursor()
    _box(parent, problem, _Button.Ok).exec()
    return None


def _agrees(parent: QWidget | None, text: str, action: str, option: QCheckBox | None = None) -> bool:
    box = _box(parent, text, _Button.Ok | _Button.Cancel)
    box.button(_Button.Ok).setText(action)
    box.setDefaultButton(_Button.Cancel)
    if option:
        box.setCheckBox(option)
    return box.exec() == _Button.Ok


def _box(parent: QWidget | None, text: str, buttons: _Button) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, "Export", "", buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box
