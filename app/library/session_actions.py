"""What can be done to a whole session, from the list or from its review."""

from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from mi_observer.app.form import Form, ask
from mi_observer.app.importing.exporting import export_session
from mi_observer.app.library.details_form import DetailsForm, date_field, date_in
from mi_observer.app.library.keeper import Keeper
from mi_observer.app.widgets import choice
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library import handover
from mi_observer.observer_core.library.exporting import for_export
from mi_observer.observer_core.library.records import Copy, SessionDetails
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.review.entries import Span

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


def edit_details(parent: QWidget, keeper: Keeper, session: Session) -> None:
    def save(details: SessionDetails) -> None:
        session.change(details=details)
        keeper.sessions_changed.emit()

    if session.facts.loan:
        raise ObserverError("Only the person who sent this session can change its details.")
    DetailsForm(parent, "Details and consent", "Save", session.facts.details, save).open()


def hand_over(
    parent: QWidget, keeper: Keeper, session: Session, say: Callable[[str], None], excerpts: dict[str, Span]
) -> None:
    library, loan = keeper.library, session.facts.loan
    contacts = [contact for contact in library.settings.contacts if not loan or contact.id == loan.owner]
    if not contacts:
        raise ObserverError("Pair with the other person first, under Settings. That is done once.")
    spans: dict[str, Span | None] = {"The whole session": None, **({} if loan else excerpts)}

    def send() -> None:
        contact = contacts[to.currentIndex()]
        handover.check_can_go(session, contact, date_in(expires))
        path = choose_target(form, "Hand-over", f"{'review' if loan else 'session'}-{session.id}", handover.SUFFIX)
        handover.hand_over(library, session, contact, path, date_in(expires), spans[what.currentText()])
        say(f"Saved {path.name}. Send it to {contact.name} in any way you like: nobody else can open it.")
        keeper.sessions_changed.emit()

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


def export(parent: QWidget, session: Session) -> str | None:
    if not session.facts.analysed:
        raise ObserverError("This session is still being analysed. Export it when that has finished.")
    if path := export_session(parent, *for_export(session)):
        session.note_copy(Copy("export", str(path.resolve())))
    return f"Exported to {path}." if path else None


def delete(parent: QWidget, keeper: Keeper, session_id: str) -> None:
    if any(each.id == session_id and not each.sound.closed for each in keeper.library.in_use()):
        raise ObserverError("This session is being recorded. Use Stop and discard, in the live view.")
    copies = [f"• {copy}" for copy in keeper.library.copies_of(session_id)]
    more = [f"• And {len(copies) - _MOST_COPIES} earlier ones"] * (len(copies) > _MOST_COPIES)
    elsewhere = "These may still hold a copy, and are not deleted:" if copies else "No other copy is known."
    text = "\n".join(
        ["Its sound, words and keys are destroyed, for good.\n", elsewhere, *copies[-_MOST_COPIES:], *more]
    )
    about = keeper.library.card_of(session_id).facts.details
    ask(
        parent,
        f"Delete {about.client[:24] or 'the session'} of {about.date}?",
        text,
        "Delete",
        lambda: keeper.delete(session_id),
    )
