"""The icon in the form that each system wants, drawn from the one SVG."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from mi_observer import assets


def write_icons(folder: Path) -> None:
    reader = QImageReader(str(assets.ICON))
    reader.setScaledSize(QSize(1024, 1024))
    reader.read().save(str(folder / "icon.png"))
    with Image.open(folder / "icon.png") as icon:
        icon.save(folder / "icon.ico")
        icon.save(folder / "icon.icns")
