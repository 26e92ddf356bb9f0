"""The review page: the transcript and its tools, the tabs beside it, and the player below."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QStackedWidget, QTabWidget, QWidget

from mi_observer.app.library import session_actions
from mi_observer.app.library.history_form import show_history
from mi_observer.app.review.agreement_panel import AgreementPanel
from mi_observer.app.review.analyses_form import AnalysesForm
from mi_observer.app.review.feedback_panel import FeedbackPanel
from mi_observer.app.review.line_tools import LineTools
from mi_observer.app.review.list_panels import CheckPanel, CommentsPanel, MomentsPanel
from mi_observer.app.review.panel import Panel
from mi_observer.app.review.practice_tools import PracticeTools
from mi_observer.app.review.scores_panel import ScoresPanel
from mi_observer.app.review.transcript import TranscriptList
from mi_observer.app.review.transport import Transport
from mi_observer.app.widgets import Notice, button, card, column, label, lay_out_page, row
from mi_observer.app.wording import all_unheard_words
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.dialogue import Unheard
from mi_observer.observer_core.formats.times import clock

_SIDE = 430
_BLIND = "The model's codes, other people's, the comments and the scores are hidden. Code each line with a number key."


class ReviewView(QWidget):
    closed = Signal()

    def __init__(self, link: WorkspaceLink, session_id: str, *, blind: bool = False) -> None:
        super().__init__()
        self._link, self._workspace, self.notice = link, link.workspace, Notice()
        self.review = review = Review(link.workspace, session_id, self.notice.say)
        self.session, self.editor = review.session, review.editor
        self.editor.blind |= blind
        self.transcript, self.transport = TranscriptList(), Transport(review)
        self.tools = LineTools(review, self.transcript, self.transport, self.notice)
        self.practice = PracticeTools(review, self.transcript, self.transport, self.notice)
        self.scores = ScoresPanel(review, self.notice)
        self.check = CheckPanel(review, self.notice, self.transcript)
        self.moments = MomentsPanel(review, self.notice)
        self.comments, self.feedback = CommentsPanel(review, self.notice), FeedbackPanel(review, self.notice)
        self.agreement = AgreementPanel(review, self.notice)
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

    def _lay_out(self) -> None:
        self.title, self.tabs, self.blind_progress = label(kind="title"), QTabWidget(), label(kind="title")
        self.unheard = button("", self._next_stretch, "link")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.tabs.setAccessibleName("Review")
        for name in ("scores", "check", "moments", "comments", "feedback", "agreement"):
            panel: Panel = getattr(self, name)
            panel.setContentsMargins(0, 6, 0, 0)
            panel.edited.connect(self.refresh)
            panel.line_wanted.connect(self._hear)
            self.tabs.addTab(panel, name.title())
        self.finish_blind = button("Finish and compare", self._finish_blind, "primary")
        how = label(_BLIND, "muted", wrap=True)
        self._blind_card = card(
            column(label("Coding blind", "heading"), how, self.blind_progress, self.finish_blind, None)
        )
        self._side = QStackedWidget()
        self._side.addWidget(self.tabs)
        self._side.addWidget(self._blind_card)
        self._side.setFixedWidth(max(_SIDE, self.tabs.tabBar().sizeHint().width() + 4))
        self.send = button("Send back…" if self.session.facts.loan else "Hand over…", partial(self._do, self._send))
        self.export = button("Export…", partial(self._do, self._export))
        more, self.menu = QPushButton("More ▾"), QMenu(self)
        more.setMenu(self.menu)
        for text, work in {
            "Details and consent…": lambda: session_actions.edit_details(self, self._workspace, self.session),
            "Who has opened or exported it…": lambda: show_history(self, self._workspace, self.session.id),
            "Code blind": lambda: setattr(self.editor, "blind", True),
            "Swap therapist and client throughout": self.editor.swap_roles,
            "Bring back the live text, or an earlier analysis…": lambda: AnalysesForm(
                self, self.review, self.refresh
            ).open(),
            "Analyse again, keeping people's edits": self._analyse_again,
        }.items():
            self.menu.addAction(text).triggered.connect(lambda _=False, work=work: self._do(work))
        back = button("‹ Sessions", self.closed.emit, "link")
        left = column(self.transcript, row(self.unheard, None), self.tools, self.practice, grow=self.transcript)
        body = row(left, self._side, grow=left)
        head = row(back, self.title, self.send, self.export, more, grow=self.title)
        lay_out_page(self, column(head, self.notice, body, self.transport, grow=body))

    def _connect(self) -> None:
        self.tools.edited.connect(self.refresh)
        self._link.sessions_changed.connect(self._follow_library)
        self._rest.timeout.connect(self._refresh_rest)
        self.tabs.currentChanged.connect(self._refresh_tab)
        self.transcript.doubleClicked.connect(lambda: self.tools.hear())
        self.transcript.play_wanted.connect(self._toggle_stretch)
        self.transcript.selectionModel().currentChanged.connect(self._line_chosen)
        self.transport.timeline.sought.connect(self._seek)
        self.transport.moved.connect(self._follow)
        self.transport.failed.connect(self.notice.say)

    def refresh(self) -> None:
        facts, about, blind = self.session.facts, self.session.facts.details, self.editor.blind
        named = [about.client, about.clinician, f"{about.date.day} {about.date:%b %Y}", about.kind.capitalize()]
        self.title.setText("  ·  ".join(filter(None, [*named, about.target and f"Target: {about.target}"])))
        waiting = "This session is saved and is being analysed. Its words will appear here, and you can listen already."
        self.transcript.say_when_empty("No speech was found in this session." if facts.analysed else waiting)
        blind_for = self.editor.author.id if blind else None
        self.transcript.show_lines(self.session.reviewed, blind_for, wordless=facts.words_expired)
        unheard = all_unheard_words(self.session.reviewed.not_understood)
        self.unheard.setText(f"{unheard} Go to the next ›")
        self.unheard.setVisible(bool(unheard))
        self.transcript.show_playing(self.transcript.playing, "" if self.session.sound.length else "No audio")
        self.tools.show_keys()
        self.practice.refresh()
        self.export.setVisible(not blind)
        self._side.setCurrentWidget(self._blind_card if blind else self.tabs)
        if (warnings := self.review.warnings) != self._warned:
            self._warned = warnings
            self.notice.say("\n".join(warnings))
        self.review.note_shown()
        self._rest.start()

    def shut_down(self) -> None:
        self._rest.stop()
        self._link.sessions_changed.disconnect(self._follow_library)
        self.practice.shut_down()
        self.transport.shut_down()
        self.review.close()
        self.feedback.save()
        if self.feedback.unsaved:
            self._link.said.emit(f"The last feedback you typed was not saved. {self.notice.message.text()}")

    def _follow_library(self) -> None:
        with self.notice.catching():
            if self.review.has_changed():
                self.refresh()

    def _refresh_rest(self) -> None:
        reviewed, lines, timeline = self.session.reviewed, self.transcript.lines.utterances, self.transport.timeline
        timeline.timed = reviewed.timed
        timeline.length = max(self.session.sound.length, lines[-1].end if lines else 1, 1)
        unscored = [(line.start, line.end) for place, line in enumerate(lines) if place not in reviewed.counted]
        pins = [] if self.editor.blind else [pin.start for pin in reviewed.of("pin")]
        timeline.show_session(lines, pins, unscored, reviewed.not_understood)
        codable = [line for line in lines if line.role != "other"]
        self.blind_progress.setText(f"You have coded {sum(line.reviewed for line in codable)} of {len(codable)} lines.")
        self.tabs.setTabText(self.tabs.indexOf(self.check), "Check" + " ●" * bool(reviewed.misfits))
        self._refresh_tab()
        self.review.recode(self.refresh)

    def _refresh_tab(self) -> None:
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

    def _choose_analysis(self) -> None:
        AnalysesForm(self, self.review, self.refresh).open()

    def _analyse_again(self) -> None:
        self.review.analyse_again()
        self.notice.say("It is in the queue, under Sessions. You can go on working meanwhile.")

    def _finish_blind(self) -> None:
        self.editor.blind = False
        self.tabs.setCurrentWidget(self.agreement)
        self.refresh()
