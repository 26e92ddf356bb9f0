"""The page for a formal MITI coding: its four steps, and the player below them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from mi_observer.app import theme
from mi_observer.app.form import Form
from mi_observer.app.formal.coding_step import CodingStep
from mi_observer.app.formal.form_step import FormStep
from mi_observer.app.formal.rating_step import RatingStep
from mi_observer.app.formal.sample_step import SampleStep
from mi_observer.app.formal.step import FormalStep
from mi_observer.app.review.transport import Transport
from mi_observer.app.widgets import Notice, button, choice, column, label, lay_out_page, row
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.formal import Formal, sample_words
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.review.erasing import outside
from mi_observer.observer_core.review.lines import uncoded

_BLIND_ENDS = "The model's codes and other people's are then shown, and you cannot code this session blind again."


class FormalView(QWidget):
    def __init__(self, link: WorkspaceLink, session_id: str, *, compare: bool = False) -> None:
        """With `compare`, it opens on everyone's work."""
        super().__init__()
        self._link, self.notice, self.steps = link, Notice(), QTabWidget()
        self.review = review = Review(link.workspace, session_id, self.notice.say)
        self.formal = formal = Formal(link.workspace, review.editor)
        self.transport = Transport(review)
        self.sample = SampleStep(formal, self.notice, lambda: review.player.position)
        self.coding = CodingStep(formal, self.notice, review, self.transport)
        self.rating, self.form = RatingStep(formal, self.notice), FormStep(formal, self.notice)
        self._lay_out()
        self._connect()
        self._show_state()
        to_form = (compare or formal.coding.finished) and not formal.session.blind
        self._go(self.form if to_form else self.coding if formal.coding.begun else self.sample)

    @property
    def in_use(self) -> bool:
        return self.review.player.playing

    def _lay_out(self) -> None:
        self.title = label(kind="title", wrap=True)
        self.title.setMinimumWidth(theme.scaled(160))  # one long word must not widen the page
        self.next = button("", self._next)
        self.steps.setAccessibleName("Steps")
        self.steps.tabBar().setAccessibleName("Steps")
        self.steps.tabBar().setStyleSheet(f"QTabBar::tab:disabled {{ color: {theme.current().border}; }}")
        titles = {self.sample: "Sample", self.coding: "Code", self.rating: "Rate", self.form: "Compare and print"}
        for number, (step, title) in enumerate(titles.items(), 1):
            self.steps.addTab(step, f"&{number}  {title}")
            step.edited.connect(self.refresh)
        back = button("‹ Sessions", lambda: self._link.open_page("Sessions"), "link")
        head = row(back, self.title, self.next, grow=self.title)
        lay_out_page(self, column(head, self.notice, self.steps, self.transport, grow=self.steps))

    def _connect(self) -> None:
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), self, context=Qt.ShortcutContext.WindowShortcut).activated.connect(self._on)
        self.sample.done.connect(self._begun)
        self.steps.currentChanged.connect(self._turned)
        self.form.line_wanted.connect(lambda at: self.transport.hear(*self.review.editor.span_of([at])))
        self.transport.timeline.sought.connect(self.transport.hear)
        self.transport.failed.connect(self.notice.say)
        self._link.sessions_changed.connect(self._follow_library)

    def refresh(self) -> None:
        with self.notice.catching():
            self._show_state()
            if self.steps.isTabEnabled(self.steps.currentIndex()):
                self._step.refresh()
            self.review.note_shown()
            self.review.recode(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._step.setFocus()
        if self._step is self.coding and not event.spontaneous():
            self.coding.take_up()

    def shut_down(self) -> None:
        self._link.sessions_changed.disconnect(self._follow_library)
        self.transport.shut_down()
        self.review.close()
        self.rating.save()
        if self.rating.unsaved:
            self._link.said.emit(f"The last feedback you typed was not saved. {self.notice.message.text()}")

    @property
    def _step(self) -> FormalStep:
        return (self.sample, self.coding, self.rating, self.form)[self.steps.currentIndex()]

    def _show_state(self) -> None:
        session, coding, blind = self.formal.session, self.formal.coding, self.formal.session.blind
        about, reviewed, timeline = session.facts.details, coding.reviewed, self.transport.timeline
        named = ["MITI coding", about.client, about.clinician]
        if coding.begun:
            named += [sample_words(coding), f"Target: {coding.target or 'none'}", "Blind" * blind]
        self.title.setText("  ·  ".join(filter(None, named)))
        if blind:
            self.form.clear()
        for place, is_open in enumerate((not coding.finished, coding.begun, coding.begun, not blind)):
            self.steps.setTabEnabled(place, is_open)
        self.steps.setTabToolTip(3, "Hidden until you have finished coding blind" * blind)
        onward = "Go on to the ratings" if self._step is self.coding else "Finish…"
        self.next.setText("Reopen my coding" if coding.finished else f"{onward}  (Ctrl+Enter)")
        self.next.setVisible(bool(coding.finished) or (coding.begun and self._step in (self.coding, self.rating)))
        lines = [uncoded(line.said, line.said.role) for line in reviewed.lines]
        timeline.timed = reviewed.timed
        timeline.length = length = max(session.sound.length, lines[-1].end if lines else 1, 1)
        unsampled = outside(coding.sample) if coding.begun and coding.sample else []
        timeline.show_session(lines, [], [(max(a, 0), min(b, length)) for a, b in unsampled], reviewed.not_understood)

    def _go(self, step: FormalStep) -> None:
        self._show_state()
        self.steps.setCurrentWidget(step)
        self.refresh()
        step.setFocus()

    def _turned(self) -> None:
        self.rating.save()
        self.refresh()
        if not self.steps.tabBar().hasFocus():
            self._step.setFocus()

    def _begun(self) -> None:
        self.review.player.pause()
        self._go(self.coding)
        self.coding.take_up()

    def _on(self) -> None:
        if self._step is self.sample:
            self.sample.begin.click()
        elif self._step is self.form:
            self.form.save.click()
        elif not self.formal.coding.finished:
            self._next()

    def _next(self) -> None:
        self.notice.say(None)
        if self.formal.coding.finished:
            with self.notice.catching():
                self.formal.reopen()
                self._go(self.coding)
        elif self._step is self.coding:
            self._go(self.rating)
        else:
            self._ask_to_finish()

    def _ask_to_finish(self) -> None:
        def finish() -> None:
            formal.finish(rest.currentData())
            self._go(self.form)
            self.form.choose_own()

        self.rating.save()
        formal, coding = self.formal, self.formal.coding
        form = Form(self, "Finish this coding?", "Finish", finish)
        fates = {"Choose…": None, "Give them no code": "none"}
        fates |= (
            {"Leave them to the model, and mark the figures as estimates": "model"} if formal.model_can_finish else {}
        )
        rest = choice("The other lines", fates)
        form.explain(f"You have coded {coding.coded} of the clinician's {coding.lines} lines.")
        if coding.coded < coding.lines:
            form.add("The other lines", rest)
            form.explain("To code them yourself, press Cancel, and then U in step 2.", "muted")
        if formal.unrated:
            form.explain(f"Not rated: {', '.join(formal.unrated)}. The form will say so.")
        if formal.editor.blind:
            form.explain(_BLIND_ENDS, "muted")
        form.accepted.connect(self.form.setFocus)
        form.open()
        if coding.coded == coding.lines:
            form.confirm.setFocus()

    def _follow_library(self) -> None:
        with self.notice.catching():
            if self.review.has_changed():
                self.refresh()
