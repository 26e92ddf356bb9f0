"""From chosen or dropped files to work in the queue."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from mi_observer.app.importing.preview import confirm_transcript
from mi_observer.app.library.details_form import DetailsForm
from mi_observer.app.widgets import Notice
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.importing import find_imports
from mi_observer.observer_core.application.intake import Offer, as_one, is_a_batch, sort_out
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.records import SessionDetails

_MOST_MESSAGES = 5


def add_files(parent: QWidget, link: WorkspaceLink, notice: Notice, paths: list[Path]) -> None:
    sharing, (handed, found) = link.workspace.sharing, sort_out(paths, find_imports)
    messages, ready = list(found.problems), list[Offer]()
    for path in handed:
        try:
            messages.append(sharing.receive(path).message)
        except ObserverError as error:
            messages.append(str(error))
    if is_a_batch(found):
        from mi_observer.app.cohort.import_dialog import ImportDialog

        notice.say("\n".join(messages[len(found.problems) :]))  # the dialog names the problems
        with notice.catching():
            ImportDialog(parent, link, paths, found).open()
        return
    for item in found.imports:
        try:
            dialogue = confirm_transcript(item.transcript, parent) if item.transcript else None
        except ObserverError as error:
            messages.append(str(error))
            continue
        if link.workspace.locked:  # it locked while a preview stood open, and took this page with it
            return
        if dialogue or not item.transcript:
            ready.append(Offer(item, dialogue))
    if skipped := [path.name for path in found.skipped]:
        messages.append(f"Other files skipped: {len(skipped)}, such as {skipped[0]}.")
    more = [f"And {len(messages) - _MOST_MESSAGES} more."] * (len(messages) > _MOST_MESSAGES)
    notice.say("\n".join(messages[:_MOST_MESSAGES] + more))
    if ready:
        with notice.catching():
            _ask_details(parent, link, ready)


def _ask_details(parent: QWidget, link: WorkspaceLink, ready: list[Offer]) -> None:
    def queue(details: SessionDetails) -> None:
        stated = [name for name in ("clinician", "kind", "scheme") if getattr(details, name) != getattr(start, name)]
        stated += ["date"] * (not own_dates.isChecked() and (len(ready) > 1 or details.date != start.date))
        for offer in [joined] if joined and together.isChecked() else ready:
            offer.add_to(link.workspace, details, stated, coded_by=coded_by.text(), own_voice=mine.isChecked())

    start = ready[0].usual_details(link.workspace)
    form = DetailsForm(
        parent, "Add a session" if len(ready) == 1 else f"Add {len(ready)} sessions", "Add", start, queue
    )
    own_dates, coded_by = QCheckBox("Date each session by its file"), QLineEdit(placeholderText="Whose codes they are")
    together, joined = QCheckBox("The transcript is of this recording: make them one session"), as_one(ready)
    mine = QCheckBox("I am the clinician here: use my voice sample")
    if link.workspace.preferences.settings.voice and any(o.item.sounds and not o.dialogue for o in ready):
        form.add("", mine)
    if joined:
        form.add("", together)
    if len(ready) > 1:
        own_dates.toggled.connect(form.date.setDisabled)
        form.add("", own_dates).setChecked(True)
    if any(offer.dialogue and offer.dialogue.has_unnamed_coder for offer in ready):
        form.add("Coded by", coded_by)
    form.explain("The original files stay where they are, and are not encrypted.", "muted")
    form.open()
