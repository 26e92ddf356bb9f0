"""Light and dark colours. Colour only ever repeats what words already say."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontInfo, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.formats.colours import INKS
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.schemes.scheme import Scheme


@dataclass(frozen=True)
class Theme:
    window: str
    surface: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    notice: str
    recording: str


LIGHT = Theme("#f3f4f6", "#ffffff", "#d5d9df", "#1c2430", "#586273", "#1d6a8a", "#ffffff", "#fdf3d7", "#b3261e")
DARK = Theme("#171b21", "#222831", "#3a424e", "#e7eaee", "#a3adba", "#6cb8d8", "#0e1a20", "#43391b", "#ff8a80")
_ORDINARY_TEXT = 12  # pixels


def current() -> Theme:
    return DARK if QGuiApplication.palette().window().color() == QColor(DARK.window) else LIGHT


def scaled(pixels: int) -> int:
    """A size that suits ordinary text, grown as the text has been."""
    return round(pixels * max(QFontInfo(QGuiApplication.font()).pixelSize() / _ORDINARY_TEXT, 1))


def code_colour(line: Utterance | None, scheme: Scheme = MISC) -> QColor:
    behaviour = scheme.for_role(line.role).behaviour_of(line) if line else None
    ink = INKS[behaviour.hue if behaviour else "grey"]
    return QColor(ink.on_dark if current() is DARK else ink.on_light)


def apply_theme(application: QApplication, theme: Theme | None = None) -> None:
    """With no theme given, follow the system."""
    theme = theme or (DARK if application.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT)
    palette, role = QPalette(QColor(theme.surface), QColor(theme.window)), QPalette.ColorRole
    for roles, colour in [
        ((role.Base, role.ToolTipBase), theme.surface),
        ((role.AlternateBase,), theme.window),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), theme.text),
        ((role.PlaceholderText,), theme.muted),
        ((role.Highlight, role.Link, role.Accent), theme.accent),
        ((role.HighlightedText,), theme.on_accent),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setStyleSheet(f"""
        QPushButton {{ background: {theme.surface}; border: 1px solid {theme.border}; border-radius: 6px;
                       padding: 6px 14px; }}
        QPushButton:hover, QPushButton:focus {{ border-color: {theme.accent}; }}
        QPushButton[kind="primary"] {{ background: {theme.accent}; color: {theme.on_accent}; font-weight: 600; }}
        QPushButton[kind="primary"]:focus {{ border-color: {theme.text}; }}
        QPushButton:disabled {{ background: {theme.window}; color: {theme.muted}; font-weight: 400; }}
        QPushButton:checked {{ border-color: {theme.accent}; color: {theme.accent}; font-weight: 600; }}
        QPushButton[kind="danger"]:enabled {{ color: {theme.recording}; }}
        QPushButton[kind="key"] {{ padding: 4px 7px; }}
        QPushButton[kind="link"] {{ background: none; border-color: transparent; color: {theme.accent}; padding: 1px; }}
        QPushButton[kind="link"]:focus {{ border-color: {theme.accent}; }}
        QPushButton[kind="tab"] {{ background: none; border: none; border-bottom: 3px solid transparent;
                                   border-radius: 0; padding: 8px 14px 6px; }}
        QPushButton[kind="tab"]:focus {{ background: {theme.window}; }}
        QPushButton[kind="tab"]:checked {{ border-bottom-color: {theme.accent}; font-weight: 400; }}
        QPushButton::menu-indicator {{ width: 0; }}
        QFrame[kind="bar"] {{ background: {theme.surface}; border-bottom: 1px solid {theme.border}; }}
        QComboBox {{ padding: 4px 6px; }}
        QAbstractSpinBox {{ min-height: {scaled(26)}px; }}
        QLineEdit, QPlainTextEdit {{ background: {theme.surface}; border: 1px solid {theme.border}; border-radius: 6px;
                                     padding: 4px 6px; }}
        QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {theme.accent}; }}
        QScrollBar:vertical {{ background: transparent; width: 12px; margin: 3px 2px 3px 3px; }}
        QScrollBar::handle:vertical {{ background: {theme.border}; border-radius: 3px; min-height: 28px; }}
        QScrollBar::handle:vertical:hover {{ background: {theme.muted}; }}
        QScrollBar::add-line:vertical, QScrollBar::sub-line:vertical {{ height: 0; }}
        QScrollBar::add-page:vertical, QScrollBar::sub-page:vertical {{ background: none; }}
        QCheckBox::indicator, QAbstractItemView::indicator {{ width: {scaled(14)}px; height: {scaled(14)}px; }}
        QCheckBox::indicator:unchecked {{ width: {scaled(14) - 2}px; height: {scaled(14) - 2}px; }}
        QCheckBox::indicator:unchecked {{ border: 1px solid {theme.muted};
                                          border-radius: 2px; background: {theme.surface}; }}
        QTableView[kind="card"], QListView[kind="card"] {{ padding: 3px; }}
        QTabWidget::pane {{ border: none; }}
        QTabBar::tab {{ padding: 6px 7px; border-bottom: 2px solid {theme.border}; color: {theme.muted}; }}
        QTabBar::tab:selected {{ border-bottom-color: {theme.accent}; color: {theme.text}; }}
        QTabBar::tab:focus {{ background: {theme.surface}; }}
        QHeaderView::section {{ background: {theme.surface}; color: {theme.muted}; border: none; padding: 6px 3px;
                                border-bottom: 1px solid {theme.border}; }}
        QListWidget::item {{ padding: 6px; border-bottom: 1px solid {theme.window}; }}
        QListWidget::item:selected {{ background: {theme.accent}; color: {theme.on_accent}; }}
        QLabel[kind="heading"] {{ font-size: {scaled(19)}px; font-weight: 600; }}
        QProgressBar {{ background: {theme.border}; border: none; border-radius: 4px; max-height: 8px; }}
        QProgressBar::chunk {{ background: {theme.accent}; border-radius: 4px; }}
        [kind="card"] {{ background: {theme.surface}; border: 1px solid {theme.border}; border-radius: 8px; }}
        [kind="notice"] {{ background: {theme.notice}; border-radius: 8px; }}
        QLabel[kind="warning"] {{ background: {theme.notice}; border: 1px solid {theme.recording}; border-radius: 8px;
                                  padding: 8px; font-weight: 600; }}
        QLabel[kind="muted"] {{ color: {theme.muted}; }}
        QLabel[kind="title"] {{ font-weight: 600; }}
        QLabel[kind="figure"] {{ font-size: {scaled(24)}px; font-weight: 600; }}
        QLabel[kind="figure"]:disabled {{ color: {theme.muted}; font-weight: 400; }}
        QLabel[kind="recording"] {{ color: {theme.recording}; font-weight: 600; }}
    """)
