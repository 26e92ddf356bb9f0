"""Who opened, exported or erased what, and when."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from mi_observer.app.form import Form
from mi_observer.observer_core.application.sessions import session_name
from mi_observer.observer_core.application.workspace import Workspace

_MOST = 5000
_WHAT = "Newest first. It keeps only each session's id, so one that was deleted has no other name here."


def show_history(parent: QWidget, workspace: Workspace, session_id: str | None = None) -> None:
    happenings = workspace.listing.history(session_id)[::-1][:_MOST]
    form = Form(parent, f"History of session {session_id}" if session_id else "History", "Close", lambda: None)
    names = {card.facts.id: f" ({session_name(card.facts)})" for card in workspace.listing.cards()}
    lines = [f"{each}{names.get(each.session_id, '')}" for each in happenings]
    text = QPlainTextEdit("\n".join(lines), readOnly=True, tabChangesFocus=True)
    text.setAccessibleName("History")
    text.setPlaceholderText("Nothing has been opened, exported or erased yet.")
    text.setMinimumSize(640, 300)
    form.fields.addRow(text)
    form.explain(_WHAT, "muted")
    form.cancel.hide()
    form.open()
