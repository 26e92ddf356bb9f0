"""Rate the four globals with their anchors in view, and write the feedback. Typing is saved as it pauses."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel

from mi_observer.app import theme
from mi_observer.app.formal.step import FormalStep
from mi_observer.app.review.line_forms import Paragraphs
from mi_observer.app.widgets import Notice, column, label, row, scrolling
from mi_observer.observer_core.application.formal import Formal
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.schemes.miti_guide import ANCHORS, HOW_TO_RATE

_KEYS = "Press 1 to 5, or click a description. Delete takes a rating back."
_CLEARING = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace, Qt.Key.Key_0)


class _Scale(QFrame):
    """One global. It starts unrated, whatever the model estimates."""

    def __init__(self, step: "RatingStep", name: str) -> None:
        super().__init__()
        self._step, self._name, colours = step, name, theme.current()
        self.title = label(kind="title", wrap=True)
        self.anchors = [label(f"{rating}  {text}", wrap=True) for rating, text in enumerate(ANCHORS[name], 1)]
        grid = QGridLayout(self)
        grid.setContentsMargins(10, 3, 3, 3)
        grid.setSpacing(2)
        for place, cell in enumerate([self.title, *self.anchors]):
            cell.setAlignment(Qt.AlignmentFlag.AlignTop if place else Qt.AlignmentFlag.AlignVCenter)
            grid.addWidget(cell, 0, place)
            grid.setColumnStretch(place, 1)
        self.setProperty("kind", "card")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleDescription(" ".join([_KEYS, *(anchor.text() for anchor in self.anchors)]))
        self.setStyleSheet(f"""
            QFrame[kind="card"] {{ border: 2px solid {colours.surface}; }}
            QFrame[kind="card"]:focus {{ border-color: {colours.accent}; }}
            QLabel {{ padding: 4px; border-radius: 5px; }}
            QLabel[chosen="true"] {{ background: {colours.accent}; color: {colours.on_accent}; }}
        """)

    def show_rating(self, rating: int | None) -> None:
        self.title.setText(f"{MITI.ratings[self._name]}\n{f'Rated {rating}' if rating else 'Not rated'}")
        self.setAccessibleName(self.title.text().replace("\n", ": "))
        for number, anchor in enumerate(self.anchors, 1):
            anchor.setProperty("chosen", number == rating)
            anchor.style().polish(anchor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if Qt.Key.Key_1 <= key <= Qt.Key.Key_5:
            self._step.rate(self._name, key - Qt.Key.Key_0)
            self._move(1)
        elif key in _CLEARING:
            self._step.rate(self._name, None)
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._move(1 if key == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (cell := self.childAt(event.position().toPoint())) in self.anchors and isinstance(cell, QLabel):
            self._step.rate(self._name, self.anchors.index(cell) + 1)

    def _move(self, steps: int) -> None:
        fields = [*self._step.scales.values(), self._step.texts["strengths"]]
        fields[max(fields.index(self) + steps, 0)].setFocus()


class RatingStep(FormalStep):
    def __init__(self, formal: Formal, notice: Notice) -> None:
        super().__init__(formal, notice)
        self._changed: set[str] = set()
        self._saver = QTimer(self, interval=1200, singleShot=True)
        self._saver.timeout.connect(self.save)
        self.scales = {name: _Scale(self, name) for name in MITI.ratings}
        self.texts = {part: Paragraphs(part.title()) for part in ("strengths", "notes")}
        self.advice = label(kind="muted", wrap=True)
        for part, text in self.texts.items():
            text.setMinimumHeight(theme.scaled(70))
            text.textChanged.connect(partial(self._typed, part))
        written = row(*(column(label(part.title(), "title"), text, grow=text) for part, text in self.texts.items()))
        inside = column(self.advice, *self.scales.values(), written, grow=written)
        inside.setSpacing(5)
        self.setLayout(column(scrolling(inside, "Global ratings and feedback")))
        self.setFocusProxy(next(iter(self.scales.values())))

    @property
    def unsaved(self) -> bool:
        return bool(self._changed)

    def refresh(self) -> None:
        coding = self.formal.coding
        self.advice.setText(" ".join([HOW_TO_RATE, _KEYS, *self.formal.cautions]))
        for name, scale in self.scales.items():
            scale.show_rating(coding.ratings.get(name))
        for part, text in self.texts.items():
            own = "".join(entry.text for entry in coding.reviewed.feedback(part))
            if part not in self._changed and text.toPlainText().strip() != own:
                text.setPlainText(own)
                self._changed.discard(part)

    def rate(self, name: str, rating: int | None) -> None:
        self.attempt(partial(self.formal.rate, name, rating))

    def save(self) -> None:
        with self.notice.catching():
            for part in sorted(self._changed):
                self.formal.editor.give_feedback(part, self.texts[part].toPlainText())
                self._changed.discard(part)

    def _typed(self, part: str) -> None:
        self._changed.add(part)
        self._saver.start()
