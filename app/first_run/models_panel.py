"""The models, their sizes and their progress. Nothing is downloaded until the user presses the button."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QGridLayout, QLabel, QProgressBar, QWidget

from mi_observer.app.first_run.model_work import ModelWork
from mi_observer.app.widgets import button, column, label, row
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.model_setup import BUNDLE_SUFFIX, Inventory, ListedModel
from mi_observer.observer_core.errors import ObserverError

_ABOUT = (
    "MI Observer needs these to hear and to code. They come once from huggingface.co, with no account, "
    "and nothing about your sessions is sent. On some networks a download is twice the size shown."
)
_FILTER = f"MI Observer models (*{BUNDLE_SUFFIX})"


class ModelsPanel(QWidget):
    def __init__(self, work: ModelWork, link: WorkspaceLink) -> None:
        super().__init__()
        self._work, self._link = work, link
        self.states: dict[str, QLabel] = {}
        self._table = QGridLayout()
        self._table.setHorizontalSpacing(18)
        self._table.setVerticalSpacing(8)
        self._table.setColumnStretch(1, 1)
        self._table.setColumnMinimumWidth(3, 110)
        self.doing, self.problem = label(wrap=True), label(kind="notice", wrap=True)
        self.problem.setMargin(8)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress with the models")
        self.download_button = button("", lambda: work.download(self._token), "primary")
        self.repair_button = button("", lambda: work.download(self._token))
        self.cancel_button = button("Stop", work.cancel)
        self.text_button = button("Only what typed practice needs", work.download_for_text, "link")
        self.take_button = button("No internet? Use a model file…", self._take, "link")
        self.save_button = button("Save for another computer…", self._save, "link")
        self._actions = self.download_button, self.repair_button, self.cancel_button
        actions = row(*self._actions, self.text_button, None, self.save_button, self.take_button)
        actions.setSpacing(14)
        page = column(label(_ABOUT, wrap=True), self._table, actions, self.progress, self.doing, self.problem)
        page.setSpacing(12)
        self.setLayout(page)
        work.changed.connect(self._show_state)
        self._show_state()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_state()  # a token may have been given meanwhile

    @property
    def _token(self) -> str | None:
        workspace = self._link.workspace
        return None if workspace.locked else workspace.preferences.settings.hub_token

    def _take(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Choose a model file", "", _FILTER)[0]:
            self._work.take(Path(name))

    def _save(self) -> None:
        if name := QFileDialog.getSaveFileName(self, "Save the models", f"MI Observer{BUNDLE_SUFFIX}", _FILTER)[0]:
            self._work.save(Path(name.removesuffix(BUNDLE_SUFFIX) + BUNDLE_SUFFIX))

    def _show_state(self) -> None:
        step, problems = self._work.step, self._work.problems
        try:
            inventory = self._work.setup.inventory(self._token)
        except ObserverError as error:  # a mistyped --coder
            inventory, problems = Inventory(), [str(error)]
        models, missing = inventory.models, inventory.missing
        if list(self.states) != [model.name for model in models]:
            self._list(models)
        for model in models:
            self.states[model.name].setText(self._state_of(model))
        afresh = f"Download about {inventory.download_size}"
        self.download_button.setText("Carry on downloading" if inventory.interrupted else afresh)
        self.repair_button.setText("Check, repair and ask again" if missing else "Check and repair")
        offered = self.download_button if inventory.download_due else self.repair_button
        for action in self._actions:
            action.setVisible(action is (self.cancel_button if step else offered))
        self.text_button.setVisible(not step and inventory.lacks_the_coder)
        self.take_button.setVisible(not step)
        self.save_button.setVisible(not step and not any(model.essential for model in missing))
        self.progress.setVisible(bool(step))
        self.progress.setMaximum(0 if step and step.fraction is None else 1000)
        self.progress.setValue(round(1000 * ((step and step.fraction) or 0)))
        self.doing.setText(f"{step.doing}… You can continue meanwhile." if step else self._work.outcome)
        self.doing.setVisible(bool(self.doing.text()))
        self.problem.setText("\n".join(problems))
        self.problem.setVisible(bool(problems))

    def _state_of(self, model: ListedModel) -> str:
        step = self._work.step
        if step and step.model == model.name:
            return "Working…" if step.fraction is None else f"{step.fraction:.0%}"
        return "✓ Ready" if model.here else "Not available" if model.done_without else "Not here yet"

    def _list(self, models: tuple[ListedModel, ...]) -> None:
        while (item := self._table.takeAt(0)) and (cell := item.widget()):
            cell.hide()
            cell.deleteLater()
        self.states = {model.name: label() for model in models}
        for place, model in enumerate(models):
            size = label(model.size, "muted")
            size.setAlignment(Qt.AlignmentFlag.AlignRight)
            cells = label(model.purpose), label(model.name.rpartition("/")[2], "muted"), size, self.states[model.name]
            for across, cell in enumerate(cells):
                self._table.addWidget(cell, place, across)
