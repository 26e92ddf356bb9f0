"""The list of sessions, with search, the inbox and the queue."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from mi_observer.app.importing.exporting import export_for_research
from mi_observer.app.library import session_actions
from mi_observer.app.library.add_files import add_files
from mi_observer.app.library.details_form import KINDS
from mi_observer.app.library.gate import show_recovery_key
from mi_observer.app.library.queue_panel import QueuePanel
from mi_observer.app.library.session_table import SessionTable
from mi_observer.app.widgets import Notice, button, choice, column, fill, label, lay_out_page, row
from mi_observer.app.workspace_link import WorkspaceLink

_EMPTY = "No sessions yet.\nRecord one under Live, or drop recordings, transcripts or hand-over files here."
_EMPTY_INBOX = "Nothing is waiting for you.\nWhen someone sends you a hand-over file, drop it here or use Add files."
_NO_MATCH = "No session matches. Clear the search, or change the filters."


class SessionsView(QWidget):
    def __init__(self, link: WorkspaceLink) -> None:
        super().__init__()
        self._link, self._workspace = link, link.workspace
        self.queue = QueuePanel(link.workspace.queue)
        self.notice, self.table = Notice(), SessionTable(link.workspace.sessions.state_words)
        self.search = QLineEdit(placeholderText="Search words, clients and comments", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.inbox = button("Inbox", self.refresh)
        self.inbox.setCheckable(True)
        self.clinician, self.kind = choice("Clinician", {}), choice("Kind", {"Any kind": None, **KINDS})
        self.clinician.setMinimumWidth(150)
        self.damage = label(kind="warning", wrap=True)
        self.count = label(kind="muted")
        self.keep_key = button("Your recovery key is not kept yet. Show it…", self._show_recovery_key, "link")
        self.buttons = {
            text: button(text, partial(self._on_chosen, action), kind) for text, action, kind in self._session_actions()
        }
        add = button("Add files…", self._choose_files, shortcut="Ctrl+O"), button("Add a folder…", self._choose_folder)
        top = row(self.inbox, self.search, self.clinician, self.kind, *add, grow=self.search)
        foot = row(*self.buttons.values(), None, self.count, button("Export scores…", self._export_scores))
        page = column(
            top, self.damage, self.notice, self.table, self.queue, row(self.keep_key, None), foot, grow=self.table
        )
        lay_out_page(self, page)
        self.search.textChanged.connect(self.refresh)
        self.clinician.currentIndexChanged.connect(self.refresh)
        self.kind.currentIndexChanged.connect(self.refresh)
        self.table.activated.connect(lambda: self.buttons["Open"].click())
        link.sessions_changed.connect(self.refresh)

    def _session_actions(self) -> list[tuple[str, Callable[[str], object], str]]:
        link, workspace, say, opened = self._link, self._workspace, self.notice.say, self._workspace.sessions.open
        return [
            ("Open", lambda id: link.review_wanted.emit(id, False), "primary"),
            ("MITI coding", lambda id: link.open_page("Formal coding", session_id=id), ""),
            ("Code blind", lambda id: link.review_wanted.emit(id, True), ""),
            ("Details…", lambda id: session_actions.edit_details(self, workspace, opened(id)), ""),
            ("Hand over…", lambda id: session_actions.hand_over(self, workspace, opened(id), say, {}), ""),
            ("Export…", lambda id: say(session_actions.export(self, workspace, opened(id))), ""),
            ("Delete…", lambda id: session_actions.delete(self, workspace, id), "danger"),
        ]

    def add_files(self, paths: list[Path]) -> None:
        add_files(self, self._link, self.notice, paths)

    def refresh(self) -> None:
        if self._workspace.locked or not self.isVisible():
            return
        with self.notice.catching():
            listing = self._workspace.listing
            every = listing.cards()
            fill(self.clinician, {"Any clinician": None, **{name: name for name in listing.clinicians() if name}})
            query, clinician = self.search.text(), self.clinician.currentData()
            cards = listing.matching(query, clinician) if query or clinician else every
            kind, inbox = self.kind.currentData(), self.inbox.isChecked()
            cards = [c for c in cards if kind in (None, c.facts.details.kind) and (c.facts.in_inbox or not inbox)]
            waiting = sum(card.facts.in_inbox for card in every)
            self.inbox.setText(f"Inbox ({waiting})")
            self.table.empty_text = _EMPTY_INBOX if inbox and not waiting else _NO_MATCH if every else _EMPTY
            self.table.show_cards(cards)
            problems = [card.problem for card in every if card.problem]
            self.damage.setText(" ".join(problems[:1]) + f" Sessions like this: {len(problems)}." * (len(problems) > 1))
            self.damage.setVisible(bool(problems))
            self.count.setText(f"Showing {len(cards)} of {len(every)}")
            self.keep_key.setVisible(not self._workspace.preferences.settings.recovery_key_kept)
            for each in self.buttons.values():
                each.setEnabled(bool(cards))

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _on_chosen(self, action: Callable[[str], object]) -> None:
        if card := self.table.chosen:
            self.notice.say(None)
            with self.notice.catching():
                action(card.facts.id)

    def _choose_files(self) -> None:
        if names := QFileDialog.getOpenFileNames(self, "Add recordings, transcripts or hand-over files")[0]:
            self.add_files([Path(name) for name in names])

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Add every session in a folder"):
            self.add_files([Path(name)])

    def _export_scores(self) -> None:
        with self.notice.catching():
            ready = [card.facts.id for card in self.table.rows.cards if card.facts.analysed and not card.problem]
            if not ready:
                self.notice.say("No analysed session is listed, so there are no scores to export.")
            elif path := export_for_research(self, partial(self._workspace.sharing.export_scores, ready)):
                self.notice.say(f"Exported to {path}.")

    def _show_recovery_key(self) -> None:
        show_recovery_key(self, self._workspace.preferences).finished.connect(self.refresh)
