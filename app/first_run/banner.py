"""Across the top of every page, for as long as the models are missing."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from mi_observer.app.first_run.model_work import ModelWork
from mi_observer.app.widgets import button, label, row

_MEANWHILE = "You can already record and add files. They are analysed once the models are here."


class ModelsBanner(QFrame):
    def __init__(self, work: ModelWork, open_models: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("kind", "bar")
        self._work = work
        self.text, self.button = label(wrap=True), button("", open_models)
        line = row(self.text, self.button, grow=self.text)
        line.setContentsMargins(14, 6, 14, 6)
        self.setLayout(line)
        self.hide()

    def show_state(self, *, wanted: bool) -> None:
        work = self._work
        if step := work.step:
            state = f"{step.doing}…" if step.fraction is None else f"{step.doing}: {step.fraction:.0%}."
        else:
            state = work.problems[-1] if work.problems else f"The {work.lacks} are not on this computer yet."
        self.text.setText(f"{state} {_MEANWHILE}")
        self.button.setText("Show" if step else "Get the models…")
        self.setVisible(wanted and work.lacking)
