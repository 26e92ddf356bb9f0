"""Choose the sample, name the target behaviour, and say how and as whom you code."""

import re
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit

from mi_observer.app import theme
from mi_observer.app.form import add_field
from mi_observer.app.formal.step import FormalStep
from mi_observer.app.widgets import Notice, button, card, choice, column, fill, label, row
from mi_observer.observer_core.application.formal import Formal
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.times import clock, parse_time
from mi_observer.observer_core.review.samples import LARGEST_SEED, Sample, possible_starts

_METHODS = {"Blind": True, "Correcting the model": False}
_HOW = {
    True: "Until you finish, no code, score or comment from the model or from anyone else is shown for this session.",
    False: "Each line shows the model's code, for you to accept or change. The global ratings are yours alone.",
}
_CAPACITIES = {"Supervisor": "supervisor", "Second coder": "second coder", "The clinician in it": "clinician"}
_RANK = "Everyone's work is kept. A supervisor's counts for the session's scores, and the clinician's own comes last."
_NO_TARGET = "Name the change that the session is about, or tick that it has none."


class SampleStep(FormalStep):
    def __init__(self, formal: Formal, notice: Notice, playhead: Callable[[], int]) -> None:
        super().__init__(formal, notice)
        self._taken: dict[str, tuple[Sample, str]] = {}
        self.sample, self.method = choice("Sample", {}), choice("Method", {})
        self.seed = QLineEdit(placeholderText="Leave it empty for a new draw. The form records it")
        self.start = QLineEdit(placeholderText="Minutes and seconds, such as 12:30")
        self.target = QLineEdit(placeholderText="Such as: drinking less")
        self.no_target = QCheckBox("The session has no target behaviour")
        self.capacity, self.how = choice("You are", _CAPACITIES), label(kind="muted", wrap=True)
        self.begin = button("", lambda: self.attempt(self._begin), "primary")
        self.start.setAccessibleName("Begins at")
        here = button("At the playhead", lambda: self.start.setText(clock(playhead())))
        self._fields, self._start_row = QFormLayout(), row(self.start, here, grow=self.start)
        self._fields.setVerticalSpacing(8)
        add_field(self._fields, "Sample", self.sample)
        add_field(self._fields, "Seed", self.seed)
        self._fields.addRow("Begins at", self._start_row)
        add_field(self._fields, "Target behaviour", self.target)
        add_field(self._fields, "", self.no_target)
        add_field(self._fields, "Method", self.method)
        add_field(self._fields, "", self.how)
        add_field(self._fields, "You are", self.capacity)
        add_field(self._fields, "", label(_RANK, "muted", wrap=True))
        holder = card(column(self._fields, row(None, self.begin)))
        holder.setMaximumWidth(theme.scaled(820))
        self.setLayout(column(holder, None))
        self.setFocusProxy(self.sample)
        self._offer()
        self.sample.currentIndexChanged.connect(self._sample_chosen)
        self.method.currentIndexChanged.connect(self._show_choices)
        self.no_target.toggled.connect(self.target.setDisabled)

    def refresh(self) -> None:
        formal = self.formal
        self.begin.setText("Change, and go on coding" if formal.coding.begun else "Begin coding")
        possible = {True} if formal.editor.blind else {True, False} if formal.may_be_blind else {False}
        fill(self.method, {text: blind for text, blind in _METHODS.items() if blind in possible})
        if not self.sample.count() or bool(possible_starts(formal.session.reviewed)) != self._is_long:
            self._offer()  # its analysis has come since
        self._show_choices()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.begin.click()
        else:
            super().keyPressEvent(event)

    def _offer(self) -> None:
        formal, reviewed, options = self.formal, self.formal.session.reviewed, {}
        me, self._is_long = formal.editor.author, bool(possible_starts(reviewed))
        for person, sample, target in sorted(formal.samples_taken(), key=lambda taken: taken[0].id != me.id):
            where = " to ".join(map(clock, sample.span)) if sample.span and reviewed.timed else "the whole session"
            whose = "As you chose" if person.id == me.id else f"The same as {person.name}"
            options[f"{whose}: {where}"], self._taken[person.id] = person.id, (sample, target)
        if self._is_long:
            options |= {"A random 20 minutes": "random", "20 minutes that I choose": "chosen"}
        why = (
            "" if self._is_long else ", as it is no longer than 20 minutes" if reviewed.timed else ", as it is untimed"
        )
        options[f"The whole session{why}"] = "whole"
        fill(self.sample, options, next(iter(options.values())))
        self.target.setText(formal.session.facts.details.target)
        fill(self.capacity, _CAPACITIES, formal.likely_capacity)
        self._sample_chosen()

    def _sample_chosen(self) -> None:
        if taken := self._taken.get(self.sample.currentData()):
            self.target.setText(taken[1])
            self.no_target.setChecked(not taken[1])
            self.target.setEnabled(bool(taken[1]))
        self._show_choices()

    def _show_choices(self) -> None:
        self._fields.setRowVisible(self.seed, self.sample.currentData() == "random")
        self._fields.setRowVisible(self._start_row, self.sample.currentData() == "chosen")
        seen = " It cannot be blind, since you have worked with the codes in view." * (not self.formal.may_be_blind)
        self.how.setText(_HOW[bool(self.method.currentData())] + seen)

    def _chosen_sample(self) -> Sample:
        how, seed, start = self.sample.currentData(), self.seed.text().strip(), self.start.text().strip()
        if how == "random":
            if seed and not re.fullmatch(r"[0-9]{1,9}", seed):
                raise ObserverError(f"A seed is a whole number from 0 to {LARGEST_SEED}. Or leave it empty.")
            return self.formal.sample_at_random(int(seed) if seed else None)
        if how == "chosen":
            if ":" not in start or (position := parse_time(start)) is None:
                raise ObserverError("Type where the sample begins as minutes and seconds, such as 12:30.")
            return self.formal.sample_from(position)
        return self._taken[how][0] if how in self._taken else Sample()

    def _begin(self) -> None:
        if not (target := "" if self.no_target.isChecked() else self.target.text().strip()) and self.target.isEnabled():
            self.target.setFocus()
            raise ObserverError(_NO_TARGET)
        blind, capacity = self.method.currentData(), self.capacity.currentData()
        self.formal.begin(self._chosen_sample(), target, blind=blind, capacity=capacity)
        self._offer()
        self.done.emit()
