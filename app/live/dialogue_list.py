"""The dialogue: each utterance with its role, words and code, and in its place each stretch that was not understood.

A row counts utterances. A place counts everything that the list shows.
"""

from collections.abc import Callable, Sequence
from heapq import merge
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QListView

from mi_observer.app.live.dialogue_rows import PAD, RowPainter
from mi_observer.app.manual.terms import meaning
from mi_observer.app.widgets import AnyIndex, paint_empty_state
from mi_observer.app.wording import ROLE_NAMES, code_words, unheard_words
from mi_observer.observer_core.dialogue import Unheard, Utterance
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.schemes.scheme import Scheme


class DialogueModel(QAbstractListModel):
    def __init__(self, describe: Callable[[int | Unheard], str], explain: Callable[[int], str]) -> None:
        super().__init__()
        self.utterances: Sequence[Utterance] = ()
        self.not_understood: Sequence[Unheard] = ()
        self.places: list[int | Unheard] = []  # a row, or a stretch
        self._describe, self._explain = describe, explain

    def show(self, utterances: Sequence[Utterance], not_understood: Sequence[Unheard]) -> None:
        def start(shown: int | Unheard) -> int:
            return shown.start if isinstance(shown, Unheard) else utterances[shown].start

        self.layoutAboutToBeChanged.emit()
        self.utterances, self.not_understood = utterances, not_understood
        rows: Sequence[int | Unheard] = range(len(utterances))
        self.places = list(merge(rows, not_understood, key=start))
        self.layoutChanged.emit()

    def at(self, index: AnyIndex) -> int | Unheard | None:
        return self.places[index.row()] if 0 <= index.row() < len(self.places) else None

    def index_of(self, shown: int | Unheard) -> QModelIndex:
        return self.index(self.places.index(shown) if shown in self.places else -1)

    def rowCount(self, parent: AnyIndex | None = None) -> int:
        return len(self.places)

    def data(self, index: AnyIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole:
            return self._explain(row) if isinstance(row := self.at(index), int) else None
        shown = self.at(index) if role == Qt.ItemDataRole.AccessibleTextRole else None
        return None if shown is None else self._describe(shown)


class DialogueList(QListView):
    play_wanted, words_wanted = Signal(object), Signal(object)  # for a stretch that was not understood

    def __init__(self) -> None:
        super().__init__()
        self.lines, self.painter = DialogueModel(self._describe, self._explain), RowPainter(self)
        self.live, self.timed = True, True
        self.scheme = MISC
        self.provisional = False  # the roles are an early guess
        self.notes: dict[int, str] = {}  # by row: shown under the words
        self.playing: int | Unheard | None = None
        self.why_not_play = ""
        self.takes_words = False
        self.empty_text = ""
        self.setModel(self.lines)
        self.setItemDelegate(self.painter)
        self.setProperty("kind", "card")
        self.setAccessibleName("Dialogue")
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # so that rows keep their width
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)

    @property
    def stretch(self) -> Unheard | None:
        """The current place, if it was not understood."""
        return shown if isinstance(shown := self.lines.at(self.currentIndex()), Unheard) else None

    def show_utterances(self, utterances: Sequence[Utterance], not_understood: Sequence[Unheard]) -> None:
        """Follows the newest line, unless the user has scrolled back."""
        following = self.verticalScrollBar().value() >= self.verticalScrollBar().maximum() - PAD
        self.lines.show(utterances, not_understood)
        if following:
            self.scrollToBottom()

    def show_playing(self, playing: int | Unheard | None, why_not_play: str = "") -> None:
        if (playing, why_not_play) != (self.playing, self.why_not_play):
            self.playing, self.why_not_play = playing, why_not_play
            self.viewport().update()

    def show_scheme(self, scheme: Scheme) -> None:
        if scheme is not self.scheme:
            self.scheme = scheme
            self.doItemsLayout()  # its codes' names need another width

    def say_when_empty(self, text: str) -> None:
        if text != self.empty_text:
            self.empty_text = text
            self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.lines.places:
            paint_empty_state(self, self.empty_text)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        if isinstance(shown := self.lines.at(index := self.indexAt(point)), Unheard):
            buttons = self.painter.buttons(self.visualRect(index))
            for signal, place in zip((self.play_wanted, self.words_wanted), buttons, strict=False):
                if place.contains(point) and event.button() == Qt.MouseButton.LeftButton:
                    signal.emit(shown)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.stretch and event.key() == Qt.Key.Key_Space:
            self.play_wanted.emit(self.stretch)
        else:
            super().keyPressEvent(event)

    def _explain(self, row: int) -> str:
        return meaning(code_words(self.lines.utterances[row], live=self.live, scheme=self.scheme))

    def _describe(self, shown: int | Unheard) -> str:
        if isinstance(shown, Unheard):
            return f"{clock(shown.start)}. {unheard_words(shown)}. {self.why_not_play or 'Space plays it'}."
        line = self.lines.utterances[shown]
        code = code_words(line, live=self.live, scheme=self.scheme)
        words = f"{'Perhaps ' * self.provisional}{ROLE_NAMES[line.role]}: {line.text} {code}"
        return " ".join(
            filter(
                None, [words, "(reviewed)" * self.scheme.for_role(line.role).is_persons(line), self.notes.get(shown)]
            )
        )
