"""The table of sessions."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from mi_observer.app import theme
from mi_observer.app.widgets import AnyIndex, paint_empty_state
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.library.records import Card

_COLUMNS: dict[str, Callable[[Card], str]] = {
    "Date": lambda card: card.facts.details.date.isoformat(),
    "Client": lambda card: card.facts.details.client or "–",
    "Clinician": lambda card: card.facts.details.clinician or "–",
    "Kind": lambda card: card.facts.details.kind.capitalize(),
    "Target behaviour": lambda card: card.facts.details.target,
    "Length": lambda card: "–" if card.problem else "Text" if card.duration is None else clock(card.duration),
    "Lines reviewed": lambda card: "–" if card.problem else f"{int(100 * card.reviewed_share)}%",
    "State": lambda card: "",  # the application says, since it may be under way
    "Expires": lambda card: card.facts.loan.expires.isoformat() if card.facts.loan else "",
}
_HEADINGS = list(_COLUMNS)
_ORDER: dict[str, Callable[[Card], Any]] = {
    "Date": lambda card: card.facts.when,
    "Length": lambda card: card.duration or 0,
    "Lines reviewed": lambda card: card.reviewed_share,
}


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.states: dict[str, str] = {}
        self.columns = _COLUMNS | {"State": lambda card: self.states[card.facts.id]}
        self.cards: list[Card] = []

    def rowCount(self, parent: AnyIndex | None = None) -> int:
        return len(self.cards)

    def columnCount(self, parent: AnyIndex | None = None) -> int:
        return len(_COLUMNS)

    def data(self, index: AnyIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        shown = role == Qt.ItemDataRole.DisplayRole
        return self.columns[_HEADINGS[index.column()]](self.cards[index.row()]) if shown else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        shown = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return _HEADINGS[section] if shown else None


class SessionTable(QTableView):
    def __init__(self, state_words: Callable[[Card], str]) -> None:
        super().__init__()
        self.rows, self.empty_text, self._state_words = _Model(), "", state_words
        self.setModel(self.rows)
        self.setProperty("kind", "card")
        self.setAccessibleName("Sessions")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setMinimumSectionSize(theme.scaled(112))
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.DescendingOrder)
        header.sortIndicatorChanged.connect(lambda: self.show_cards(self.rows.cards))

    @property
    def chosen(self) -> Card | None:
        return self.rows.cards[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def show_cards(self, cards: list[Card]) -> None:
        chosen, header = self.chosen, self.horizontalHeader()
        heading = _HEADINGS[header.sortIndicatorSection()]
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self.rows.beginResetModel()
        self.rows.states = {card.facts.id: self._state_words(card) for card in cards}
        self.rows.cards = sorted(cards, key=_ORDER.get(heading, self.rows.columns[heading]), reverse=descending)
        self.rows.endResetModel()
        same = (place for place, card in enumerate(self.rows.cards) if chosen and card.facts.id == chosen.facts.id)
        self.setCurrentIndex(self.rows.index(next(same, 0), 0))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows.cards:
            paint_empty_state(self, self.empty_text)
