"""Which scheme, coders and sessions to compare."""

from collections.abc import Collection, Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from mi_observer.app import theme
from mi_observer.app.widgets import button, choice, column, fill, label, row
from mi_observer.observer_core.agreement.sessions import session_name
from mi_observer.observer_core.agreement.tables import count_of
from mi_observer.observer_core.application.studies import Studies
from mi_observer.observer_core.library.records import Card
from mi_observer.observer_core.review.coders import MODEL
from mi_observer.observer_core.review.entries import Person
from mi_observer.observer_core.schemes import SCHEMES
from mi_observer.observer_core.schemes.scheme import Scheme

_SCHEMES = {scheme.title: name for name, scheme in SCHEMES.items()}


class Ticks(QListWidget):
    """What a person has ticked or cleared stays so, while the list changes around it."""

    ticked = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("kind", "card")
        self.setStyleSheet("QListWidget::item { padding: 2px; }")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.said: dict[str, bool] = {}
        self._ids: list[str] = []
        self.itemChanged.connect(self._note)

    @property
    def ids(self) -> set[str]:
        return {each for place, each in enumerate(self._ids) if self.item(place).checkState() == Qt.CheckState.Checked}

    def show_names(self, names: Mapping[str, str], usual: Collection[str]) -> None:
        with QSignalBlocker(self):
            if list(names) != self._ids:
                self.clear()
                self.addItems(list(names.values()))
                self._ids = list(names)
            for place, (each, name) in enumerate(names.items()):
                self.item(place).setText(name)
                is_ticked = self.said.get(each, each in usual)
                self.item(place).setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)

    def tick_all(self, ticked: bool) -> None:
        self.said |= dict.fromkeys(self._ids, ticked)
        self.ticked.emit()

    def _note(self, item: QListWidgetItem) -> None:
        self.said[self._ids[self.row(item)]] = item.checkState() == Qt.CheckState.Checked
        self.ticked.emit()


class Choosing(QWidget):
    changed = Signal()

    def __init__(self, studies: Studies) -> None:
        super().__init__()
        self._studies, self._scheme_is_theirs = studies, False
        self._only: Collection[str] | None = None
        self.cards: list[Card] = []
        self.coders: list[Person] = []
        self.scheme_box, self.coder_list, self.session_list = (
            choice("Scheme", _SCHEMES),
            Ticks("Coders"),
            Ticks("Sessions"),
        )
        self.scheme_box.currentIndexChanged.connect(self._scheme_chosen)
        parts = []
        for name, listing in (("Coders", self.coder_list), ("Sessions", self.session_list)):
            listing.ticked.connect(self.changed)
            links = [button(text, partial(listing.tick_all, text == "All"), "link") for text in ("All", "None")]
            for link in links:
                link.setAccessibleName(f"{link.text()} of the {name.lower()}")
            parts.append(column(row(label(name, "title"), None, *links), listing))
        self.setLayout(column(row(label("Scheme", "title"), self.scheme_box, grow=self.scheme_box), *parts))
        self.setFixedWidth((250 + theme.scaled(250)) // 2)  # large text needs the room for the figures

    @property
    def scheme(self) -> Scheme:
        return SCHEMES[self.scheme_box.currentData()]

    def start_with(self, session_ids: Collection[str], scheme: str | None) -> None:
        self._only, self._scheme_is_theirs = session_ids, scheme is not None
        self.session_list.said.clear()
        self.coder_list.said.clear()
        fill(self.scheme_box, _SCHEMES, scheme)

    def read(self) -> None:
        """Bring the lists, `cards` and `coders` up to date."""
        every = self._studies.cards()
        usual = [card for card in every if self._only is None or card.facts.id in self._only]
        if not self._scheme_is_theirs:
            fill(self.scheme_box, _SCHEMES, self._studies.usual_scheme(usual).name)
        coded = {card.facts.id: card for card in every if self.scheme.name in card.coders}
        names = {
            each: session_name(about.client, about.clinician, about.date)
            for each, card in coded.items()
            for about in [card.facts.details]
        }
        self.session_list.show_names(names, {card.facts.id for card in usual})
        ticked = self.session_list.ids
        self.cards = [card for each, card in coded.items() if each in ticked]
        counts = self._studies.coders(self.cards, self.scheme)
        names = {person.id: f"{person.name}, {count_of(sessions, 'session')}" for person, sessions in counts.items()}
        people = {person.id for person in self._studies.usual_coders(self.cards, self.scheme)}
        self.coder_list.show_names(names | {MODEL.id: MODEL.name}, people)
        ticked = self.coder_list.ids
        self.coders = [person for person in (*counts, MODEL) if person.id in ticked]

    def _scheme_chosen(self) -> None:
        self._scheme_is_theirs = True
        self.changed.emit()
