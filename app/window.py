"""The main window. It opens before the engine or the library is ready."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeySequence, QPaintEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QMenu, QWidget

from mi_observer.app.first_run.banner import ModelsBanner
from mi_observer.app.first_run.model_work import ModelWork
from mi_observer.app.fitting import PageStack, scrolling_pages
from mi_observer.app.form import ask
from mi_observer.app.importing.dropping import DropTarget
from mi_observer.app.library.gate import Gate
from mi_observer.app.live.small_window import recording_words
from mi_observer.app.live.view import LiveView
from mi_observer.app.manual.terms import explain_on_hover, show_term, words_of
from mi_observer.app.navigation import NavigationBar
from mi_observer.app.pages import PAGES
from mi_observer.app.widgets import Notice, button, column, label, row
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.first_run import step_due
from mi_observer.observer_core.library.records import View
from mi_observer.observer_core.models.options import ModelOptions

if TYPE_CHECKING:
    from mi_observer.app.review.view import ReviewView

_UNSAVED = "The disk is full, and some recorded sound is held only in memory. Free some space, and it will be saved."


class MainWindow(QMainWindow):
    def __init__(self, options: ModelOptions, *, demo: bool = False) -> None:
        super().__init__()
        self.setWindowTitle("MI Observer")
        self.resize(1240, 700)
        self.link = WorkspaceLink(self, options)
        self.workspace = self.link.workspace
        self.live, self.gate, self.notice = LiveView(self.link), Gate(self.link), Notice()
        self.model_work = ModelWork(options, self.link, for_demo=demo)
        self.banner = ModelsBanner(self.model_work, partial(self.open_help, "Models"))
        self.pages: dict[str, Any] = {}
        self.review: ReviewView | None = None
        self.visit: Any = None  # the page on show, if it is one that lasts only until it is left
        self.lock_button = button("Lock", self.lock, "tab", "Ctrl+L")
        self.recording_sign, self.problem = label(kind="recording"), label(kind="warning", wrap=True)
        self.stop_button = button("Stop recording", self.live.stop_button.click, "link")
        self.help_button = button("Help", lambda: None, "tab")
        self.bar = NavigationBar(self.go, self.help_button, self.lock_button)
        self.tabs = self.bar.tabs
        self._options = options
        self._closing = False
        self._unlock_due = not demo
        self._lay_out()
        self.live.review_wanted.connect(self.open_review)
        self.live.screen_use.view_wanted.connect(self._change_view)
        self.link.review_wanted.connect(self.open_review)
        self.link.line_wanted.connect(self._open_line)
        self.link.page_wanted.connect(lambda name, keywords: self.go(name, **keywords))
        self.link.gate_wanted.connect(self._show_gate)
        self.link.unlocked.connect(self._unlocked)
        self.link.locked_out.connect(self.lock)
        self.link.idle.connect(self._idle)
        self.link.said.connect(self.notice.say)
        self.link.live_moved.connect(self._share_microphone)
        DropTarget(self, self.add_files)
        self._ticker = QTimer(self, interval=250)
        self._ticker.timeout.connect(self._show_state)
        self._ticker.start()
        self._show(self.live, "Live")
        self.workspace.engine.start()

    def _lay_out(self) -> None:
        page, self.stack, self._recording_bar = QWidget(), PageStack(), QWidget()
        self._recording_bar.setLayout(sign := row(None, self.recording_sign, self.stop_button, None))
        sign.setContentsMargins(0, 4, 0, 0)
        sign.setSpacing(12)
        self.help_button.setMenu(menu := QMenu(self))
        menu.addAction("Manual", self.open_manual)
        glossary = menu.addAction("Glossary", QKeySequence("F1"), self._explain)
        glossary.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
        self.addAction(glossary)
        menu.addAction("Sample report", self.open_sample)
        menu.addSeparator()
        for name in ("Set-up", "Models", "Check this computer"):
            menu.addAction(name, partial(self.open_help, name))
        self.stack.addWidget(self.live)
        self.stack.addWidget(self.gate)
        self.holder = scrolling_pages(self.stack)
        signs = self._recording_bar, self.banner, self.problem, self.notice
        whole = column(self.bar, *signs, self.holder, grow=self.holder)
        whole.setSpacing(0)
        page.setLayout(whole)
        self.setCentralWidget(page)

    def go(self, name: str, **keywords: object) -> None:
        """The keywords are for the page: see `pages.py`."""
        live = self.live.session
        if PAGES[name].needs_library if name != "Live" else self.workspace.locked and live and live.saved:
            self.link.when_unlocked(partial(self._open_page, name, keywords))
        else:
            self.link.next_step = None
            self._open_page(name, keywords)

    def open_manual(self) -> None:
        from mi_observer.app.manual.reader import reader_for

        reader_for(self).show_chapter()

    def open_help(self, name: str) -> None:
        """These pages show nothing of any session, so they need no key."""
        if name != "Check this computer":
            self.open_set_up("Models" if name == "Models" else "Privacy")
            return
        from mi_observer.app.diagnostics.view import DiagnosticsView

        self.pages[name] = self.pages.get(name) or DiagnosticsView(self.link, self._options)
        self.link.next_step = None
        self._show(self.pages[name], "")
        self.pages[name].check()

    def open_set_up(self, step: str) -> None:
        from mi_observer.app.first_run.view import FirstRun

        if "Set-up" not in self.pages:
            self.pages["Set-up"] = FirstRun(self.link, self.model_work)
            self.pages["Set-up"].finished.connect(self._leave_set_up)
            self.pages["Set-up"].sample_wanted.connect(self.open_sample)
        self.link.next_step = None
        self._show(self.pages["Set-up"], "")
        self.pages["Set-up"].go(step)

    def add_files(self, paths: list[Path]) -> None:
        def add() -> None:
            self.go("Sessions")
            self.pages["Sessions"].add_files(paths)

        self.link.when_unlocked(add)

    def open_review(self, session_id: str, blind: bool = False) -> None:
        from mi_observer.app.review.view import ReviewView

        def show() -> None:
            with self.notice.catching():
                if self.workspace.sessions.open(session_id).formally_blind:
                    self._open_page("Formal coding", {"session_id": session_id})
                    return
                came_from = (name for name in PAGES if self.pages.get(name) is self.stack.currentWidget())
                self._show_review(ReviewView(self.link, session_id, blind=blind), next(came_from, "Sessions"))

        self.link.when_unlocked(show)

    def open_sample(self) -> None:
        """It needs no library and no model, so it can come before the set-up."""
        from mi_observer.app.review.sample import SampleReview

        self.link.next_step = None
        back = "Set-up" if step_due() else "Live" if self.workspace.locked else "Sessions"
        with self.notice.catching():
            self._show_review(SampleReview(self.link), back)

    def _show_review(self, review: "ReviewView", back: str) -> None:
        review.back.setText(f"‹ {back}")
        review.closed.connect(self._resume_set_up if back == "Set-up" else partial(self.go, back))
        self._show(review, back * (back in PAGES))
        self.review = self.visit = review
        review.transcript.setFocus()

    def _resume_set_up(self) -> None:
        self.open_set_up(step_due() or "Privacy")

    def lock(self, *, keep_live_view: bool = False) -> None:
        """A recording carries on behind the lock."""
        if not self.workspace.opened:
            return
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        if not keep_live_view:
            self._show(self.gate, "")
            if self.live.screen_use.view in ("glance", "goal"):
                self.live.change_view("hidden")
        while self.pages:
            self._discard(self.pages.popitem()[1])
        self.notice.say(None)
        self.workspace.lock()
        self.gate.prepare()

    def event(self, event: QEvent) -> bool:
        return (event.type() == QEvent.Type.ToolTip and explain_on_hover(self, event)) or super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Getting the library's key is slow, so it waits until there is a window to look at."""
        super().paintEvent(event)
        if self._unlock_due:
            self._unlock_due = False
            QTimer.singleShot(0, self, self.workspace.unlock_unasked)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closing and self.workspace.has_unsaved_sound():
            event.ignore()
            self.live.screen_use.bring_back()
            ask(self, "Some sound is not saved yet", _UNSAVED, "Close and lose it", self._close_anyway)
            return
        self._ticker.stop()
        self._show(self.gate, "")  # the page on show lets go of the microphone, or stops its checks
        self.model_work.shut_down()
        self.live.shut_down()
        self.link.close()
        event.accept()

    def _change_view(self, view: View) -> None:
        """Asked for in the small window, which must not be a way round the lock."""

        def change() -> None:
            self._show(self.live, "Live")
            self.live.change_view(view)

        if view == "hidden" or self.stack.currentWidget() is self.live:
            self.live.change_view(view)
        else:
            self.live.screen_use.bring_back()
            self.link.when_unlocked(change)

    def _close_anyway(self) -> None:
        self._closing = True
        QTimer.singleShot(0, self, self.close)

    def _idle(self) -> None:
        if getattr(self.stack.currentWidget(), "in_use", False):
            return
        # Someone in a session is not touching the computer, but is still using the live view.
        self.lock(keep_live_view=self.live.recording_now and self.stack.currentWidget() is self.live)

    def _leave_set_up(self, demo: bool) -> None:
        self.go("Live")
        if demo and not self.live.recording_now:
            self.live.play_demo()

    def _unlocked(self) -> None:
        if warning := self.workspace.access.cloud_warning:
            self.notice.say(warning)
        if self.stack.currentWidget() is self.gate:
            self._show(self.live, "Live")

    def _show_gate(self) -> None:
        self._show(self.gate, "")
        self.gate.prepare()

    def _explain(self) -> None:
        focused = QApplication.focusWidget() or self
        show_term(focused, words_of(focused))

    def _open_line(self, session_id: str, row: int | None, position: int | None) -> None:
        def highlight() -> None:
            self.open_review(session_id)
            if self.review and self.review.session.id == session_id:
                self.review.transcript.go_to(self.review.review.shown_at(position or 0) if row is None else row)

        self.link.when_unlocked(highlight)

    def _open_page(self, name: str, keywords: dict[str, object]) -> None:
        with self.notice.catching():
            if name == "Live":
                self._show(self.live, name)
            elif tab := PAGES[name].under:
                self._show(page := PAGES[name].make(self.link, **keywords), tab)
                self.visit = page
            else:
                self._show(self._page(name), name)
                if keywords:
                    self.pages[name].arrive(**keywords)

    def _page(self, name: str) -> QWidget:
        if name not in self.pages:
            self.pages[name] = PAGES[name].make(self.link)
            if name == "Settings":
                self.pages[name].computer.help_wanted.connect(self.open_help)
        page: QWidget = self.pages[name]
        return page

    def _show(self, page: QWidget, tab: str) -> None:
        self._end_visit()
        if self.stack.indexOf(page) < 0:
            self.stack.addWidget(page)
        self.stack.setCurrentWidget(page)
        self.bar.mark(tab)
        self._share_microphone()
        self._show_state()

    def _end_visit(self) -> None:
        page, self.visit, self.review = self.visit, None, None
        if page:
            page.shut_down()
            self._discard(page)

    def _discard(self, page: QWidget) -> None:
        self.stack.removeWidget(page)
        page.deleteLater()

    def _share_microphone(self) -> None:
        self.live.set_on_show(self.stack.currentWidget() is self.live)

    def _show_state(self) -> None:
        session = self.live.session
        unseen = self.live.recording_now and self.stack.currentWidget() is not self.live
        if session and unseen:
            self.recording_sign.setText(recording_words(session))
        problem = session.source.problem if session and unseen else None
        self.problem.setText(problem or "")
        self.problem.setVisible(bool(problem))
        in_sample = self.review is not None and self.review.review.workspace is not self.workspace
        self.banner.show_state(wanted=not in_sample and self.stack.currentWidget() is not self.pages.get("Set-up"))
        self._recording_bar.setVisible(unseen)
        self.lock_button.setVisible(self.workspace.opened and self.stack.currentWidget() is not self.gate)
