"""The review page: the transcript, the player below it and, beside it, the one next step. The rest is in menus."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QMenu, QWidget

from mi_observer.app import theme
from mi_observer.app.library import session_actions
from mi_observer.app.marks import break_marks
from mi_observer.app.review.extras import ALWAYS_SHOWN, FIRST_OF_A_GROUP, PANELS, session_menu
from mi_observer.app.review.line_tools import LineTools
from mi_observer.app.review.panel import LineList, Panel
from mi_observer.app.review.practice_tools import PracticeTools
from mi_observer.app.review.scheme_form import SchemeForm
from mi_observer.app.review.side_tabs import SideTabs
from mi_observer.app.review.transcript import TranscriptList
from mi_observer.app.review.transport import Transport
from mi_observer.app.widgets import Notice, button, card, column, label, lay_out_page, menu_button, row
from mi_observer.app.wording import all_unheard_words
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.live_workspace import LiveWorkspace
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.dialogue import Unheard
from mi_observer.observer_core.formats.times import clock

if TYPE_CHECKING:
    from mi_observer.app.review.agreement_panel import AgreementPanel
    from mi_observer.app.review.feedback_panel import FeedbackPanel
    from mi_observer.app.review.list_panels import CheckPanel
    from mi_observer.app.review.scores_panel import ScoresPanel

_SIDE = 440
_BLIND = "The model's codes, other people's, the comments and the scores are hidden. Code each line with a number key."


class ReviewView(QWidget):
    closed = Signal()

    # Those of `PANELS` that the view itself turns to.
    scores: "ScoresPanel"
    check: "CheckPanel"
    feedback: "FeedbackPanel"
    agreement: "AgreementPanel"

    def __init__(
        self, link: WorkspaceLink, session_id: str, *, blind: bool = False, workspace: LiveWorkspace | None = None
    ) -> None:
        super().__init__()
        self.link, self._workspace, self.notice = link, workspace or link.workspace, Notice()
        self.review = review = Review(self._workspace, session_id, self.notice.say)
        self.session, self.editor = review.session, review.editor
        self.editor.blind |= blind
        self.transcript, self.transport = TranscriptList(), Transport(review)
        self.tools = LineTools(review, self.transcript, self.transport, self.notice)
        self.practice = PracticeTools(review, self.transcript, self.transport, self.notice)
        self.tabs = SideTabs()
        for name, (title, make) in PANELS.items():
            setattr(self, name, panel := make(review, self.notice))
            self._add_panel(panel, title, always=name in ALWAYS_SHOWN)
        self._rest = QTimer(self, interval=15, singleShot=True)  # so that a correction is drawn before the scores
        self._scored_at: int | Unheard | None = None
        self._warned: list[str] = []
        self._lay_out()
        self._connect()
        self.refresh()
        if review.came_back:
            with self.notice.catching():
                review.mark_seen()
            self.tabs.setCurrentWidget(self.feedback)
        if review.reviewed.misfits:
            self.tabs.setCurrentWidget(self.check)

    @property
    def in_use(self) -> bool:
        return self.transport.player.playing

    def _add_panel(self, panel: Panel, title: str, *, always: bool) -> None:
        panel.setContentsMargins(0, 6, 0, 0)
        panel.edited.connect(self.refresh)
        panel.line_wanted.connect(self._hear)
        panel.retake_wanted.connect(self.practice.say_again)
        panel.page_wanted.connect(self.link.page_wanted)
        self.tabs.add(panel, title, always=always)

    def _lay_out(self) -> None:
        self.title, self.blind_progress = label(kind="title", wrap=True), label(kind="title", wrap=True)
        self.unheard = button("", self._next_stretch, "link")
        self.title.setMinimumWidth(theme.scaled(160))  # one long word must not widen the page
        self.finish_blind = button("Finish and compare", self._finish_blind, "primary")
        how = label(_BLIND, "muted", wrap=True)
        self._blind_card = card(
            column(label("Coding blind", "heading"), how, self.blind_progress, self.finish_blind, None)
        )
        self.send = button("Send back…", partial(self._do, self._send))
        self.export = button("Export…", partial(self._do, self._export))
        self.menu = QMenu(self)
        for text, work in self._session_menu().items():
            if text in FIRST_OF_A_GROUP:
                self.menu.addSeparator()
            self.menu.addAction(text).triggered.connect(lambda _=False, work=work: self._do(work))
        self.tools.menu.addSeparator()
        self.tools.menu.addActions(self.practice.actions())
        line_menu = menu_button("This line", self.tools.menu, "key", name="More for the highlighted line")
        under = row(*self.practice.buttons, line_menu, None, self.unheard)
        left = column(self.transcript, self.tools, under, self.practice, grow=self.transcript)
        for side in (self.tabs, self._blind_card):
            side.setMaximumWidth(theme.scaled(_SIDE))
        body = row(left, self.tabs, self._blind_card)
        for place, share in enumerate((6, 5, 5)):
            body.setStretch(place, share)
        self.back = button("‹ Sessions", self.closed.emit, "link")
        whole_menu = menu_button("Session", self.menu)
        head = row(self.back, self.title, self.send, self.export, whole_menu, grow=self.title)
        lay_out_page(self, column(head, self.notice, body, self.transport, grow=body))
        self.send.setVisible(self.session.facts.loan is not None)
        whole_menu.setVisible(not self.menu.isEmpty())

    def _session_menu(self) -> dict[str, Callable[[], object]]:
        return ({} if self.session.facts.loan else {"Hand over…": self._send}) | session_menu(self)

    def _heading(self) -> str:
        about = self.session.facts.details
        named = [about.client, about.clinician, f"{about.date.day} {about.date:%b %Y}", about.kind.capitalize()]
        # Or a name in Arabic or Hebrew would turn the whole line round.
        named = [each if each.isascii() else f"\N{LEFT-TO-RIGHT MARK}{each}\N{LEFT-TO-RIGHT MARK}" for each in named]
        return "  ·  ".join(filter(None, [*named, self.review.target_words]))

    def _connect(self) -> None:
        self.check.misfits.transcript = self.transcript
        for listing in self.tabs.findChildren(LineList):
            if listing is not self.check.misfits.lines:  # a judgement is moved by highlighting another line
                listing.mirror(self.transcript)
        self.tools.line_after = self.check.line_after
        self.transport.resumed.connect(self._carry_highlight)
        self.tools.edited.connect(self.refresh)
        self.link.sessions_changed.connect(self._follow_library)
        self.link.engine_changed.connect(self._refresh_tab)
        self._rest.timeout.connect(self._refresh_rest)
        self.tabs.currentChanged.connect(self._refresh_tab)
        self.transcript.doubleClicked.connect(lambda: self.tools.hear())
        self.transcript.play_wanted.connect(self._toggle_stretch)
        self.transcript.selectionModel().currentChanged.connect(self._line_chosen)
        self.transport.timeline.sought.connect(self._seek)
        self.transport.moved.connect(self._follow)
        self.transport.failed.connect(self.notice.say)

    def refresh(self) -> None:
        facts, blind = self.session.facts, self.editor.blind
        self.title.setText(self._heading())
        waiting = "This session is saved and is being analysed. Its words will appear here, and you can listen already."
        self.transcript.say_when_empty("No speech was found in this session." if facts.analysed else waiting)
        blind_for = self.editor.author.id if blind else None
        self.transcript.show_scheme(self.review.scheme)
        self.transcript.show_lines(
            self.session.reviewed, break_marks(facts.gaps), blind_for, wordless=facts.words_expired
        )
        unheard = all_unheard_words(self.session.reviewed.not_understood)
        self.unheard.setText(f"Not understood: {unheard.rpartition(': ')[2].rstrip('.')} ›")
        self.unheard.setToolTip(f"{unheard} Press to go to the next.")
        self.unheard.setVisible(bool(unheard))
        self.transcript.show_playing(self.transcript.playing, "" if self.session.sound.length else "No audio")
        self.tools.show_keys()
        self.practice.refresh()
        self.export.setVisible(not blind)
        self.tabs.setVisible(not blind)
        self._blind_card.setVisible(blind)
        self._show_code_bar()
        if (warnings := self.review.warnings) != self._warned:
            self._warned = warnings
            self.notice.say("\n".join(warnings))
        self.review.note_shown()
        self._rest.start()

    def shut_down(self) -> None:
        self._rest.stop()
        self.link.sessions_changed.disconnect(self._follow_library)
        self.link.engine_changed.disconnect(self._refresh_tab)
        self.practice.shut_down()
        self.transport.shut_down()
        self.review.close()
        self.feedback.save()
        if self.feedback.unsaved:
            self.link.said.emit(f"The last feedback you typed was not saved. {self.notice.message.text()}")

    def _follow_library(self) -> None:
        with self.notice.catching():
            if self.review.has_changed():
                self.refresh()

    def _refresh_rest(self) -> None:
        reviewed, lines, timeline = self.session.reviewed, self.transcript.lines.utterances, self.transport.timeline
        timeline.timed, timeline.scheme = reviewed.timed, self.transcript.scheme
        timeline.length = max(self.session.sound.length, lines[-1].end if lines else 1, 1)
        unscored = [(line.start, line.end) for place, line in enumerate(lines) if place not in reviewed.counted]
        pins = [] if self.editor.blind else [pin.start for pin in reviewed.of("pin")]
        timeline.breaks = [gap.position for gap in self.session.facts.gaps]
        timeline.show_session(lines, pins, unscored, reviewed.not_understood)
        codable = [line for line in lines if line.role != "other"]
        self.blind_progress.setText(f"You have coded {sum(line.reviewed for line in codable)} of {len(codable)} lines.")
        self.tabs.setTabText(self.tabs.indexOf(self.check), "Check" + " ●" * bool(reviewed.misfits))
        self._refresh_tab()
        self.review.recode(self.refresh)

    def _show_code_bar(self) -> None:
        self.tools.setVisible(self.editor.blind or self.tabs.currentWidget() is self.check)

    def _refresh_tab(self) -> None:
        self._show_code_bar()
        if isinstance(panel := self.tabs.currentWidget(), Panel) and not self.editor.blind:
            panel.refresh()

    def _line_chosen(self) -> None:
        if shown := self.transcript.current:
            self.transport.rest_at(shown.start)

    def _hear(self, shown: int | Unheard) -> None:
        self.transcript.go_to(shown)
        self.transcript.setFocus()
        self.tools.hear()

    def _toggle_stretch(self, stretch: Unheard) -> None:
        if self.transcript.playing == stretch:
            self.transport.toggle()
        else:
            self._hear(stretch)

    def _next_stretch(self) -> None:
        stretches, shown = self.session.reviewed.not_understood, self.transcript.current
        self.transcript.go_to(next((each for each in stretches if shown and each.start > shown.start), stretches[0]))
        self.transcript.setFocus()

    def _seek(self, position: int) -> None:
        self.transcript.go_to(self.review.shown_at(position))
        self.transport.hear(position)
        self._carry_highlight()

    def _carry_highlight(self) -> None:
        self.transcript.carried = True

    def _follow(self) -> None:
        player = self.review.player
        shown = self.review.shown_at(player.position)
        self.transcript.follow(shown if player.playing else None)
        if self.scores.so_far.isChecked() and (shown != self._scored_at or not player.playing):
            self._scored_at = shown
            self._refresh_tab()

    def _do(self, work: Callable[[], object]) -> None:
        self.feedback.save()
        with self.notice.catching():
            work()
        self.refresh()
        self.transcript.setFocus()

    def _send(self) -> None:
        reviewed, excerpts = self.session.reviewed, {}
        if self.transcript.row >= 0:
            span = self.editor.span_of(rows := self.transcript.rows)
            where = f"{clock(span[0])} to {clock(span[1])}" if reviewed.timed else f"{rows[0] + 1} to {rows[-1] + 1}"
            excerpts[f"The selected lines, {where}"] = span
        if reviewed.sample:
            excerpts["The 20 minutes being scored"] = reviewed.sample
        session_actions.hand_over(self, self._workspace, self.session, self.notice.say, excerpts)

    def _export(self) -> None:
        self.notice.say(session_actions.export(self, self._workspace, self.session))

    def analyse_again(self) -> None:
        def queue(scheme: str, target: str) -> None:
            self.review.analyse_again(scheme, target)
            self.notice.say("It is in the queue, under Sessions. You can go on working meanwhile.")

        SchemeForm(self, self.review, "Analyse again", "Analyse again", queue).open()

    def _finish_blind(self) -> None:
        self.editor.blind = False
        self.tabs.setCurrentWidget(self.agreement)
        self.refresh()
