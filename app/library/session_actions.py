"""What can be done to a whole session, from the list or from its review."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QWidget

from mi_observer.app.form import Form, ask
from mi_observer.app.importing.exporting import export_session
from mi_observer.app.library.details_form import DetailsForm, date_field, date_in
from mi_observer.app.widgets import choice
from mi_observer.observer_core.application.workspace import Workspace
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.review.entries import Span

if TYPE_CHECKING:
    from mi_observer.observer_core.library.session import Session

_USUAL_LOAN = timedelta(30)
_MOST_COPIES = 12


def choose_target(parent: QWidget, title: str, name: str, suffix: str) -> Path:
    typed, _ = QFileDialog.getSaveFileName(parent, title, str(Path.home() / f"{name}{suffix}"), f"{title} (*{suffix})")
    if not typed:
        raise ObserverError("No place was chosen, so nothing was saved.")
    path = Path(typed if typed.lower().endswith(suffix) else typed + suffix)
    if path != Path(typed) and path.exists():  # the file dialog asked only about the name as it was typed
        raise ObserverError(f"{path.name} already exists. Choose another name.")
    return path


def edit_details(parent: QWidget, workspace: Workspace, session: "Session") -> None:
    if session.facts.loan:
        raise ObserverError("Only the person who sent this session can change its details.")
    save = partial(workspace.sessions.change_details, session)
    DetailsForm(parent, "Details and consent", "Save", session.facts.details, save).open()


def hand_over(
    parent: QWidget, workspace: Workspace, session: "Session", say: Callable[[str], None], excerpts: dict[str, Span]
) -> None:
    sharing, loan = workspace.sharing, session.facts.loan
    contacts = sharing.recipients(session)
    spans: dict[str, Span | None] = {"The whole session": None, **({} if loan else excerpts)}

    def send() -> None:
        contact, name = contacts[to.currentIndex()], f"{'review' if loan else 'session'}-{session.id}"
        place = partial(choose_target, form, "Hand-over", name, sharing.HAND_OVER)
        path = sharing.hand_over(session, contact, date_in(expires), spans[what.currentText()], place)
        say(f"Saved {path.name}. Send it to {contact.name} in any way you like: nobody else can open it.")

    form = Form(parent, "Send back" if loan else "Hand over", "Save the file…", send)
    to = form.add("To", choice("To", {f"{contact.name} ({contact.check[:4]})": contact.id for contact in contacts}))
    what = form.add("What", choice("What", dict.fromkeys(spans)))
    form.fields.setRowVisible(what, not loan)
    expires = form.add("Expires after", date_field(date.today() + _USUAL_LOAN))
    back = "The file holds codes, corrections, comments and feedback, and no sound."
    form.explain(
        back if loan else "After that day their app will not open it, and removes its sound and words.", "muted"
    )
    form.open()


def export(parent: QWidget, workspace: Workspace, session: "Session") -> str | None:
    sharing = workspace.sharing
    path = export_session(parent, sharing.formats_for(session), partial(sharing.export, session, overwrite=True))
    return f"Exported to {path}." if path else None


def delete(parent: QWidget, workspace: Workspace, session_id: str) -> None:
    card, known = workspace.sessions.before_deleting(session_id)
    copies, about = [f"• {copy}" for copy in known], card.facts.details
    more = [f"• And {len(copies) - _MOST_COPIES} earlier ones"] * (len(copies) > _MOST_COPIES)
    elsewhere = "These may still hold a copy, and are not deleted:" if copies else "No other copy is known."
    text = "\n".join(
        ["Its sound, words and keys are destroyed, for good.\n", elsewhere, *copies[-_MOST_COPIES:], *more]
    )
    ask(
        parent,
        f"Delete {about.client[:24] or 'the session'} of {about.date}?",
        text,
        "Delete",
        lambda: workspace.sessions.delete(session_id),
    )
