"""From chosen or dropped files to work in the queue."""

from dataclasses import replace
from pathlib import Path

from msgspec import structs
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from mi_observer.app.importing.preview import confirm_transcript
from mi_observer.app.library.details_form import DetailsForm
from mi_observer.app.widgets import Notice
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.importing import Dialogue, Import, find_imports
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.adding import Addition, file_date
from mi_observer.observer_core.library.records import SessionDetails

_MOST_MESSAGES = 5


def add_files(parent: QWidget, link: WorkspaceLink, notice: Notice, paths: list[Path]) -> None:
    sharing = link.workspace.sharing
    handed = list(filter(sharing.is_hand_over, paths))
    found = find_imports(path for path in paths if path not in handed)
    handed += filter(sharing.is_hand_over, found.skipped)
    messages, ready = list(found.problems), list[tuple[Import, Dialogue | None]]()
    for path in handed:
        try:
            messages.append(sharing.receive(path).message)
        except ObserverError as error:
            messages.append(str(error))
    for item in found.imports:
        try:
            dialogue = confirm_transcript(item.transcript, parent) if item.transcript else None
        except ObserverError as error:
            messages.append(str(error))
            continue
        if link.workspace.locked:  # it locked while a preview stood open, and took this page with it
            return
        if dialogue or not item.transcript:
            ready.append((item, dialogue))
    if skipped := [path.name for path in found.skipped if path not in handed]:
        messages.append(f"Other files skipped: {len(skipped)}, such as {skipped[0]}.")
    more = [f"And {len(messages) - _MOST_MESSAGES} more."] * (len(messages) > _MOST_MESSAGES)
    notice.say("\n".join(messages[:_MOST_MESSAGES] + more))
    if ready:
        with notice.catching():
            _ask_details(parent, link, ready)


def _as_one(ready: list[tuple[Import, Dialogue | None]]) -> list[tuple[Import, Dialogue | None]]:
    """A lone transcript and a lone recording may be one session, whatever their names."""
    typed = [(item, dialogue) for item, dialogue in ready if not item.sounds]
    heard = [item.recording for item, dialogue in ready if item.recording and not dialogue]
    if (len(ready), len(typed), len(heard)) != (2, 1, 1):
        return []
    return [(replace(typed[0][0], recording=heard[0]), typed[0][1])]


def _ask_details(parent: QWidget, link: WorkspaceLink, ready: list[tuple[Import, Dialogue | None]]) -> None:
    def queue(details: SessionDetails) -> None:
        chosen = joined if together.isChecked() else ready
        dated = [structs.replace(details, date=file_date(i)) if own_dates.isChecked() else details for i, _ in chosen]
        for (item, dialogue), each in zip(chosen, dated, strict=True):
            link.workspace.sessions.add(Addition(item, dialogue, each, coded_by.text(), own_voice=mine.isChecked()))

    start = SessionDetails(clinician=link.workspace.preferences.settings.name, date=file_date(ready[0][0]))
    form = DetailsForm(
        parent, "Add a session" if len(ready) == 1 else f"Add {len(ready)} sessions", "Add", start, queue
    )
    own_dates, coded_by = QCheckBox("Date each session by its file"), QLineEdit(placeholderText="Whose codes they are")
    together, joined = QCheckBox("The transcript is of this recording: make them one session"), _as_one(ready)
    mine = QCheckBox("I am the clinician here: use my voice sample")
    if link.workspace.preferences.settings.voice and any(item.sounds and not dialogue for item, dialogue in ready):
        form.add("", mine)
    if joined:
        form.add("", together)
    if len(ready) > 1:
        own_dates.toggled.connect(form.date.setDisabled)
        form.add("", own_dates).setChecked(True)
    if any(dialogue and "" in dialogue.codings for _, dialogue in ready):
        form.add("Coded by", coded_by)
    form.explain("The original files stay where they are, and are not encrypted.", "muted")
    form.open()
